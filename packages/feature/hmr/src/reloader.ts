import { statSync } from 'node:fs'
import { isAbsolute, join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { type ComposedProfile, ConfigError, walkRows, formatDiagnostic, type Origin } from '@dsh/boot'
import type { CommandResult } from '@dsh/interaction'
import { errorChain } from '@dsh/util'
import type { Context } from 'cordis'
import type { WritablePaths } from './writable-paths.ts'
import type { ReloadLock } from './reload-lock.ts'
import { Revision } from './revision.ts'
import { listEditedFiles, importUncached, type Sources, readSources } from './sources.ts'

/** The reason why the running tree differs from its files. */
export interface Lag {
  kind: 'failed' | 'untrusted' | 'waiting'
  text: string
}

interface ReloaderOptions {
  lock: ReloadLock
  writablePaths: WritablePaths
  pinned: readonly string[]
}

/** Synchronises the tree with its files, one attempt at a time. */
export class Reloader {
  lag: Lag | undefined
  private readonly ctx: Context
  private readonly options: ReloaderOptions
  private origin!: Origin
  /** The running tree's patches. `sources` holds the code of each local plugin, keyed by row `name`. */
  private composed!: ComposedProfile
  private readonly sources = new Map<string, Sources>()
  /** Importers of reloaded modules. Node's module cache would return the first version. */
  private readonly importers: Record<string, () => Promise<unknown>> = {}
  /** The modules whose import was attempted. Node also caches a failed import. */
  private readonly imported = new Set<string>()
  private readonly watched = new Set<string>()
  private readonly warnings = new Set<string>()
  /** Fingerprints of the watched files at the last poll, the last attempt and the last user confirmation. */
  private readonly fingerprints: { polled?: string; attempted?: string; confirmed?: string } = {}
  private pendingTask: Promise<unknown> | undefined

  constructor(ctx: Context, origin: Promise<Origin>, options: ReloaderOptions) {
    this.ctx = ctx
    this.options = options
    this.enqueue(async () => {
      this.origin = await origin
      this.composed = this.origin.composed
      for (const [name, sources] of this.watchFiles(this.composed)) this.sources.set(name, sources)
      for (const name of this.sources.keys()) this.imported.add(name)
    }).catch((error: unknown) => ctx.logger.error(error))
  }

  poll(): void {
    if (this.pendingTask) return
    const { fingerprints } = this
    const fingerprint = this.getFingerprint()
    // A file that is being saved may be missing or empty for a moment, and an empty patch is a valid one.
    const isStable = fingerprint === fingerprints.polled
    fingerprints.polled = fingerprint
    const canResume = this.lag?.kind === 'waiting' && !this.options.lock.isBusy
    if (isStable && (fingerprint !== fingerprints.attempted || canResume)) void this.enqueue(() => this.attemptReload())
  }

  /** Records the user's confirmation of the current file contents, and reloads. */
  confirm(): Promise<CommandResult> {
    this.fingerprints.confirmed = this.getFingerprint()
    return this.enqueue(async () => {
      const text = await this.attemptReload()
      return { kind: this.lag && this.lag.kind !== 'waiting' ? 'error' : 'success', text }
    })
  }

  private enqueue<T>(task: () => Promise<T>): Promise<T> {
    const result = Promise.resolve(this.pendingTask).then(task)
    const pendingTask: Promise<void> = Promise.allSettled([result]).then(() => {
      if (this.pendingTask === pendingTask) this.pendingTask = undefined
    })
    this.pendingTask = pendingTask
    return result
  }

  /** Resolves to a status message. */
  private async attemptReload(): Promise<string> {
    const outcome = await this.reload().catch((error: unknown) => this.describeFailure(error))
    const [lag, text] = typeof outcome === 'string' ? [undefined, outcome] : [outcome, outcome.text]
    if (text !== this.lag?.text && (this.lag || text !== UNCHANGED_MESSAGE)) this.ctx.logger.warn('%s', text)
    this.lag = lag
    this.ctx.emit('hmr/change')
    return text
  }

  private async reload(): Promise<Lag | string> {
    const { ctx, fingerprints } = this
    const { lock, pinned } = this.options
    fingerprints.attempted = this.getFingerprint()
    const composed = await this.origin.recompose()
    const isConfirmed = fingerprints.confirmed === this.getFingerprint()
    const sources = this.watchFiles(composed)
    if (isConfirmed) fingerprints.confirmed = this.getFingerprint()
    const edited = new Map([...sources].filter(([name, current]) => this.isEdited(name, current)))

    // Planning evaluates expressions, so this comes first.
    const writableFiles = isConfirmed ? [] : this.findWritableEdits(composed, edited)
    if (writableFiles.length) {
      const text = `Not reloaded: an agent may have written ${writableFiles.join(', ')}. Check the change, then type /reload.`
      return { kind: 'untrusted', text }
    }

    const revision = new Revision(ctx.loader, composed.rows, new Set(edited.keys()))
    revision.assertPinnedUnaffected(({ id, fiber }) => pinned.includes(id) || fiber === ctx.fiber)
    const importers = this.createImporters(edited)
    for (const { row } of revision.incoming) this.imported.add(row.fields.name!)
    await revision.load({ ...this.importers, ...importers }, ctx)
    const ids = [...new Set([...revision.outgoing, ...revision.incoming].map(({ id }) => id))].join(', ')
    const rows = ids || (lock.denialReason && 'the missing plugins')
    if (rows && lock.isBusy) return { kind: 'waiting', text: `Reloading ${rows} once the running turns have ended.` }

    if (rows) await lock.runExclusive(() => this.applyRevision(revision))
    else revision.updateMetadata()
    this.composed = composed
    Object.assign(this.importers, importers)
    for (const [name, current] of sources) this.sources.set(name, current)
    return rows ? `Reloaded ${rows}.` : UNCHANGED_MESSAGE
  }

  private async applyRevision(revision: Revision): Promise<void> {
    const { lock } = this.options
    try {
      await revision.apply((warning) => {
        if (!this.warnings.has(warning)) this.ctx.logger.warn('%s', warning)
        this.warnings.add(warning)
      })
      lock.denialReason = undefined
    } catch (error) {
      lock.denialReason = await revision.undo().then(
        () => undefined,
        () => 'a plugin is missing after a failed reload. The user must fix it, or restart dsh',
      )
      throw error
    }
  }

  private describeFailure(error: unknown): Lag {
    const diagnostics = error instanceof ConfigError ? error.diagnostics : []
    // The error may be in a file that no valid tree has read yet.
    for (const { location } of diagnostics) this.watched.add(location.replace(/:\d+$/, ''))
    const [first] = diagnostics
    const reason = first ? `${formatDiagnostic(first).replace(/\.$/, '')}. ${first.fix ?? ''}` : errorChain(error)
    const state = this.options.lock.denialReason
      ? 'The reload failed and could not be undone, so every tool call is denied until this is fixed'
      : 'Not reloaded, and the last good plugins keep running'
    return { kind: 'failed', text: `${state}: ${reason}`.trim() }
  }

  /** Watches the files of a composition, and returns the sources of its local plugins. */
  private watchFiles({ rows, files, layers }: ComposedProfile): Map<string, Sources> {
    const sourcesByName = new Map<string, Sources>()
    for (const row of walkRows(rows)) {
      const sources = row.fields.name && row.fields.disabled !== true && readSources(row, this.ctx.loader)
      if (sources) sourcesByName.set(row.fields.name!, sources)
    }
    for (const file of [...files, ...this.getManifests(layers).keys()]) this.watched.add(file)
    for (const sources of sourcesByName.values()) for (const file of sources.files.keys()) this.watched.add(file)
    return sourcesByName
  }

  private isEdited(name: string, current: Sources): boolean {
    return this.imported.has(name) && listEditedFiles(this.sources.get(name), current).length > 0
  }

  /** Compares parsed patches and checks all files of an edited plugin, so a racing write cannot bypass the check. */
  private findWritableEdits({ layers }: ComposedProfile, edited: Map<string, Sources>): string[] {
    const running = new Map(this.composed.layers.map(({ patch }) => [patch.file, patch.value]))
    const patches = layers.filter(({ patch }) => !isDeepStrictEqual(running.get(patch.file), patch.value))
    const code = [...edited].flatMap(([name, current]) => {
      const before = this.sources.get(name)
      const changed = this.options.writablePaths.filterWritable(listEditedFiles(before, current))
      // An agent that could write the old entry could also have replaced it with a symlink.
      return changed.length ? changed : [...current.files.keys(), before?.entry ?? current.entry]
    })
    // A manifest can drop or reorder patches, including a guard's, without modifying any patch file.
    const [oldManifests, newManifests] = [this.getManifests(this.composed.layers), this.getManifests(layers)]
    const manifests = [...oldManifests.keys(), ...newManifests.keys()].filter(
      (file) => !isDeepStrictEqual(oldManifests.get(file), newManifests.get(file)),
    )
    return this.options.writablePaths.filterWritable([...patches.map(({ patch }) => patch.file), ...code, ...manifests])
  }

  /** The manifest of each installed or linked bundle, with the patches that it lists. */
  private getManifests(layers: ComposedProfile['layers']): Map<string, string[]> {
    const manifests = new Map<string, string[]>()
    for (const { kind, name, patch } of layers) {
      if (kind !== 'bundle' || !isAbsolute(patch.file)) continue
      const file = join(this.ctx.loader.options.profileDir, 'node_modules', name, 'package.json')
      manifests.set(file, [...(manifests.get(file) ?? []), patch.file])
    }
    return manifests
  }

  /** Rows of one module share one copy. */
  private createImporters(edited: Map<string, Sources>): Record<string, () => Promise<unknown>> {
    const importers = [...edited].map(([name, sources]) => {
      let modulePromise: Promise<unknown> | undefined
      return [name, () => (modulePromise ??= importUncached(sources))] as const
    })
    return Object.fromEntries(importers)
  }

  private getFingerprint(): string {
    return [...this.watched].map(getFileFingerprint).join()
  }
}

const UNCHANGED_MESSAGE = 'The running plugins match their files.'

function getFileFingerprint(file: string): string {
  try {
    const { ino, size, ctimeMs } = statSync(file)
    return `${ino} ${size} ${ctimeMs}`
  } catch {
    return 'missing'
  }
}
