import type { SettingsChange, SettingsEntry } from '@dsh/api/remote'
import { getBundleName, type ReadonlyStore, unwrap } from '@dsh/client-runtime'
import { CodedError } from '@dsh/util'
import { type Context, Service } from 'cordis'
import { type RemoteStore, createRemoteStore } from './remote-store.ts'
import { createDerivedStore } from './stores.ts'

declare module 'cordis' {
  interface Context {
    settingsScope: SettingsScope
  }
}

interface Scope extends ReadonlyStore<object> {
  /** Both methods resolve when the snapshot includes the change. On failure they notify the user and reject. */
  set: (field: string, value: unknown) => Promise<void>
  unset: (field: string) => Promise<void>
}

/** `ctx.settingsScope`: gives a client plugin access to one namespace of the host settings. */
export class SettingsScope extends Service {
  /** `entries` is fetched on the first `bind`. `writes` serializes writes, so that the last write wins. */
  private readonly shared: { entries?: RemoteStore<SettingsEntry[]>; writes: Promise<unknown> } = {
    writes: Promise.resolve(),
  }

  constructor(ctx: Context) {
    super(ctx, 'settingsScope')
  }

  bind({ namespace, decode }: { namespace: string; decode?: (value: unknown) => unknown }): Scope {
    const { shared, ctx } = this
    const { root } = ctx
    const entries = (shared.entries ??= createRemoteStore(root, 'settings', () => root.remote.settings.list()))
    if (!entries.getSnapshot()) void entries.refresh()

    async function saveChange(change: SettingsChange): Promise<void> {
      const diagnostics = unwrap(await root.remote.settings.mutate(namespace, [change]))
      await entries.refresh()
      const errorMessages = diagnostics.map(({ path, message }) => `${path || namespace}: ${message}`)
      if (errorMessages.length) throw new CodedError('SETTINGS_INVALID', errorMessages.join('; '))
    }

    function enqueueChange(change: SettingsChange): Promise<void> {
      const pendingWrite = shared.writes.then(() => saveChange(change))
      shared.writes = pendingWrite.catch((error: unknown) => root.emit('plugin/error', getBundleName(ctx.fiber), error))
      return pendingWrite
    }

    const unsetField = (field: string): Promise<void> => enqueueChange({ op: 'unset', path: [field] })
    return {
      ...createDerivedStore([entries], (allEntries) => {
        const entry = allEntries?.find(({ ns }) => ns === namespace)
        const value = entry && decode ? decode(entry.value) : entry?.value
        const status = !allEntries ? 'loading' : value === undefined ? 'unavailable' : 'ready'
        const { base, user, revision } = entry ?? {}
        return {
          status,
          value,
          base: base ?? undefined,
          user: user ?? undefined,
          revision,
          writable: Boolean(entry),
          mode: 'host',
        }
      }),
      set: (field, value) =>
        value === undefined ? unsetField(field) : enqueueChange({ op: 'set', path: [field], value } as SettingsChange),
      unset: unsetField,
    }
  }
}
