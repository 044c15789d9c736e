import type { ModelSelection } from '@dsh/agent'
import type {} from '@dsh/system-prompt'
import type { Disposer } from '@dsh/util'
import type { Context } from 'cordis'

export * from '@dsh/agent'

interface SelectionRef {
  current?: ModelSelection
  /** The value of `current` at prompt assembly, so that the prompt and its request use the same model. */
  assembled?: ModelSelection
}

/** Applies `ref.current`, which the caller may change at any time, to the agent's requests. */
export function installModelSelection(agentCtx: Context, ref: SelectionRef): Disposer {
  const disposers = [
    agentCtx.on('system-prompt/assemble', async (_assembly, _context, next) => {
      const selection = (ref.assembled = ref.current)
      const assembly = await next()
      if (!selection) return assembly
      const { provider, model } = selection
      return { ...assembly, variables: { ...assembly.variables, provider, model } }
    }),
    agentCtx.on('agent/request', async (_payload, next) => {
      const config = await next()
      if (!ref.assembled) return config
      const { provider, model, reasoningEffort } = ref.assembled
      return { ...config, provider, model, reasoningEffort }
    }),
  ]
  return () => disposers.forEach((dispose) => dispose())
}
