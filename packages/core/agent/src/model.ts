import type { CallConfig } from '@dsh/llm'
import type { Fold, Session } from '@dsh/session'
import type {} from 'cordis'
import type { AgentOptions } from './agent.ts'

export type ModelSelection = Pick<CallConfig, 'provider' | 'model' | 'reasoningEffort'>

/** Supplies the model for an agent that has no selection. */
export interface AgentDefaultModel {
  /** `requestedModel` is the id that the caller will use instead of the default one, if any. */
  currentSelection(requestedModel?: string): ModelSelection
}

declare module 'cordis' {
  interface Context {
    agentDefaultModel: AgentDefaultModel
  }
}

/** The model that was selected for the latest request, before any `agent/request` listener redirected it. */
export const lastSelection: Fold<CallConfig | undefined> = {
  init: () => undefined,
  apply: (last, { type, data }) => (type === 'request/header' ? (data.selection ?? data.header.config) : last),
}

/** The model of the next request: `options`, then the session's last selection, then the default. */
export function selectModel(defaults: AgentDefaultModel, session?: Session, options: AgentOptions = {}): CallConfig {
  const fallback = session?.fold(lastSelection) ?? defaults.currentSelection(options.model)
  const { provider = fallback.provider, model = fallback.model, maxTokens } = options
  // Effort levels differ between providers, so `reasoningEffort` is inherited only if `provider` is unchanged.
  const { reasoningEffort = provider === fallback.provider ? fallback.reasoningEffort : undefined } = options
  return { provider, model, reasoningEffort: reasoningEffort ?? undefined, maxTokens }
}

/**
 * Parses `[provider/]id`. Model ids may contain slashes, so the first segment is treated as a provider only if it
 * is in `providers`.
 */
export function parseModelName(name: string, providers: readonly string[]): { provider?: string; model: string } {
  const provider = providers.find((id) => name.startsWith(`${id}/`))
  return provider ? { provider, model: name.slice(provider.length + 1) } : { model: name }
}

export const formatModelName = ({ provider, model }: ModelSelection): string => `${provider}/${model}`
