import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { EXIT, ExitError } from '@dsh/boot'
import { EXPORTS_FIX, generateArtefacts } from '@dsh/typert-generator'
import { escapeControls } from '@dsh/util'
import { type Invocation, createUsageError } from './command.ts'

export const help = `Usage: dsh typert [directory]

Generates the exports ./typert and ./remote of the package in the directory (default: .) from its @Remote methods.
It reads tsconfig.host.json, or else tsconfig.json, and tsconfig.client.json if there is one.
It runs the TypeScript 7 that the package has installed.
`

export async function executeCommand({ launch }: Invocation): Promise<void> {
  const [directory = '.', ...rest] = launch.args
  if (rest.length || directory.startsWith('-')) throw createUsageError('typert', 'It takes at most one directory.')
  const dir = resolve(directory)
  const [host = join(dir, 'tsconfig.json'), client] = ['host', 'client'].map((side) => {
    const file = join(dir, `tsconfig.${side}.json`)
    return existsSync(file) ? file : undefined
  })
  const [generated] = await generateArtefacts({ packages: [dir], host, client })
  if (!generated) throw new ExitError(EXIT.usage, `the package in ${dir} contributes nothing. ${EXPORTS_FIX}`)
  const { endpoints, files } = generated
  const lines = [`${generated.package}: ${endpoints.join(', ') || 'no remote methods'}`, ...files]
  process.stdout.write(lines.map((line) => `${escapeControls(line)}\n`).join(''))
}
