import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { dirname, join } from 'node:path'
import { CodedError, getErrorCode, toSingleLine, takeTail } from '@dsh/util'

export interface NpmOptions {
  scripts?: boolean
  signal: AbortSignal
}

const FLAGS = [
  // A bundle's peer dependencies are modules that dsh supplies.
  '--legacy-peer-deps',
  // With hoisting, one bundle's zod 3 would shadow the zod that dsh supplies to other bundles.
  '--install-strategy=shallow',
  // Overrides the user's npm configuration.
  '--global=false',
  '--package-lock',
  '--save',
  // Revalidates cached metadata, so that a newly published version resolves.
  '--prefer-online',
  '--loglevel=error',
  '--color=false',
  '--no-audit',
  '--no-fund',
  '--no-update-notifier',
  // By default, npm takes over a minute to report a registry that is down.
  '--fetch-retry-mintimeout=500',
  '--fetch-retry-maxtimeout=2000',
]

/**
 * In spite of `--ignore-scripts`, npm prepares a git dependency. It runs `npm install` in the clone, whose `.npmrc` may
 * name any program as git.
 */
const SKIP_PREPARE = `
import processes from 'node:child_process'
const { spawn } = processes
delete process.env._PACOTE_NO_PREPARE_
processes.spawn = (command, args, options) =>
  options?.env?._PACOTE_NO_PREPARE_
    ? spawn(process.execPath, ['--version'], { stdio: options.stdio })
    : spawn(command, args, options)
`

/** Runs an npm command on the project in `dir`. */
export async function runNpm(
  dir: string,
  subcommand: string,
  operands: string[],
  { scripts, signal }: NpmOptions,
): Promise<void> {
  // On Windows `npm` is a batch file, which requires a shell, and a shell would reparse the arguments.
  const script = join(dirname(process.execPath), 'node_modules/npm/bin/npm-cli.js')
  const [command, ...leadingArgs] = process.platform === 'win32' ? [process.execPath, script] : ['npm']
  const args = [
    ...leadingArgs,
    subcommand,
    `--prefix=${dir}`,
    `--ignore-scripts=${!scripts}`,
    ...FLAGS,
    '--',
    ...operands,
  ]
  const preload = scripts ? '' : ` --import=data:text/javascript,${encodeURIComponent(SKIP_PREPARE)}`
  const env = { ...process.env, NODE_OPTIONS: (process.env.NODE_OPTIONS ?? '') + preload }
  const child = spawn(command, args, {
    cwd: dir,
    env,
    stdio: ['ignore', 'ignore', 'pipe'],
    signal,
    killSignal: 'SIGKILL',
  })
  let output = ''
  child.stderr.setEncoding('utf8').on('data', (text: string) => (output = takeTail(output + text, 16_000)))
  try {
    await once(child, 'close')
  } catch (cause) {
    if (getErrorCode(cause) !== 'ENOENT') throw cause
    throw new CodedError('NO_NPM', 'this needs npm, which is not on the PATH. It comes with Node.', { cause })
  }
  if (child.exitCode !== 0)
    throw new CodedError('NPM_FAILED', `npm ${subcommand} failed:\n${extractErrorLines(output)}`)
}

function extractErrorLines(output: string): string {
  const lines = output.split('\n').map((line) => toSingleLine(line.replace(/^npm (error|ERR!)( 404)?/, ''), 300))
  const relevantLines = lines.filter(
    (line) => line && !/^(A complete log|Note that you|tarball, folder|at )/.test(line),
  )
  return relevantLines
    .slice(0, 6)
    .map((line) => `  ${line}`)
    .join('\n')
}
