import type { Agent } from '@dsh/agent'
import { getScopeKey } from '@dsh/boot'
import { CodedError } from '@dsh/util'
import type { Context } from 'cordis'

export const DEFAULT_PRESET = 'standard'

export interface PresetInfo {
  id: string
  name: string
  description?: string
  /** The error message, if its files cannot be read. */
  problem?: string
}

/** Named lists of rows, each mounted in one agent's scope. */
export interface AgentPresets {
  /** The built-in presets, then the user's. Runs none of their code. */
  list(): Promise<PresetInfo[]>
  /** Rejects with the code `UNKNOWN_PRESET` if there is no such preset. */
  resolve(id?: string): Promise<PresetInfo>
  /** For an agent's `setup`. Rejects with the code `BROKEN_PRESET`, a file and a line if a row does not start. */
  mount(agentCtx: Context, id?: string): Promise<void>
}

declare module 'cordis' {
  interface Context {
    agentPresets: AgentPresets
  }
}

/** The `setup` for a new, resumed or forked agent: mounts the preset that its session's header names. */
export async function mountSessionPreset(agentCtx: Context): Promise<void> {
  const agent = getScopeKey(agentCtx) as Agent | undefined
  // An agent without a scope has no scoped tools or prompt for a preset to change.
  if (!agent) return
  const { agentPreset = DEFAULT_PRESET } = agent.session.header
  const presets = agentCtx.get('agentPresets')
  if (presets) return presets.mount(agentCtx, agentPreset)
  // Continuing without the preset could expose tools that it denies.
  if (agentPreset !== DEFAULT_PRESET) {
    throw new CodedError('UNKNOWN_PRESET', `The preset "${agentPreset}" needs the agent-presets row, which is off.`)
  }
}
