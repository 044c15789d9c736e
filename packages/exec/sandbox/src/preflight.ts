import { EXIT, ExitError } from '@dsh/boot'
import type { Session } from '@dsh/session'
import { getErrorMessage } from '@dsh/util'
import type { Context } from 'cordis'

/** For an app that cannot ask for approval: exits before any model request if every command would be denied. */
export async function requireSandbox(ctx: Context, session?: Session): Promise<void> {
  const sandbox = ctx.get('sandbox')
  const policy = ctx.get('sandboxPolicy')?.of(session)
  // A remote host is checked at the start of each turn.
  if (!sandbox || !policy || policy.isRemote || policy.mode === 'danger-full-access') return
  if (sandbox.isExpectedToWork?.()) return
  await sandbox.getBackend(policy).catch((error: unknown) => {
    throw new ExitError(EXIT.usage, `The mode ${policy.mode} cannot be enforced, because ${getErrorMessage(error)}`)
  })
}
