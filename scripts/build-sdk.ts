// Builds the files that `dsh plugin sdk` copies into a bundle: declarations, compiler settings and the testkit.
import { execFile } from 'node:child_process'
import { cpSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { join, posix, relative, sep } from 'node:path'
import { promisify } from 'node:util'
import { build } from 'rolldown'
import { listPackages, readManifest, ROOT } from './workspace.ts'

const PACKAGES = join(ROOT, 'packages')
/** A new bundle installs these from the registry, at the versions that dsh was built with. */
const TOOLS = ['@types/node', '@types/react', 'cordis', 'esbuild', 'typescript', 'vitest', 'zod']

interface Module {
  specifier: string
  file: string
  platform: 'host' | 'client'
}

export async function buildSdk(directory: string): Promise<void> {
  const tempDirectory = `${directory}.${process.pid}.tmp`
  mkdirSync(tempDirectory, { recursive: true })
  try {
    const modules = listModules()
    await Promise.all([
      emitDeclarations('host', modules, tempDirectory),
      emitDeclarations('client', modules, tempDirectory),
      bundleTestkit(tempDirectory),
    ])
    writeSettings(modules, tempDirectory)
    rmSync(directory, { recursive: true, force: true })
    renameSync(tempDirectory, directory)
  } finally {
    rmSync(tempDirectory, { recursive: true, force: true })
  }
}

function listModules(): Module[] {
  // `@dsh/ui` contains application features and is not a library.
  const libraries = listPackages().filter(
    ({ directory, manifest }) => directory.startsWith(PACKAGES) && manifest.name !== '@dsh/ui',
  )
  return libraries.flatMap(({ directory, manifest: { name, exports = {} } }) =>
    Object.entries(exports).map(([subpath, path]): Module => {
      const platform = directory.startsWith(join(PACKAGES, 'client')) ? 'client' : 'host'
      return { specifier: posix.join(name, subpath), file: join(directory, path), platform }
    }),
  )
}

const getDeclarationPath = (file: string): string => file.replace(/\.(tsx?|js)$/, '.d.ts')
const getSdkTypesPath = (file: string): string =>
  `./types/${relative(PACKAGES, getDeclarationPath(file)).replaceAll(sep, '/')}`

/** Compiles host and client as separate programs, because both augment the same `Context` interface. */
async function emitDeclarations(platform: Module['platform'], modules: Module[], directory: string): Promise<void> {
  const files = modules.filter((module) => module.platform === platform).map(({ file }) => file)
  for (const generated of files.filter((file) => file.endsWith('.js'))) {
    cpSync(getDeclarationPath(generated), join(directory, getSdkTypesPath(generated)))
  }
  const project = join(directory, `${platform}.json`)
  writeJson(project, {
    extends: join(ROOT, `tsconfig.${platform}.json`),
    compilerOptions: {
      noEmit: false,
      // `npm run types` checks them, and takes several times as long.
      noCheck: true,
      declaration: true,
      emitDeclarationOnly: true,
      rootDir: PACKAGES,
      outDir: join(directory, 'types'),
    },
    files: files.filter((file) => /\.tsx?$/.test(file)),
    include: [],
  })
  const tsc = [join(ROOT, 'node_modules/typescript/bin/tsc'), '--project', project]
  await promisify(execFile)(process.execPath, tsc).catch(({ stdout }: { stdout: string }) => {
    throw new Error(`Failed to emit the ${platform} declarations:\n${stdout}`)
  })
  rmSync(project)
}

/** Packages stay external, so that tests run dsh's own modules. `bin.js` is written when the SDK is copied. */
async function bundleTestkit(directory: string): Promise<void> {
  await build({
    input: { testkit: join(PACKAGES, 'host/testkit/src/index.ts'), vitest: join(ROOT, 'scripts/sdk-vitest.ts') },
    cwd: ROOT,
    platform: 'node',
    external: /^[@a-z][^\\]*$/,
    plugins: [{ name: 'bin', resolveId: (id) => (id.endsWith('/bin.ts') ? { id: './bin.js', external: true } : null) }],
    makeAbsoluteExternalsRelative: false,
    output: { dir: directory, format: 'esm' },
  })
}

function writeSettings(modules: Module[], directory: string): void {
  const paths = Object.fromEntries(modules.map(({ specifier, file }) => [specifier, [getSdkTypesPath(file)]]))
  writeJson(join(directory, 'tsconfig.host.json'), {
    compilerOptions: {
      target: 'es2025',
      lib: ['esnext'],
      types: ['node'],
      module: 'preserve',
      // The declarations of Cordis require this resolution mode.
      moduleResolution: 'bundler',
      allowImportingTsExtensions: true,
      verbatimModuleSyntax: true,
      strict: true,
      skipLibCheck: true,
      noEmit: true,
      paths,
    },
  })
  writeJson(join(directory, 'tsconfig.client.json'), {
    extends: './tsconfig.host.json',
    compilerOptions: { lib: ['esnext', 'dom', 'dom.iterable'], types: [], jsx: 'react-jsx' },
  })
  const versions = TOOLS.map((name) => [name, readManifest(join(ROOT, 'node_modules', name)).version])
  writeJson(join(directory, 'versions.json'), Object.fromEntries(versions))
}

function writeJson(file: string, value: unknown): void {
  writeFileSync(file, `${JSON.stringify(value, null, 2)}\n`)
}
