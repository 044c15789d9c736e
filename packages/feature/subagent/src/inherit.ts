import type { Agent, AgentOptions } from '@dsh/agent'
import type {} from '@dsh/interaction'
import { createExactEventFilter } from '@dsh/boot'
import { addEventUsage, NO_USAGE } from '@dsh/session'
import type {} from '@dsh/tools'

/** Defaults to the model of the parent's last request, so that a child uses the provider that the user selected. */
export function resolveAgentOptions(parent: Agent, overrides: AgentOptions = {}): AgentOptions {
  const {
    provider,
    model,
    reasoningEffort = null,
    maxTokens,
  } = parent.session.requestHeader()?.config ?? parent.options
  const isSameModel = (overrides.provider ?? provider) === provider && (overrides.model ?? model) === model
  const { fallbackModel } = parent.options
  return {
    provider,
    model,
    ...(fallbackModel && { fallbackModel }),
    ...(isSameModel && { reasoningEffort, maxTokens }),
    ...overrides,
  }
}

/**
 * Applies the parent's scoped restrictions to `child`. The child is not a scope under the parent, because listeners
 * on the parent's context would treat the child's turns and messages as the parent's.
 */
export function bindToParent(child: Agent, parent: Agent): void {
  const { ctx } = child
  const { tools } = ctx
  tools.mask((name) => tools.isWithheld(name, parent))
  tools.guard((exec) => tools.getLocalDenial(parent, exec))

  const parentListeners = createExactEventFilter(parent)
  ctx.on('tools/pre-execute', (exec, next) => ctx.waterfall(parentListeners, 'tools/pre-execute', exec, () => next()))
  ctx.on('approval/request', (request, next) =>
    ctx.waterfall(parentListeners, 'approval/request', request, () => next()),
  )
  ctx.on('question/request', (request, next) =>
    ctx.waterfall(parentListeners, 'question/request', request, () => next()),
  )

  ctx.on('session/event', (_, event) => {
    const usage = addEventUsage(NO_USAGE, event)
    const { session } = parent
    if (usage !== NO_USAGE) session.whenAppendable(() => session.append('usage/spent', { purpose: 'subagent', usage }))
  })
}
