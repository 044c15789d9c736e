import type {} from '@dsh/llm'
import type { Credentials } from '@dsh/settings'
import { dedupeMessages } from '@dsh/util'
import type { Context } from 'cordis'
import type { ModelSelection } from './model.ts'

const DEEPSEEK_PROVIDER = 'deepseek-official'
const DEEPSEEK_KEY = 'DEEPSEEK_API_KEY'

/** Returns `undefined` if the configured default applies. */
type KeySelector = (requestedModel?: string) => ModelSelection | undefined

/** Creates a selector of the first provider for which the user has a key, if they have none for DeepSeek. */
export async function createKeySelector(ctx: Context, isSelectedInSettings: () => boolean): Promise<KeySelector> {
  const warnOnce = dedupeMessages((message) => ctx.logger.warn('%s', message))
  // An unreadable credentials file may contain DeepSeek's key. The first request reports the error.
  const loadKeyRefs = (): Promise<string[]> => listAlternativeKeyRefs(ctx.get('credentials')).catch(() => [])
  let keyRefs = await loadKeyRefs()
  ctx.on('credentials/reference-updated', () => void loadKeyRefs().then((refs) => (keyRefs = refs)))

  return (requestedModel) => {
    if (keyRefs.length === 0 || isSelectedInSettings() || /^deepseek-[^/]*$/.test(requestedModel ?? ''))
      return undefined
    const providers = ctx.get('llm')?.listProviders() ?? []
    // A patch that sets DeepSeek's `apiKey` or `apiKeyEnv` selects it.
    if (providers.some(({ id, keyRef }) => id === DEEPSEEK_PROVIDER && keyRef !== DEEPSEEK_KEY)) return undefined
    const { id, keyRef, defaultModel } =
      providers.find((provider) => provider.defaultModel && keyRefs.includes(provider.keyRef ?? '')) ?? {}
    if (!id || !defaultModel) return undefined
    if (requestedModel === undefined)
      warnOnce(
        `Using ${id}/${defaultModel}, because ${keyRef} is set and ${DEEPSEEK_KEY} is not. ` +
          'Select another model with --model, or with agent-default-model in settings.yaml.',
      )
    return { provider: id, model: defaultModel }
  }
}

/** Lists the user's keys, or none if DeepSeek's is among them. A workspace is untrusted, so its keys are excluded. */
async function listAlternativeKeyRefs(credentials: Credentials | undefined): Promise<string[]> {
  if (!credentials) return []
  const isUserKey = async (ref: string): Promise<boolean> => {
    const { configured, source } = await credentials.describe(ref)
    return configured && source !== 'project-env'
  }
  if (await isUserKey(DEEPSEEK_KEY)) return []
  const refs = await credentials.list()
  // `describe` rejects a variable whose name is not a valid reference.
  const results = await Promise.all(refs.map((ref) => isUserKey(ref).catch(() => false)))
  return refs.filter((_, index) => results[index])
}
