import type { Work } from '@dsh/jobs'
import { SandboxError } from '@dsh/sandbox'
import { RedactionStream, Redactor } from '@dsh/settings'
import type { Context } from 'cordis'
import type { ShellSpec } from './index.ts'
import { listCommandHints } from './notices.ts'

/** Starts a command as the work of a job. Like `run`, it throws if there is no sandbox for it. */
export async function startWork(ctx: Context, spec: ShellSpec): Promise<Work> {
  const policy = spec.sandboxPolicy
  if (policy && policy.mode !== 'danger-full-access') {
    const sandbox = ctx.get('sandbox')
    if (!sandbox) throw new SandboxError('SANDBOX_UNAVAILABLE', 'this profile has no sandbox')
    await sandbox.getBackend(policy)
  }
  const command = ctx.shell.start(spec)
  const redactor = ctx.get('credentials')?.redactor ?? new Redactor()
  const stream = new RedactionStream(redactor)
  const isRunning = (): boolean => command.status === 'running'
  return {
    policy,
    network: spec.network,
    done: command.done.then(() => {
      for (const hint of listCommandHints(ctx, spec, command.peekOutput?.() ?? '')) spec.network?.addNotice(hint)
      return command.exitCode
    }),
    read: () => stream.push(command.readOutput().delta, !isRunning()),
    peek() {
      const output = command.peekOutput?.() ?? ''
      return isRunning() ? redactor.redactIncomplete(output) : output
    },
    kill: () => void command.kill(),
  }
}
