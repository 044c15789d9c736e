import { findHostDecision, parseEndpoint, SandboxError, toHostRule } from '@dsh/sandbox'
import { requestApproval, type ToolExecution } from '@dsh/tools'
import { createApprovalReason, createApprovalText } from '@dsh/util'
import type { Context } from 'cordis'

/** Creates the URL check for one call. A session with network access can reach any host, so it needs no approval. */
export function createHostGuard(
  ctx: Context,
  exec: ToolExecution,
  allowed: readonly string[],
): (url: URL) => Promise<void> {
  const callGrants = new Set<string>()

  return async ({ host, hostname, port, protocol }) => {
    // The target of a redirect is checked only here.
    const endpoint = { host: hostname, port: Number(port || (protocol === 'http:' ? 80 : 443)) }
    const session = exec.agent?.session
    const rule = await findHostDecision(ctx, session, endpoint)
    if (rule?.effect === 'deny') throw new SandboxError('SANDBOX_DENIED', `the deny rule ${rule.rule} forbids ${host}.`)
    if (rule?.effect === 'allow' || callGrants.has(host)) return
    if (allowed.some((pattern) => matchesHost(pattern, hostname))) return

    // A URL's host may contain `*`, which a rule would treat as a wildcard.
    const rules = parseEndpoint(`${hostname}:${endpoint.port}`) && [toHostRule(host)]
    const reason = createApprovalReason(createApprovalText('WEB_HOST', { host }))
    const outcome = await requestApproval(ctx, exec, { ...reason, rules })
    if (outcome === 'allowed-once' || outcome === 'allowed-session') return void callGrants.add(host)
    if (outcome === 'rejected')
      throw new SandboxError(
        'SANDBOX_DENIED',
        `the user rejected a fetch from ${host}. Do not try to get it another way.`,
      )
    ctx.logger.warn(
      'A fetch from %s was denied because no user is available to approve it. To allow it, add --allow-host %s.',
      host,
      host,
    )
    throw new SandboxError(
      'SANDBOX_DENIED',
      `a fetch from ${host} needs the network, and no user is available to approve it. The user can run dsh with --allow-host ${host} or --allow-network.`,
    )
  }
}

function matchesHost(pattern: string, hostname: string): boolean {
  const lowercasePattern = pattern.toLowerCase()
  return lowercasePattern.startsWith('*.')
    ? hostname.endsWith(lowercasePattern.slice(1))
    : hostname === lowercasePattern
}
