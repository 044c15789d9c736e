import { createNotifier, ScopedMap, getScopeKey } from '@dsh/boot'
import { abandonOnAbort, type Disposer, getErrorMessage } from '@dsh/util'
import { type Context, Service } from 'cordis'
import {
  isModelInvocable,
  isSkillName,
  isUserInvocable,
  type Skill,
  type SkillCandidate,
  type SkillProvider,
  type SkillProviderControl,
  type SkillQuery,
  type SkillRegistration,
  type SkillSummary,
} from './skill.ts'

declare module 'cordis' {
  interface Context {
    skills: Skills
  }
  interface Events {
    /** A skill or a provider was added or removed, or a provider invalidated its skills. */
    'skills/change'(): void
  }
}

const REGISTERED_RANK = 250

interface Source {
  provider: SkillProvider
  /** The last list for each working directory, so that a transient provider failure does not remove its skills. */
  last: Map<string | undefined, SkillCandidate[]>
}

interface LoadableCandidate {
  candidate: SkillCandidate
  load(): Promise<Skill | undefined>
}

/** Merges the skills of every provider. Each call queries the providers again. */
export class Skills extends Service {
  private readonly emitChange: () => void
  private readonly registered = new ScopedMap<Skill>('skill', () => this.emitChange())
  private readonly sources = new ScopedMap<Source>('skill provider', () => this.emitChange())

  constructor(ctx: Context) {
    super(ctx, 'skills')
    const notify = createNotifier(ctx)
    this.emitChange = () => notify(undefined, 'skills/change')
  }

  /** Through `agent.ctx`, the skill is scoped to that agent. A duplicate name logs a warning and is ignored. */
  register(skill: SkillRegistration): Disposer {
    const { ctx, registered } = this
    const errorMessage =
      getValidationError(skill) ?? (typeof skill.content === 'string' ? undefined : 'needs text as its content')
    if (errorMessage) throw new TypeError(`The skill "${skill.name}" ${errorMessage}.`)
    const scope = getScopeKey(ctx)
    if (scope ? registered.hasLocalEntry(scope, skill.name) : registered.getView().has(skill.name)) {
      ctx.logger.warn('The skill "%s" is already registered, so the second is ignored.', skill.name)
      return () => {}
    }
    return registered.add(ctx, skill.name, applyDefaults(skill, 'runtime'))
  }

  registerProvider(factory: (control: SkillProviderControl) => SkillProvider): Disposer {
    if (typeof factory !== 'function') throw new TypeError('registerProvider takes a function that makes the provider.')
    const { ctx, sources, emitChange } = this
    const controller = new AbortController()
    const { signal } = controller
    const provider = factory({ signal, invalidate: () => (signal.aborted ? undefined : emitChange()) })
    return ctx.effect(function* () {
      yield () => controller.abort()
      yield sources.add(ctx, provider.name, { provider, last: new Map() })
    })
  }

  /** Sorted by name. */
  async list(query: SkillQuery = {}): Promise<SkillSummary[]> {
    const entries = [...(await this.resolveCandidates(query)).values()]
    return entries
      .map(({ candidate: { rank: _rank, locator: _locator, ...summary } }) => summary)
      .sort((a, b) => (a.name < b.name ? -1 : 1))
  }

  async get(name: string, query: SkillQuery = {}): Promise<Skill | undefined> {
    return (await this.resolveCandidates(query)).get(name)?.load()
  }

  /** The lowest-ranked candidate for each name. */
  private async resolveCandidates(query: SkillQuery): Promise<Map<string, LoadableCandidate>> {
    const registeredEntries = [...this.registered.getView(query.scope).values()].map((skill): LoadableCandidate => {
      const { content: _content, ...summary } = skill
      return { candidate: { ...summary, rank: REGISTERED_RANK }, load: async () => skill }
    })
    const pendingLists = Promise.all(
      [...this.sources.getView(query.scope).values()].map((source) => this.queryProvider(source, query)),
    )
    const provided = await (query.signal ? abandonOnAbort(query.signal, pendingLists) : pendingLists)
    // Ties are broken by provider name, so that the result does not depend on plugin start order.
    const ranked = [...registeredEntries, ...provided.flat()].sort(
      ({ candidate: a }, { candidate: b }) =>
        a.rank - b.rank || Number(a.provider > b.provider) - Number(a.provider < b.provider),
    )
    return new Map(ranked.reverse().map((entry) => [entry.candidate.name, entry]))
  }

  private async queryProvider({ provider, last }: Source, query: SkillQuery): Promise<LoadableCandidate[]> {
    const logWarning = (errorMessage: string) =>
      this.ctx.logger.warn('The skill provider "%s" %s.', provider.name, errorMessage)
    const cached = last.get(query.cwd) ?? []
    try {
      const response = await provider.list(query)
      const { candidates, complete } = Array.isArray(response) ? { candidates: response, complete: true } : response
      const valid = candidates.filter((candidate) => {
        const errorMessage =
          getValidationError(candidate) ?? (Number.isFinite(candidate.rank) ? undefined : 'needs a rank')
        if (errorMessage) logWarning(`lists "${candidate.name}", which ${errorMessage}`)
        return !errorMessage
      })
      const retained = complete ? [] : cached.filter(({ name }) => !valid.some((candidate) => candidate.name === name))
      last.set(query.cwd, [...valid, ...retained])
    } catch (error) {
      if (!query.signal?.aborted) logWarning(`failed: ${getErrorMessage(error)}`)
    }
    return (last.get(query.cwd) ?? []).map((candidate) => ({
      candidate: applyDefaults(candidate, provider.name),
      async load() {
        const skill = await provider.get(candidate, query)
        return skill && applyDefaults(skill, provider.name)
      },
    }))
  }
}

function getValidationError({ name, description }: Pick<Skill, 'name' | 'description'>): string | undefined {
  if (!isSkillName(name)) return 'needs a name in kebab-case'
  return typeof description === 'string' && description.trim() ? undefined : 'needs a description'
}

function applyDefaults<T extends Omit<SkillRegistration, 'content'>>(skill: T, provider: string): T & SkillSummary {
  const invocation = { modelInvocable: isModelInvocable(skill), userInvocable: isUserInvocable(skill) }
  return { ...skill, source: skill.source ?? provider, provider: skill.provider ?? provider, invocation }
}
