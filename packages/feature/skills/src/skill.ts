import type { ScopeKey } from '@dsh/boot'

/** The lowest rank wins a name. Projects have 100 and 200, `register` 250, custom directories 300, user 400 and 500. */
export const BUNDLED_SKILL_RANK = 600

/** Where the files that a skill mentions are. */
export type SkillResourceBase =
  | { kind: 'directory'; path: string }
  | { kind: 'url'; url: string }
  | { kind: 'opaque'; description: string }

export interface SkillSummary {
  /** In kebab-case. */
  name: string
  description: string
  /** Free text, such as `project` or `bundled`. */
  source: string
  provider: string
  invocation: { modelInvocable: boolean; userInvocable: boolean }
  whenToUse?: string
  path?: string
  metadata?: Record<string, unknown>
  resourceBase?: SkillResourceBase
}

export interface Skill extends SkillSummary {
  content: string
}

export interface SkillRegistration extends Omit<Skill, 'source' | 'provider' | 'invocation'> {
  source?: string
  provider?: string
  /** Both default to true. */
  invocation?: Partial<Skill['invocation']>
}

export interface SkillCandidate extends SkillSummary {
  rank: number
  /** Whatever the provider needs to find the skill again. */
  locator?: unknown
}

export interface SkillQuery {
  /** Without it, no project's skills are found. */
  cwd?: string
  /** Whose registrations apply, usually an agent. */
  scope?: ScopeKey
  signal?: AbortSignal
}

export interface SkillProvider {
  name: string
  /** A list that is not `complete` adds to the last one, and does not replace it. */
  list(query: SkillQuery): Promise<SkillCandidate[] | { candidates: SkillCandidate[]; complete: boolean }>
  get(candidate: SkillCandidate, query: SkillQuery): Promise<Skill | undefined>
}

export interface SkillProviderControl {
  /** Aborts when the provider is removed. */
  signal: AbortSignal
  /** Signals that the provider's skills have changed. */
  invalidate: () => void
}

export const isSkillName = (name: unknown): name is string =>
  typeof name === 'string' && /^[a-z0-9]+(-[a-z0-9]+)*$/.test(name)

export const isUserInvocable = ({ invocation }: Pick<SkillRegistration, 'invocation'>): boolean =>
  invocation?.userInvocable !== false

export const isModelInvocable = ({ invocation }: Pick<SkillRegistration, 'invocation'>): boolean =>
  invocation?.modelInvocable !== false
