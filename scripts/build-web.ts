// Bundles the web app.
import { mkdirSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { build, type Rolldown } from 'vite'
import { ROOT } from './workspace.ts'

const PAGE = 'index.html'

/** Writes the web app to `directory`, deletes stale assets older than `keepSince`, and returns the module ids. */
export async function buildWeb(directory: string, keepSince: number): Promise<string[]> {
  // Setup runs with "development", which would bundle React's slower development build.
  process.env.NODE_ENV = 'production'
  const { output } = (await build({
    root: join(ROOT, 'apps/web'),
    configFile: false,
    envDir: false,
    logLevel: 'warn',
    build: {
      write: false,
      target: 'es2023',
      // The Content Security Policy does not allow fonts as data URLs.
      assetsInlineLimit: 0,
      modulePreload: { polyfill: false },
      reportCompressedSize: false,
      chunkSizeWarningLimit: Infinity,
      // Put all initially loaded modules in one chunk, even those shared with lazy chunks.
      rolldownOptions: {
        checks: { moduleLevelDirective: false },
        output: { codeSplitting: { groups: [{ name: 'app', tags: ['$initial'] }] } },
      },
    },
  })) as Rolldown.RolldownOutput

  // Assets have content-hashed names and the HTML is written last, so every load gets a consistent build.
  for (const file of output.toSorted((a, b) => Number(a.fileName === PAGE) - Number(b.fileName === PAGE))) {
    const path = join(directory, file.fileName)
    const tempPath = join(directory, `.${process.pid}.tmp`)
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(tempPath, file.type === 'chunk' ? file.code : file.source)
    renameSync(tempPath, path)
  }
  const written = new Set(output.map(({ fileName }) => join(directory, fileName)))
  for (const path of readdirSync(join(directory, 'assets')).map((name) => join(directory, 'assets', name))) {
    const stats = statSync(path, { throwIfNoEntry: false })
    if (!written.has(path) && stats && stats.mtimeMs < keepSince) rmSync(path, { force: true })
  }
  return output.flatMap((file) => (file.type === 'chunk' ? file.moduleIds : []))
}
