import { type Agent, type AgentHandle, type AgentOptions, type StartOptions } from '@dsh/agent'
import type {} from '@dsh/mcp'
import { DEFAULT_PRESET, mountSessionPreset } from '@dsh/presets'
import { getScopeKey } from '@dsh/boot'
import { createForkOptions } from '@dsh/session'
import { assertWorkspaceExists, isWorkspaceMissing, type SessionPersistence } from '@dsh/session-persistence'
import { CodedError } from '@dsh/util'
import type { Context } from 'cordis'
import type { SessionOptions } from './flags.ts'
import type { Choices } from './items.ts'
import { toAgentOptions } from './settings.ts'
import { resolveModelName } from './model-name.ts'

export interface OpenOptions extends SessionOptions {
  /** Takes precedence over `model`, `effort`, `agentOptions` and `permissions`. */
  settings?: Choices
  /** Takes precedence over `model` and `effort`. It is not validated, so that a session whose provider was removed opens. */
  agentOptions?: AgentOptions
  /** Asks whether a session whose directory no longer exists moves to `cwd`. Without it, opening fails. */
  confirmMove?(missingDirectory: string, cwd: string): Promise<boolean>
  /** For changes that run no turn, such as a new title. */
  allowMissingWorkspace?: boolean
}

/** Starts an agent on a new session, a stored one, or a fork. */
export async function startAgent(ctx: Context, options: OpenOptions): Promise<AgentHandle> {
  const { settings, fallbackModel } = options
  const agentOptions = settings
    ? toAgentOptions(settings)
    : (options.agentOptions ?? (await resolveModel(ctx, options)))
  const permissions = { ...options.permissions, ...(settings && { mode: settings.mode, network: settings.network }) }
  const setPermissions = ({ session }: Agent): void => ctx.get('sandboxPolicy')?.set(session, permissions)
  if (options.mcpConfig) await addServers(ctx, options.mcpConfig)

  const handle = await createOrResume(ctx, options, {
    agentOptions: { ...agentOptions, ...(fallbackModel && { fallbackModel }) },
    // In `setup`, so that no plugin can start a turn with the default permissions.
    async setup(agentCtx) {
      const agent = getScopeKey(agentCtx) as Agent | undefined
      if (agent) setPermissions(agent)
      await mountSessionPreset(agentCtx)
    },
  })
  // A custom driver may give its agents no scope.
  if (!getScopeKey(handle.agent.ctx)) setPermissions(handle.agent)
  return handle
}

async function createOrResume(ctx: Context, options: OpenOptions, start: StartOptions): Promise<AgentHandle> {
  const remote = ctx.get('remoteMachine')
  const { cwd = remote?.cwd ?? ctx.launch.cwd } = options
  const id = options.continue ? await findLatestSession(ctx, cwd) : options.resume
  if (id === undefined)
    return ctx.agents.create({ ...start, meta: { cwd, machine: remote?.id, agentPreset: options.preset } })

  // A session with no events is active but not stored yet.
  const active = ctx.sessions.get(id)
  const header = active?.header ?? (await requirePersistence(ctx).readHeader(id))
  if (options.preset) assertPreset(header.agentPreset, options.preset)
  if (isWorkspaceMissing(header) && (await options.confirmMove?.(header.cwd!, cwd)))
    await requirePersistence(ctx).move(id, cwd)
  else if (!options.allowMissingWorkspace) assertWorkspaceExists(header)
  if (!options.fork && !options.beforeTurn) return ctx.agents.resume({ ...start, resumeSessionId: id })

  const { meta, events } = active ? { meta: header, events: active.events } : await requirePersistence(ctx).inspect(id)
  const handle = await ctx.agents.create({ ...start, ...createForkOptions(meta, events, options.beforeTurn) })
  // Queued input belongs to the original session.
  handle.agent.inbox.clear()
  return handle
}

async function addServers(ctx: Context, file: string): Promise<void> {
  const mcp = ctx.get('mcp')
  if (!mcp) throw new CodedError('ROW_OFF', '--mcp-config needs the row "mcp", which is off.')
  await mcp.addFile(file)
}

async function resolveModel(ctx: Context, { model, effort }: SessionOptions): Promise<AgentOptions> {
  if (model === undefined) return { reasoningEffort: effort }
  const getDefaultProvider = () => ctx.get('agentDefaultModel')?.currentSelection(model).provider
  const selection = await resolveModelName(ctx, model, getDefaultProvider)
  if (selection.provider) await ctx.llm.resolveModelInfo(selection.provider, selection.model)
  return { ...selection, reasoningEffort: effort }
}

/** A session's history contains calls to its preset's tools, so it cannot resume with another preset. */
function assertPreset(agentPreset = DEFAULT_PRESET, requested: string): void {
  if (agentPreset === requested) return
  throw new CodedError(
    'PRESET_FIXED',
    `This session keeps its preset, "${agentPreset}". Omit --preset, or start a new session.`,
  )
}

async function findLatestSession(ctx: Context, cwd: string): Promise<string> {
  const latest = (await requirePersistence(ctx).list({ cwd })).find(({ origin }) => origin !== 'subagent')
  if (!latest) throw new CodedError('SESSION_NOT_FOUND', `There is no session to continue in ${cwd}.`)
  return latest.id
}

function requirePersistence(ctx: Context): SessionPersistence {
  const persistence = ctx.get('sessionPersistence')
  if (!persistence)
    throw new CodedError('ROW_OFF', 'This profile stores no sessions: its session-persistence row is off.')
  return persistence
}
