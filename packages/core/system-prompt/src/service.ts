import type { Agent } from '@dsh/agent'
import type { ToolSchema } from '@dsh/llm'
import { createEventFilter, ScopedMap, type ScopeKey } from '@dsh/boot'
import { freezeJson, type Disposer } from '@dsh/util'
import { type Context, Service } from 'cordis'
import * as z from 'zod'
import { IDENTITY, PERSONA } from './persona.ts'
import { VARIABLE_NAME, type Assembly, type PromptPart } from './render.ts'

declare module 'cordis' {
  interface Context {
    systemPrompt: SystemPrompt
  }
  interface Events {
    /** Waterfall over each assembly, before its variables are interpolated. */
    'system-prompt/assemble'(
      assembly: Assembly,
      context: AssembleContext,
      next: () => Promise<Assembly>,
    ): Promise<Assembly>
  }
}

export interface AssembleContext {
  agent?: Agent
  /** The scope whose registrations apply. Defaults to `agent`. */
  scope?: ScopeKey
  signal?: AbortSignal
}

export interface PromptEntry {
  name: string
  /** Identity is at -100, the persona at 0, and tool guidance from 100 to 199. */
  order: number
  /** A function is called for every request. */
  text: string | ((context: AssembleContext) => string)
  /** Makes this the only section. */
  complete?: boolean
}

type Source<T> = (context: AssembleContext) => T

const NO_SCOPE: ScopeKey = {}

const Config = z.strictObject({ persona: z.string().default(PERSONA) }).prefault({})

/** Collects the prompt sections, contexts, variables and tools that plugins contribute to every request. */
export class SystemPrompt extends Service {
  static readonly Config = Config

  private readonly sections = new ScopedMap<PromptEntry>('prompt section')
  private readonly contexts = new ScopedMap<PromptEntry>('prompt context')
  private readonly variables = new ScopedMap<Source<string | undefined>>('prompt variable')
  private readonly toolSources = new ScopedMap<Source<readonly ToolSchema[]>>('source of')
  private readonly toolLists = new WeakMap<object, Record<'given' | 'sealed', readonly ToolSchema[]>>()

  constructor(ctx: Context, { persona }: z.output<typeof Config>) {
    super(ctx, 'systemPrompt')
    this.section({ name: 'identity', order: -100, text: IDENTITY })
    this.section({ name: 'persona', order: 0, text: persona })
  }

  /** Registers system prompt text. It should be stable: any change invalidates the provider's prompt cache. */
  section(entry: PromptEntry): Disposer {
    return this.sections.add(this.ctx, entry.name, validateEntry(entry))
  }

  /** Registers variable context. All contexts form one user message, which is appended only when it changes. */
  context(entry: PromptEntry): Disposer {
    return this.contexts.add(this.ctx, entry.name, validateEntry(entry))
  }

  /** Supplies `{{name}}`. */
  variable(name: string, value: Source<string | undefined>): Disposer {
    if (!VARIABLE_NAME.test(name)) throw new TypeError(`The prompt variable "${name}" must match ${VARIABLE_NAME}.`)
    return this.variables.add(this.ctx, name, value)
  }

  /** Supplies the tool list. Its entries should be frozen and keep their identity while the tools are unchanged. */
  tools(source: Source<readonly ToolSchema[]>): Disposer {
    return this.toolSources.add(this.ctx, 'tools', source)
  }

  async assemble(input: AssembleContext = {}): Promise<Assembly> {
    const { scope = input.agent } = input
    const context = { ...input, scope }
    const sections = [...this.sections.getView(scope).values()]
    const complete = sections.findLast((section) => section.complete)
    const assembly: Assembly = {
      sections: evaluateEntries(complete ? [complete] : sections, context),
      contexts: evaluateEntries([...this.contexts.getView(scope).values()], context),
      tools: [...(this.toolSources.getView(scope).get('tools')?.(context) ?? [])],
      variables: Object.fromEntries([...this.variables.getView(scope)].map(([name, value]) => [name, value(context)])),
    }
    const result = await this.ctx.waterfall(
      createEventFilter(scope),
      'system-prompt/assemble',
      assembly,
      context,
      async () => assembly,
    )
    return { ...result, tools: this.getStableToolList(scope ?? NO_SCOPE, result.tools) }
  }

  /** Listeners receive a mutable copy, but caches are keyed on list identity, so an equal list reuses the last one. */
  private getStableToolList(owner: object, tools: readonly ToolSchema[]): readonly ToolSchema[] {
    const last = this.toolLists.get(owner)
    if (
      last?.given.length === tools.length &&
      last.given.every((tool, index) => tool === tools[index] && Object.isFrozen(tool))
    )
      return last.sealed
    const frozen = freezeJson(tools)
    this.toolLists.set(owner, { given: [...tools], sealed: frozen })
    return frozen
  }
}

function validateEntry(entry: PromptEntry): PromptEntry {
  if (!Number.isFinite(entry.order)) throw new TypeError(`The prompt part "${entry.name}" needs a finite order.`)
  if (typeof entry.text !== 'string' && typeof entry.text !== 'function')
    throw new TypeError(`The prompt part "${entry.name}" needs a string or a function as its text.`)
  return entry
}

// Ties are sorted by `name`, so that the prompt does not depend on plugin start order.
function evaluateEntries(entries: PromptEntry[], context: AssembleContext): PromptPart[] {
  return entries
    .sort((a, b) => a.order - b.order || (a.name < b.name ? -1 : 1))
    .map(({ name, text }) => ({ name, text: typeof text === 'string' ? text : text(context) }))
    .filter(({ text }) => text)
}
