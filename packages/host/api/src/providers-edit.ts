import { CodedError } from '@dsh/util'
import { SECRET_MASK } from '@dsh/settings'

/** The provider fields that the page can edit. An empty string selects the default. */
export interface ProviderServer {
  name: string
  baseURL: string
  protocol: string
  models: string[]
}

/** A provider's entry in the settings. */
export type StoredProvider = Partial<Omit<ProviderServer, 'models'>> & { apiKeyEnv?: string; models?: { id: string }[] }

type Redact = (text: string) => string

export function toProviderServer(
  { name = '', baseURL = '', protocol = '', models = [] }: StoredProvider,
  redact: Redact,
): ProviderServer {
  return { name, baseURL: redact(baseURL), protocol, models: models.map((spec) => spec.id) }
}

export const createConflictError = (): CodedError =>
  new CodedError(
    'SETTINGS_CONFLICT',
    'This was changed in settings.yaml meanwhile, so nothing was saved. Reload the page to see it.',
  )

/** Three-way merge: returns the fields to write so that the edits from `before` to `after` apply to `stored`. */
export function mergeEdits(
  before: ProviderServer,
  after: ProviderServer,
  stored: StoredProvider,
  redact: Redact,
): StoredProvider {
  const current = toProviderServer(stored, redact)
  const edits: StoredProvider = {}
  for (const field of ['name', 'protocol', 'baseURL'] as const) {
    if (after[field] === before[field] || after[field] === current[field]) continue
    if (current[field] !== before[field]) throw createConflictError()
    edits[field] = after[field]
  }
  if (edits.baseURL?.includes(SECRET_MASK))
    throw new CodedError('INVALID_SETTINGS', 'Part of the address is hidden. Type the new one in full.')
  if (edits.baseURL && !URL.canParse(edits.baseURL))
    throw new CodedError('INVALID_SETTINGS', 'The address must start with https:// or http://, and name a server.')
  if (after.models.join() === before.models.join()) return edits

  const ids = new Set([
    ...after.models.filter((id) => current.models.includes(id) || !before.models.includes(id)),
    ...current.models.filter((id) => !before.models.includes(id)),
  ])
  // A retained model keeps its context window and prices.
  return { ...edits, models: [...ids].map((id) => stored.models?.find((spec) => spec.id === id) ?? { id }) }
}
