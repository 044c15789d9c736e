import { resolve } from 'node:path'
import {
  boot,
  type ComposedProfile,
  type Launch,
  loadHomeEnvironment,
  type Origin,
  readProfile,
  type Row,
  type BuiltinBundles,
  type BuiltinModules,
} from '@dsh/boot'
import { dedupeMessages } from '@dsh/util'
import type { Context } from 'cordis'
import { isAppRow } from './app.ts'
import type { Flags } from './flags.ts'
import type { Lifetime } from './lifetime.ts'
import { isDebug, say } from './output.ts'
import { publishPatchSchema } from './patch-schema.ts'

const NODE_STACK_DEPTH = 10

/** What comes with this dsh: made by the build, or read from the workspace when run from source. */
export interface Shipped {
  version: string
  modules: BuiltinModules
  bundles: BuiltinBundles
}

/** Composes the profile that the flags name, and starts its rows. What it starts ends with the process. */
export class Starter {
  private readonly shipped: Shipped
  private readonly flags: Flags
  private readonly launch: Launch
  private readonly lifetime: Lifetime
  private readonly warn = dedupeMessages(say)

  constructor(shipped: Shipped, flags: Flags, launch: Launch, lifetime: Lifetime) {
    this.shipped = shipped
    this.flags = flags
    this.launch = launch
    this.lifetime = lifetime
  }

  async compose(earlier?: ComposedProfile): Promise<ComposedProfile> {
    const { home, profile } = this.launch
    const { safeMode, action } = this.flags
    const patches = this.flags.patches.map((file) => resolve(file))
    const only = safeMode ? 'builtin' : action === 'dump-default-config' ? 'bundles' : undefined
    loadHomeEnvironment(home)
    const { bundles } = this.shipped
    const composed = await readProfile({ home, profile, bundles, patches, only, warn: this.warn, previous: earlier })
    publishPatchSchema(home)
    return composed
  }

  /** The whole profile, which can be reloaded. */
  async startAll(): Promise<void> {
    const composed = await this.compose()
    const recompose = (): Promise<ComposedProfile> => {
      // An edit may bring in an outside plugin.
      Error.stackTraceLimit ||= NODE_STACK_DEPTH
      return this.compose(composed)
    }
    await this.start(composed.rows, { composed, recompose })
  }

  /** The rows in `enable` are turned on, as optional ones. */
  async startWithoutApp(enable: readonly string[] = []): Promise<Context> {
    const rows = (await this.compose()).rows.filter((row) => !isAppRow(row, this.shipped.bundles))
    for (const { fields } of rows)
      if (enable.includes(fields.id)) Object.assign(fields, { disabled: false, optional: true })
    return this.start(rows)
  }

  async start(rows: Row[], origin?: Origin): Promise<Context> {
    const { launch, lifetime } = this
    const { modules } = this.shipped
    // Cordis captures a stack at every service access, which is a tenth of a run's time, and only DSH_DEBUG shows one.
    // Outside plugins keep theirs, since some libraries read stacks.
    const isShipped = ({ fields, children }: Row): boolean =>
      children?.every(isShipped) ?? Object.hasOwn(modules, fields.name!)
    if (!isDebug && rows.every(isShipped)) Error.stackTraceLimit = 0
    const tree = await boot({ rows, modules, launch, log: say, debug: isDebug, signal: lifetime.signal, origin })
    lifetime.onEnd(() => tree.dispose())
    return tree.ctx
  }
}
