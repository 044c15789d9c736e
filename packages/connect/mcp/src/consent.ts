import type { Policy } from '@dsh/sandbox'
import { requestApproval, type ToolExecution } from '@dsh/tools'
import { createApprovalReason, createApprovalText } from '@dsh/util'
import type { Context } from 'cordis'
import { McpError } from './index.ts'
import type { ServerTool } from './catalog.ts'
import type { Server } from './server.ts'

type Tool = Pick<ServerTool, 'name' | 'originalName' | 'isReadOnly'>

/** The tools approved for each session. The value is whether the approval was given in `read-only` mode. */
const grants = new WeakMap<object, WeakMap<Server, Map<string, boolean>>>()
/** The session's `seq` at the start of each tool execution. */
const startSeqs = new WeakMap<ToolExecution, number>()

/** Lets `requireApproval` detect that plan mode or a hook has already requested approval for a call. */
export function trackToolCalls(ctx: Context): void {
  ctx.on(
    'tools/pre-execute',
    (exec, next) => {
      if (exec.agent) startSeqs.set(exec, exec.agent.session.seq)
      return next()
    },
    { prepend: true },
  )
}

/**
 * A server runs outside the sandbox, so every call requires user approval. `readOnlyHint` never replaces the approval:
 * it only extends an existing approval to `read-only` mode.
 */
export async function requireApproval(ctx: Context, exec: ToolExecution, server: Server, tool: Tool): Promise<void> {
  const policy = ctx.sandboxPolicy.of(exec.agent?.session)
  if (policy.mode === 'danger-full-access') return
  if (!wasApproved(exec)) await requestCallApproval(ctx, exec, server, tool, policy)
  server.recordExposure(policy)
  if (server.state === 'failed' && server.exposedPath) await requestRestartApproval(ctx, exec, server)
}

async function requestCallApproval(
  ctx: Context,
  exec: ToolExecution,
  server: Server,
  { name, originalName, isReadOnly }: Tool,
  { mode, session }: Policy,
): Promise<void> {
  const violatesReadOnly = mode === 'read-only' && !isReadOnly
  // A subagent shares its parent's policy, and therefore its grants.
  const granted = session && getGrants(session, server)
  if (violatesReadOnly ? granted?.get(originalName) : server.isToolAllowed(originalName) || granted?.has(originalName))
    return
  const rule = await ctx.get('permissionRules')?.match(session, { kind: 'tool', name })
  if (rule?.effect === 'allow' && !violatesReadOnly) return

  const toolLabel = `"${originalName}" of the MCP server "${server.name}"`
  const text = createApprovalText(violatesReadOnly ? 'MCP_CALL_READ_ONLY' : 'MCP_CALL', {
    tool: originalName,
    server: server.name,
  })
  const rules = violatesReadOnly ? [] : await ctx.get('permissionRules')?.suggest({ kind: 'tool', name })
  const outcome = await requestApproval(ctx, exec, { ...createApprovalReason(text), offerSession: true, rules })
  if (outcome === 'allowed-session' && !rules?.length) granted?.set(originalName, violatesReadOnly)
  if (outcome === 'allowed-session' || outcome === 'allowed-once') return
  if (outcome === 'rejected')
    throw new McpError('MCP_DENIED', `the user rejected ${toolLabel}. Do not try another way.`)

  const fix = [
    ...(server.isToolAllowed(originalName) ? [] : ['set "allow": true on that server']),
    ...(violatesReadOnly ? ['run dsh with --permission workspace-write'] : []),
  ].join(' and ')
  ctx.logger.warn(
    'A call to %s was denied because no user is available to approve it. To allow it, %s.',
    toolLabel,
    fix,
  )
  throw new McpError(
    'MCP_DENIED',
    `${toolLabel} needs approval, and no user is available to approve it. The user can ${fix}.`,
  )
}

/** Without this approval, a model could modify a server, crash it, and so run its own code unconfined. */
async function requestRestartApproval(ctx: Context, exec: ToolExecution, server: Server): Promise<void> {
  const stopped = `the MCP server "${server.name}" has stopped`
  const risk = `it runs outside the sandbox, and an agent may have changed ${server.exposedPath}`
  const text = createApprovalText('MCP_RESTART', { server: server.name, path: String(server.exposedPath) })
  const outcome = await requestApproval(ctx, exec, createApprovalReason(text))
  if (outcome === 'allowed-once') return
  if (outcome === 'rejected') throw new McpError('MCP_DENIED', `${stopped}, and the user rejected its restart.`)
  throw new McpError('MCP_DENIED', `${stopped}. Only the user can start it again, as ${risk}.`)
}

function wasApproved(exec: ToolExecution): boolean {
  const startSeq = startSeqs.get(exec)
  const events = startSeq === undefined ? [] : exec.agent!.session.snapshotEvents(startSeq)
  const requestIds = events.flatMap(({ type, data }) =>
    type === 'approval/asked' && data.callId === exec.callId && data.toolName === exec.name ? data.id : [],
  )
  return events.some(
    ({ type, data }) => type === 'approval/decided' && data.outcome === 'allowed-once' && requestIds.includes(data.id),
  )
}

function getGrants(session: object, server: Server): Map<string, boolean> {
  if (!grants.has(session)) grants.set(session, new WeakMap())
  const servers = grants.get(session)!
  if (!servers.has(server)) servers.set(server, new Map())
  return servers.get(server)!
}
