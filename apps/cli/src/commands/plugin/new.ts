import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { EXIT, ExitError, type YamlFile } from '@dsh/boot'
import { getErrorMessage } from '@dsh/util'
import { createUsageError } from '../command.ts'
import { CLI, readVersions, writeSdk } from './sdk.ts'
import type { Target } from './stage.ts'

/** A package name that also converts to a valid identifier and tool name. */
const NAME = /^(@[a-z0-9][a-z0-9._-]*\/)?[a-z][a-z0-9]*(-[a-z0-9]+)*$/
/** Providers limit tool names to 64 characters. */
const MAX_NAME_LENGTH = 50
const RESERVED = /^(@dsh\/|@deepseek-ai\/|dsh$)/

/** `dsh plugin new` */
export async function createBundle(
  { builtinBundles }: Target,
  [name, ...rest]: string[],
  flags: Set<string>,
): Promise<void> {
  const hasClient = flags.has('client')
  if (!name || rest.length) throw createUsageError('plugin', '"new" needs one name.')
  const versions = readVersions()
  checkName(name, [
    ...Object.keys(versions),
    'react',
    'react-dom',
    ...Object.values(builtinBundles).flat().flatMap(getRowIds),
  ])

  const directoryName = basename(name)
  const dir = resolve(directoryName)
  const files = readTemplate(hasClient ? ['base', 'client'] : ['base'], name)
  files.set('package.json', `${JSON.stringify(createManifest(name, hasClient, versions), null, 2)}\n`)
  try {
    mkdirSync(dir, { recursive: true })
    if (readdirSync(dir).some((entry) => entry !== '.git')) throw new Error('it is not empty')
    for (const [file, text] of files) {
      mkdirSync(dirname(join(dir, file)), { recursive: true })
      writeFileSync(join(dir, file), text)
    }
    writeSdk(dir)
  } catch (cause) {
    throw new ExitError(EXIT.usage, `cannot create a bundle in ${dir}: ${getErrorMessage(cause)}`)
  }
  const addCommand = `dsh plugin --profile ${hasClient ? 'web' : 'headless'} add .`
  process.stdout.write(`Created ${name}. Next:\n\n  cd ${directoryName}\n  npm install\n  npm test\n  ${addCommand}\n`)
}

function checkName(name: string, reservedNames: string[]): void {
  if (!NAME.test(name) || name.length > MAX_NAME_LENGTH) {
    const rule = `lower-case words joined by hyphens, such as my-bundle or @me/my-bundle, ${MAX_NAME_LENGTH} characters at most`
    throw new ExitError(EXIT.usage, `${JSON.stringify(name)} cannot name a bundle. Use ${rule}.`)
  }
  if (RESERVED.test(name) || reservedNames.includes(name) || reservedNames.includes(basename(name))) {
    throw new ExitError(EXIT.usage, `"${name}" is taken by dsh, one of its rows or a package it uses. Choose another.`)
  }
}

function getRowIds({ value }: YamlFile): string[] {
  const patches = (value ?? []) as { insert?: { id: string }[] }[]
  return patches.flatMap(({ insert = [] }) => insert.map(({ id }) => id))
}

/** Reads the files of `layers`, later ones overriding earlier ones, and substitutes `name` for the placeholders. */
function readTemplate(layers: string[], name: string): Map<string, string> {
  const id = basename(name)
  const names: Record<string, string> = {
    'my-package': name,
    'my-bundle': id,
    my_bundle: id.replaceAll('-', '_'),
    myBundle: id.replaceAll(/-(.)/g, (_, letter: string) => letter.toUpperCase()),
  }
  const pattern = new RegExp(Object.keys(names).join('|'), 'g')
  const files = new Map<string, string>()
  for (const root of layers.map((layer) => join(CLI, 'template', layer))) {
    for (const file of readdirSync(root, { recursive: true, encoding: 'utf8' })) {
      if (statSync(join(root, file)).isDirectory()) continue
      const text = readFileSync(join(root, file), 'utf8').replaceAll(pattern, (placeholder) => names[placeholder]!)
      // npm omits `.gitignore` files when it packs dsh.
      files.set(file === 'gitignore' ? '.gitignore' : file, text)
    }
  }
  return files
}

function createManifest(name: string, hasClient: boolean, versions: Record<string, string>): object {
  const steps = hasClient ? ['dsh typert', 'tsc', 'tsc --project client'] : ['tsc']
  // Cordis is pinned, because a range would match other release candidates.
  const ranges = Object.entries(versions).map(
    ([tool, version]) => [tool, tool === 'cordis' ? version : `^${version}`] as const,
  )
  const { zod, '@types/react': react, ...tools } = Object.fromEntries(ranges)
  const clientExports = {
    './stats': './lib/stats.js',
    './client': './lib/client.js',
    './typert': './generated/typert.host.js',
    './remote': './generated/typert.remote-client.js',
  }
  return {
    name,
    version: '0.1.0',
    description: 'A bundle for dsh',
    type: 'module',
    engines: { node: '>=26' },
    exports: { '.': './lib/index.js', ...(hasClient && clientExports) },
    files: ['cordis.patch.yml', 'lib', ...(hasClient ? ['generated'] : [])],
    dsh: { bundle: { patch: './cordis.patch.yml' }, ...(hasClient && { client: { platform: 'web' } }) },
    scripts: {
      build: ['dsh plugin sdk', ...steps, 'node build.js'].join(' && '),
      test: 'npm run build && vitest run',
      prepack: 'npm run build',
    },
    // The generated codecs import zod/mini, which dsh does not supply.
    ...(hasClient && { dependencies: { zod } }),
    devDependencies: hasClient ? { '@types/react': react, ...tools } : { ...tools, zod },
  }
}
