import type { Agent } from '@dsh/agent'
import type {} from '@dsh/sandbox'
import { requestApproval } from '@dsh/tools'
import { createApprovalReason, createApprovalText } from '@dsh/util'
import type { Context } from 'cordis'
import { type ApprovalCall, ExtensionError, type PluginVersion } from './index.ts'

const NO_APPROVER_MESSAGE =
  'a plugin runs outside the sandbox, so the user must approve its code, and no user is available to approve it. No flag or permission mode lifts that: use dsh web, or save it as a bundle to add with dsh plugin add.'

/** Resolves only if the user approves this code for this run. Rejects with `PLUGIN_DENIED`. */
export async function requestConsent(
  ctx: Context,
  agent: Agent,
  { name, version, code }: PluginVersion,
  replacedVersion: number | undefined,
  call: ApprovalCall,
): Promise<void> {
  assertNotRestricted(ctx, agent)
  const { reason, reasonTexts } = createApprovalReason(
    createApprovalText('EXTENSION_RUN', { name, version }),
    ...(replacedVersion ? [createApprovalText('EXTENSION_REPLACE', { version: replacedVersion })] : []),
  )
  const question = { reason: `${reason}\n\n${code}`, reasonTexts, program: code }
  const outcome = await requestApproval(ctx, { ...call, agent }, question)
  // A read-only restriction may have started while approval was pending.
  assertNotRestricted(ctx, agent)
  if (outcome === 'allowed-once') return
  if (outcome === 'rejected') throw createDeniedError('the user rejected this code. Do not try to run it another way.')
  if (outcome === 'cancelled') throw createDeniedError('the request was withdrawn before the user answered.')
  ctx.logger.warn('The plugin "%s" was not run: %s', name, NO_APPROVER_MESSAGE)
  throw createDeniedError(NO_APPROVER_MESSAGE)
}

function assertNotRestricted(ctx: Context, { session }: Agent): void {
  const policy = ctx.get('sandboxPolicy')
  if (policy?.of(session) !== policy?.granted(session)) {
    throw createDeniedError('no plugin can start while the session is held read-only, as it is in plan mode.')
  }
}

const createDeniedError = (message: string): ExtensionError => new ExtensionError('PLUGIN_DENIED', message)
