import { subscribeToSection } from '@dsh/settings'
import { CodedError, getErrorMessage } from '@dsh/util'
import type { Context } from 'cordis'
import * as z from 'zod'
import { createKeySelector } from './key-selector.ts'
import type { ModelSelection } from './model.ts'

export const name = 'agent-default-model'

const Selection = z.strictObject({
  provider: z.string().min(1),
  model: z.string().min(1),
  reasoningEffort: z.string().optional(),
})

export const Config = Selection.extend({
  /** If the user has no DeepSeek key and the settings select no model, use the first provider that has a key. */
  followKeys: z.boolean().optional(),
})

/** `config` is the default model selection. The user's settings override it. */
export async function apply(ctx: Context, { followKeys, ...base }: z.output<typeof Config>): Promise<void> {
  let readSelection = (): ModelSelection => base
  ctx.inject(['settings'], (inner) => {
    inner.effect(() => () => void (readSelection = () => base))
    subscribeToSection(inner, (settings) => settings.register(name, Selection, { base }), {
      onValue: (selection) => (readSelection = () => selection),
      onError(cause) {
        // Falling back to `base` would send the user's data to a provider that they did not select.
        readSelection = () => {
          throw new CodedError('INVALID_SETTINGS', getErrorMessage(cause), { cause })
        }
      },
    })
  })

  const isSelectedInSettings = (): boolean => {
    const sections = ctx.get('settings')?.describe()
    const { user } = sections?.find(({ ns }) => ns === name) ?? {}
    return Boolean(user?.provider ?? user?.model)
  }
  const selectByKey = followKeys ? await createKeySelector(ctx, isSelectedInSettings) : undefined

  ctx.provide('agentDefaultModel', {
    currentSelection(requestedModel?: string) {
      const selection = readSelection()
      return selectByKey?.(requestedModel) ?? { ...selection }
    },
  })
}
