import { spawn } from 'node:child_process'
import type {} from '@dsh/settings'
import { getErrorMessage, toSingleLine, escapeControls, takeTail } from '@dsh/util'
import type { Context } from 'cordis'
import * as z from 'zod'
import { type Connection, Link } from './link.ts'
import { provideRemoteMachine } from './machine.ts'
import { formatCommand } from './subprocess.ts'

export const name = 'remote-ssh'

export const Config = z.strictObject({
  /** As `ssh` takes it: a name from your SSH config, or `user@host`. */
  host: z.string().regex(/^[^-\s]\S*$/, 'must be a name such as box or me@example.com'),
  /** The workspace path on the remote host. It may start with `~/`. */
  cwd: z.string().min(1),
  /** The path of Node on the remote host, if it is not on the login PATH. It may start with `~/`. */
  node: z.string().min(1).default('node'),
  /** More arguments for `ssh`, such as `[-F, ./ssh_config]`. */
  args: z.array(z.string()).default([]),
})
type Config = z.output<typeof Config>

/** Disables interactive prompts, and detects an unresponsive connection. Other options come from the user's config. */
const OPTIONS = ['BatchMode=yes', 'ConnectTimeout=20', 'ServerAliveInterval=15', 'ServerAliveCountMax=3']
/** ssh rejects a command argument if the host's config sets `RemoteCommand`, such as `tmux attach`. */
const NO_REMOTE_COMMAND = 'RemoteCommand=none'
const CLOSE_GRACE_MS = 3000

export async function apply(ctx: Context, config: Config): Promise<void> {
  await provideRemoteMachine(
    ctx,
    `ssh:${config.host}`,
    new Link(config.host, config.cwd, (nodeArgs) => createConnection(ctx, config, nodeArgs)),
  )
}

function createConnection(ctx: Context, { host, node, args }: Config, nodeArgs: string[]): Connection {
  const command = `exec ${formatCommand(node, nodeArgs)}`
  const options = [...OPTIONS, NO_REMOTE_COMMAND].flatMap((option) => ['-o', option])
  // Detached, so that Ctrl-C cancels the turn without closing the connection. ssh exits when stdin closes.
  const ssh = spawn('ssh', [...args, '-T', ...options, '--', host, command], {
    env: getEnvironmentWithoutKeys(ctx),
    detached: true,
  })
  ssh.stdin.on('finish', () => setTimeout(() => ssh.kill(), CLOSE_GRACE_MS).unref())
  let stderrText = ''
  ssh.stderr.setEncoding('utf8').on('data', (text: string) => (stderrText = takeTail(stderrText + text, 600)))
  const ended = new Promise<string>((resolve) => {
    ssh.on('error', (error) => resolve(`cannot run ssh: ${getErrorMessage(error)}`))
    ssh.on('close', (code, signal) =>
      resolve(escapeControls(toSingleLine(stderrText, 600)) || `ssh ended with ${code ?? signal}`),
    )
  })
  return { input: ssh.stdin, output: ssh.stdout, ended }
}

/** `SendEnv *` in the user's config would otherwise send API keys to the remote host. */
function getEnvironmentWithoutKeys(ctx: Context): NodeJS.ProcessEnv {
  const credentials = ctx.get('credentials')
  const isKey = (name: string, value: string): boolean =>
    name.endsWith('_API_KEY') || (credentials?.containsKey(value) ?? false)
  return Object.fromEntries(Object.entries(process.env).filter(([name, value = '']) => !isKey(name, value)))
}
