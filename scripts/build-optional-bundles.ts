// Builds the bundles that `dsh plugin add` installs on request. They are outside the workspace, so that their
// dependencies are not part of dsh's installation.
import { cpSync, readdirSync, writeFileSync } from 'node:fs'
import { isAbsolute, join } from 'node:path'
import { build } from 'rolldown'
import { readManifest, ROOT } from './workspace.ts'

const SOURCE_DIRECTORY = join(ROOT, 'apps/cli/bundles')

/** Writes each bundle as a package in `outputDirectory`, with the version of dsh. */
export async function buildOptionalBundles(outputDirectory: string): Promise<void> {
  for (const name of readdirSync(SOURCE_DIRECTORY)) {
    const [source, target] = [join(SOURCE_DIRECTORY, name), join(outputDirectory, name)]
    await build({
      input: join(source, 'src/index.ts'),
      platform: 'node',
      // The bundle's tsconfig.json extends the SDK, which only its type check installs.
      tsconfig: false,
      external: (id) => !id.startsWith('.') && !isAbsolute(id),
      output: { dir: target, format: 'esm', chunkFileNames: '[name].js' },
    })
    cpSync(join(source, 'cordis.patch.yml'), join(target, 'cordis.patch.yml'))
    const manifest = { ...readManifest(source), version: readManifest(ROOT).version }
    writeFileSync(join(target, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`)
  }
}
