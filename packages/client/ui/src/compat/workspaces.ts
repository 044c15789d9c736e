import { type ReadonlyStore, unwrap } from '@dsh/client-runtime'
import type { Context } from 'cordis'
import { createRemoteStore } from './remote-store.ts'
import { getCompatSessions } from './sessions.ts'
import { createDerivedStore } from './stores.ts'

declare module 'cordis' {
  interface Context {
    workspaces: { list: ReadonlyStore<object> }
  }
}

/** `ctx.workspaces`. A workspace's id is its path. */
export async function provideWorkspaces(root: Context): Promise<void> {
  const { remote } = root
  const sessions = getCompatSessions(root)
  const workspaceListStore = createRemoteStore(root, 'workspaces', () => remote.workspaces.list())
  const list = createDerivedStore(
    [workspaceListStore, sessions.list, sessions.draft],
    (entries, { ids, byId, current = '' }, draft) => ({
      items: (entries ?? []).map(({ path, title }) => ({
        workspaceId: path,
        path,
        title,
        sessionIds: ids.filter((id) => byId[id]!.cwd === path),
      })),
      recentWorkspaceId: byId[current]?.cwd ?? draft.cwd ?? entries?.[0]?.path,
      archivedSessionIds: [],
      phase: entries ? 'ready' : 'pending',
      baselinesReady: Boolean(entries),
    }),
  )

  async function reloadWorkspace(path: string): Promise<object | undefined> {
    await workspaceListStore.refresh()
    return list.getSnapshot().items.find((item) => item.path === path)
  }

  const workspaces = {
    list,
    create: async ({ path }: { path: string }) => reloadWorkspace(unwrap(await remote.workspaces.add(path))),
    async rename(path: string, title: string) {
      unwrap(await remote.workspaces.rename(path, title))
      return reloadWorkspace(path)
    },
    async delete(path: string) {
      unwrap(await remote.workspaces.remove(path))
      await workspaceListStore.refresh()
    },
    /** Creates a session in `path` and resolves to its id. */
    connectWorkspace: async (path: string) => unwrap(await remote.sessions.create(path)),
    startSession(path = list.getSnapshot().recentWorkspaceId) {
      sessions.draft.update((draft) => (draft.cwd = path))
      sessions.open()
    },
  }
  root.provide('workspaces', workspaces)
  await workspaceListStore.refresh()
}
