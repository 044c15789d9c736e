import type { Session } from '@dsh/session'
import type { Context } from 'cordis'
import type { PermissionRule } from '../rules/definition.ts'
import { matchesHost, parseRule } from '../rules/syntax.ts'
import { isLoopbackHost, listExactPatterns, parseEndpoint, toHostRule, type Endpoint } from './endpoint.ts'

export type HostDecision = Pick<PermissionRule, 'effect' | 'rule'>

/**
 * The rule or `--allow-host` pattern that decides a connection to `endpoint`, for commands and fetches alike.
 * If `isPrivate`, only a grant that names the address allows it: a wildcard does not.
 */
export async function findHostDecision(
  ctx: Context,
  session: Session | undefined,
  endpoint: Endpoint,
  isPrivate = false,
): Promise<HostDecision | undefined> {
  const { host, port } = endpoint
  const names = isLoopbackHost(host) ? listExactPatterns(endpoint).map((name) => parseEndpoint(name)!.host) : [host]
  const exactPatterns = listExactPatterns(endpoint)
  const decision = (await listHostRules(ctx, session)).find(({ effect, rule }) =>
    isPrivate && effect === 'allow'
      ? exactPatterns.includes(getHostPattern(rule))
      : names.some((name) => matchesHost(parseRule(rule), name, port)),
  )
  if (decision?.effect === 'deny') return decision
  const policy = ctx.get('sandboxPolicy')?.of(session)
  return policy?.network || policy?.mode === 'danger-full-access' ? { effect: 'allow', rule: 'WebFetch' } : decision
}

/** The ports on the host's loopback interface that `session` was granted. */
export async function listGrantedPorts(ctx: Context, session: Session | undefined): Promise<number[]> {
  return (await listHostRules(ctx, session)).flatMap(({ effect, rule }) => {
    const endpoint = effect === 'allow' && parseEndpoint(getHostPattern(rule))
    return endpoint && isLoopbackHost(endpoint.host) ? endpoint.port : []
  })
}

/** Ordered by precedence. */
async function listHostRules(ctx: Context, session: Session | undefined): Promise<HostDecision[]> {
  const rules = (await ctx.get('permissionRules')?.list(session)) ?? []
  const { hosts = [] } = ctx.get('sandboxPolicy')?.of(session) ?? {}
  return [...rules, ...hosts.map((pattern) => ({ effect: 'allow', rule: toHostRule(pattern) }) as const)]
}

function getHostPattern(rule: string): string {
  const { tool, pattern = '' } = parseRule(rule)
  return tool === 'webfetch' ? pattern.replace(/^domain:\s*/i, '').toLowerCase() : ''
}
