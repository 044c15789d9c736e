import type { ToolSchema } from '@dsh/llm'
import { getScopeChain, createNotifier, ScopedMap, getScopeKey, type Notify, type ScopeKey } from '@dsh/boot'
import type {} from '@dsh/system-prompt'
import { isRecord, freezeJson, type Disposer } from '@dsh/util'
import { type Context, Service } from 'cordis'
import { normalizeArguments } from './arguments.ts'
import {
  RUN_CODE,
  type ToolCall,
  type ToolDefinition,
  type ToolExecution,
  type ToolGuard,
  type ToolResult,
} from './definition.ts'
import { findUnsupportedFeature } from './json-schema.ts'
import { ToolRun } from './pipeline.ts'

export type { ToolRun }

declare module 'cordis' {
  interface Context {
    tools: Tools
  }
  interface Events {
    /** A tool or a restriction was added or removed. */
    'tools/change'(): void
  }
}

/** Hides inherited tools: those outside `allow`, and those in `deny`. */
export interface ToolFilter {
  allow?: readonly string[]
  deny?: readonly string[]
}

interface Catalog {
  tools: ReadonlyMap<string, ToolDefinition>
  schemas: readonly ToolSchema[]
  /** Whether the model must call the other tools through `run_code`. */
  isCodeOnly: boolean
}

// The strictest rule among providers. One invalid name would make them reject every request.
const TOOL_NAME = /^[\w-]{1,64}$/
const GLOBAL_SCOPE: ScopeKey = {}

/** The tool registry: resolves the tools visible to each agent and executes calls. */
export class Tools extends Service {
  static readonly inject = ['systemPrompt']

  private readonly definitions = new ScopedMap<ToolDefinition>('tool', () => this.invalidateCatalogs())
  private readonly filters = new ScopedMap<ToolFilter & { owner: ScopeKey }>('filter', () => this.invalidateCatalogs())
  private readonly masks = new ScopedMap<(name: string) => boolean>('mask', () => this.invalidateCatalogs())
  private readonly guards = new ScopedMap<ToolGuard>('guard')
  private readonly exclusiveRunners = new WeakSet<ToolDefinition>()
  private catalogs = new WeakMap<ScopeKey, Catalog>()
  private readonly notify: Notify
  private nextId = 0

  constructor(ctx: Context) {
    super(ctx, 'tools')
    this.notify = createNotifier(ctx)
    ctx.systemPrompt.tools(({ scope }) => {
      const { schemas, isCodeOnly } = this.getCatalog(scope)
      return isCodeOnly ? schemas.filter(({ name }) => name === RUN_CODE) : schemas
    })
  }

  /** Registered through `agent.ctx`, the tool is local to that agent and shadows a global one of the same name. */
  register(definition: ToolDefinition): Disposer {
    const errorMessage = getDefinitionError(definition)
    if (errorMessage) throw new TypeError(`The tool "${definition.name}" ${errorMessage}.`)
    return this.definitions.add(this.ctx, definition.name, definition)
  }

  /**
   * Adds `run_code`. In the mode `code` it is the only tool that the model is offered or may call directly.
   * A scope that hides `run_code` calls its tools directly.
   */
  registerRunner(definition: ToolDefinition, mode: 'code' | 'both'): Disposer {
    if (mode === 'code') this.exclusiveRunners.add(definition)
    return this.definitions.add(this.ctx, RUN_CODE, definition)
  }

  guard(guard: ToolGuard): Disposer {
    return this.guards.add(this.ctx, String(this.nextId++), guard)
  }

  /** For scoped contexts only. Filters intersect, and never hide tools registered in the same scope. */
  restrict(filter: ToolFilter): Disposer {
    const owner = getScopeKey(this.ctx)
    if (!owner) throw new Error("Tools can be restricted only through an agent's context.")
    const definitions = this.definitions.getView(owner)
    const unknownName = [...(filter.allow ?? []), ...(filter.deny ?? [])].find((name) => !definitions.has(name))
    if (unknownName !== undefined) throw new Error(`There is no tool "${unknownName}" to restrict.`)
    return this.filters.add(this.ctx, String(this.nextId++), { ...filter, owner })
  }

  /** Unlike a filter, this also hides scope-local tools. `isMasked` is re-evaluated when a tool or filter changes. */
  mask(isMasked: (name: string) => boolean): Disposer {
    return this.masks.add(this.ctx, String(this.nextId++), isMasked)
  }

  /** Whether the tool `name` is registered for `scope` but hidden by a filter or a mask. */
  isWithheld(name: string, scope: ScopeKey): boolean {
    return this.definitions.getView(scope).has(name) && !this.get(name, scope)
  }

  /** Whether `scope` has an `allow` filter, which hides every global tool registered later. */
  hasAllowList(scope: ScopeKey): boolean {
    return [...this.filters.getView(scope).values()].some(({ allow }) => allow)
  }

  /** Runs only the guards registered in `scope` on `exec`, a call that another agent makes on its behalf. */
  getLocalDenial(scope: ScopeKey, exec: ToolExecution): string | undefined {
    for (const [id, guard] of this.guards.getView(scope)) {
      const denial = this.guards.hasLocalEntry(scope, id) ? guard(exec) : undefined
      if (denial || denial === '') return denial
    }
    return undefined
  }

  get(name: string, scope?: ScopeKey): ToolDefinition | undefined {
    return this.getCatalog(scope).tools.get(name)
  }

  /** Sorted by name. It is the same object until the scope's tools change. */
  getVisibleTools(scope?: ScopeKey): ReadonlyMap<string, ToolDefinition> {
    return this.getCatalog(scope).tools
  }

  /** Returns a new array of frozen entries, sorted by name. */
  schemas(scope?: ScopeKey): ToolSchema[] {
    return [...this.getCatalog(scope).schemas]
  }

  isConcurrencySafe({ name, arguments: args, agent }: ToolCall): boolean {
    try {
      const tool = this.get(name, agent)
      return tool?.isConcurrencySafe?.(normalizeArguments(tool, args).args) === true
    } catch {
      return false
    }
  }

  /** Runs the whole pipeline. Failures resolve as error results. */
  async execute(call: ToolCall): Promise<ToolResult> {
    const run = this.prepare(call)
    await run.admit()
    await run.dispatch()
    return run.finish()
  }

  /** Exposes the pipeline phases separately, for a driver that schedules calls itself. */
  prepare(call: ToolCall): ToolRun {
    const { ctx, notify, guards } = this
    const { tools, isCodeOnly } = this.getCatalog(call.agent)
    return new ToolRun(call, { ctx, notify, tools, isCodeOnly, getGuards: () => guards.getView(call.agent).values() })
  }

  private getCatalog(scope: ScopeKey = GLOBAL_SCOPE): Catalog {
    let catalog = this.catalogs.get(scope)
    if (!catalog) {
      const visible = [...this.definitions.getView(scope)].filter(([name]) => !this.isHidden(scope, name))
      visible.sort(([a], [b]) => (a < b ? -1 : 1))
      const schemas = freezeJson(
        visible.map(([name, { description, parameters }]) => ({ name, description, parameters })),
      )
      const isCodeOnly = visible.some(([, tool]) => this.exclusiveRunners.has(tool))
      this.catalogs.set(scope, (catalog = { tools: new Map(visible), schemas, isCodeOnly }))
    }
    return catalog
  }

  private isHidden(scope: ScopeKey, name: string): boolean {
    if ([...this.masks.getView(scope).values()].some((isMasked) => isMasked(name))) return true
    const lineage = getScopeChain(scope)
    const toolDepth = lineage.findLastIndex((key) => this.definitions.hasLocalEntry(key, name))
    return [...this.filters.getView(scope).values()]
      .filter(({ owner }) => lineage.indexOf(owner) > toolDepth)
      .some(({ allow, deny }) => deny?.includes(name) || (allow && !allow.includes(name)))
  }

  private invalidateCatalogs(): void {
    this.catalogs = new WeakMap()
    this.notify(undefined, 'tools/change')
  }
}

function getDefinitionError(definition: ToolDefinition): string | undefined {
  const { name, parameters, output, timeoutMs } = definition
  if (typeof name !== 'string' || !TOOL_NAME.test(name)) return 'needs a name of up to 64 letters, digits, _ and -'
  if (name === RUN_CODE) return 'has a name that is reserved for code mode'
  if (!isRecord(parameters) || !isJson(parameters)) return 'needs a JSON Schema as its parameters'
  if (typeof definition.execute !== 'function') return 'needs an execute function'
  if (typeof output?.render !== 'function') return 'needs an output.render function'
  if (timeoutMs !== undefined && !(timeoutMs > 0 && Number.isFinite(timeoutMs)))
    return 'needs a positive, finite timeoutMs'
  const unsupported = !output.check && findUnsupportedFeature(output.schema)
  return unsupported ? `has ${unsupported} in output.schema, which is not supported` : undefined
}

// Checked at registration, because non-JSON `parameters` would otherwise fail every request.
function isJson(value: unknown): boolean {
  try {
    freezeJson(value)
    return true
  } catch {
    return false
  }
}
