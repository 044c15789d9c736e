import { PassThrough, Writable } from 'node:stream'
import { EXIT, ExitError } from '@dsh/boot'
import type {} from '@dsh/settings'
import { getErrorMessage, toSingleLine, escapeControls } from '@dsh/util'
import type { Context } from 'cordis'
import { type CommandHandle, Sandbox } from 'e2b'
import * as z from 'zod'
import { type Connection, Link } from './link.ts'
import { provideRemoteMachine } from './machine.ts'
import { formatCommand } from './subprocess.ts'

export const name = 'remote-e2b'
export const inject = ['credentials']

export const Config = z
  .strictObject({
    /** The template of a new sandbox. It must have Node. */
    template: z.string().min(1).default('base'),
    /** The id of an existing sandbox to resume. */
    sandboxId: z.string().min(1).optional(),
    /** The workspace path in the sandbox. */
    cwd: z.string().min(1).default('~'),
    /** The path of Node in the sandbox. */
    node: z.string().min(1).default('node'),
    /** The number of days after which E2B deletes a paused sandbox that dsh created. Resuming restarts the period. */
    retentionDays: z.int().min(1).max(36_500).default(30),
  })
  .prefault({})
type Config = z.output<typeof Config>

const API_KEY_NAME = 'E2B_API_KEY'
/** The lease is renewed while dsh runs, so billing stops soon after dsh is killed. */
const LEASE_MS = 300_000
const DAY_MS = 86_400_000
const MAX_INPUT_BYTES = 2 ** 20
/** The SDK decodes a command's output as text, so bytes are encoded as Base64 lines. */
const ENCODER_SCRIPT = 'process.stdin.on("data", (bytes) => process.stdout.write(bytes.toString("base64") + "\\n"))'

export async function apply(ctx: Context, config: Config): Promise<void> {
  const sandbox = await openSandbox(ctx, config)
  const link = new Link('the E2B sandbox', config.cwd, (nodeArgs) => createConnection(sandbox, config.node, nodeArgs))
  const renewLease = (): Promise<void> =>
    sandbox.setTimeout(LEASE_MS).catch((error: unknown) => {
      ctx.logger.warn(
        'Cannot renew the E2B sandbox %s: %s. Unless a retry succeeds, it times out within five minutes. The Hobby plan limits a run to one hour.',
        sandbox.sandboxId,
        formatError(ctx, error),
      )
    })
  const lease = setInterval(() => void renewLease(), LEASE_MS / 5).unref()
  ctx.effect(() => async () => {
    clearInterval(lease)
    await link.close()
    if (config.sandboxId) return
    await sandbox.pause()
    ctx.logger.warn(
      'The E2B sandbox is paused, and is deleted after %d days without use. To resume it, set sandboxId: %s',
      config.retentionDays,
      sandbox.sandboxId,
    )
  })
  await provideRemoteMachine(ctx, `e2b:${sandbox.sandboxId}`, link)
}

async function openSandbox(ctx: Context, { template, sandboxId, retentionDays }: Config): Promise<Sandbox> {
  const apiKey = (await ctx.credentials.resolve(API_KEY_NAME))?.value
  if (!apiKey)
    throw new ExitError(EXIT.usage, `There is no E2B key. Run "dsh auth set ${API_KEY_NAME}", or set ${API_KEY_NAME}.`)
  const options = { apiKey, timeoutMs: LEASE_MS }
  try {
    if (sandboxId) return await Sandbox.connect(sandboxId, options)
    return await Sandbox.create(template, {
      ...options,
      lifecycle: { onTimeout: 'pause', pausedRetentionMs: retentionDays * DAY_MS },
    })
  } catch (error) {
    throw new ExitError(EXIT.usage, `Cannot open an E2B sandbox: ${formatError(ctx, error)}`)
  }
}

function formatError(ctx: Context, error: unknown): string {
  return escapeControls(ctx.credentials.redactor.redact(getErrorMessage(error)))
}

function createConnection(sandbox: Sandbox, node: string, nodeArgs: string[]): Connection {
  const output = new PassThrough()
  let [partial, stderrText] = ['', '']
  let handle: CommandHandle | undefined

  function onStdout(text: string): void {
    const lines = (partial + text).split('\n')
    partial = lines.pop()!
    for (const line of lines) output.write(Buffer.from(line, 'base64'))
    // The SDK accumulates all stdout, which here includes every file and result of the session.
    if (handle) Object.assign(handle, { _stdout: '' })
  }

  const command = `${formatCommand(node, nodeArgs)} | ${formatCommand(node, ['-e', ENCODER_SCRIPT])}`
  const onStderr = (text: string): void => void (stderrText = toSingleLine(stderrText + text, 600))
  const started = sandbox.commands
    .run(command, { background: true, stdin: true, timeoutMs: 0, onStdout, onStderr })
    .then((running) => (handle = running))

  async function sendInput(bytes: Buffer): Promise<void> {
    for (let offset = 0; offset < bytes.length; offset += MAX_INPUT_BYTES)
      await (await started).sendStdin(bytes.subarray(offset, offset + MAX_INPUT_BYTES))
  }
  const closeInput = async (): Promise<void> => (await started).closeStdin()
  const input = new Writable({
    write: (bytes: Buffer, _, done) => void sendInput(bytes).then(() => done(), done),
    final: (done) => void closeInput().then(() => done(), done),
  })

  const exited = started.then((running) => running.wait()).then(() => 'its command ended', getErrorMessage)
  const failed = new Promise<string>((resolve) => input.on('error', (error) => resolve(getErrorMessage(error))))
  const ended = Promise.race([exited, failed]).then((reason) => {
    // The command does not detect a disconnected client.
    closeInput().catch(() => {})
    return escapeControls(stderrText || reason)
  })
  return { input, output, ended }
}
