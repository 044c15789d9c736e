import { randomUUID } from 'node:crypto'
import { realpath, stat } from 'node:fs/promises'
import { basename, isAbsolute } from 'node:path'
import type {} from '@dsh/session-persistence'
import { defineDomain, domainTable, type Domain } from '@dsh/storage-domain'
import { CodedError, getErrorCode, toSingleLine } from '@dsh/util'
import type { Context } from 'cordis'
import * as z from 'zod'
import type { Workspace, WorkspaceRegistry } from './index.ts'

export const name = 'workspace'
export const inject = ['storageDomain']
export const Config = z.strictObject({}).prefault({})

const MAX_TITLE_LENGTH = 200

const Ids = z.array(z.string())

const SPEC = defineDomain({
  name: 'workspace',
  version: 2,
  tables: {
    workspaces: domainTable(
      z.looseObject({ path: z.string(), title: z.string(), createdAt: z.string(), updatedAt: z.string() }),
    ),
  },
  global: {
    schema: z.looseObject({
      /** A workspace has been added at some time. */
      initialized: z.boolean(),
      /** The order of the list. */
      workspaceIds: Ids,
      archivedSessionIds: Ids,
      pinnedSessionIds: Ids.default([]),
    }),
    initial: { initialized: false, workspaceIds: [], archivedSessionIds: [] },
  },
})

export async function apply(ctx: Context): Promise<void> {
  const domain = await ctx.storageDomain.open(SPEC)
  ctx.effect(() => () => domain.close())
  const registry = new Registry(domain)
  ctx.provide('workspaceRegistry', registry)
  ctx.on('session/deleted', async (id) => {
    await Promise.all([registry.setPinned(id, false), registry.setArchived(id, false)])
  })
}

class Registry implements WorkspaceRegistry {
  constructor(private readonly domain: Domain<typeof SPEC>) {}

  list(): Workspace[] {
    // A manually added record is not in `workspaceIds`, so it is listed last.
    const ids = new Set([...this.domain.global.get().workspaceIds, ...this.domain.table('workspaces').keys()])
    return [...ids].flatMap((id) => this.get(id) ?? [])
  }

  get(id: string): Workspace | undefined {
    const record = this.domain.table('workspaces').get(id)
    return record && { ...record, id }
  }

  async resolveByPath(path: string): Promise<Workspace | undefined> {
    // Fall back to `path`, so that the workspace of a deleted directory can be found and removed.
    return this.findByPath((await resolveDirectory(path)) ?? path)
  }

  async add(inputPath: string, title?: string): Promise<Workspace> {
    const path = await resolveDirectory(inputPath)
    if (!path)
      throw new CodedError('NOT_A_FOLDER', `There is no directory at ${inputPath}.`, { params: { path: inputPath } })
    const now = new Date().toISOString()
    const record = {
      path,
      title: normalizeTitle(title ?? (basename(path).trim() || path)),
      createdAt: now,
      updatedAt: now,
    }
    return this.domain.batch((batch) => {
      const existing = this.findByPath(path)
      if (existing) return existing
      const id = randomUUID()
      const state = batch.global.get()
      batch.table('workspaces').put(id, record)
      batch.global.set({ ...state, initialized: true, workspaceIds: [id, ...state.workspaceIds] })
      return { ...record, id }
    })
  }

  async rename(id: string, title: string): Promise<Workspace> {
    const change = { title: normalizeTitle(title), updatedAt: new Date().toISOString() }
    return { ...(await this.domain.table('workspaces').update(id, (record) => ({ ...record, ...change }))), id }
  }

  remove(id: string): Promise<boolean> {
    return this.domain.batch((batch) => {
      if (!batch.table('workspaces').delete(id)) return false
      const state = batch.global.get()
      batch.global.set({ ...state, workspaceIds: state.workspaceIds.filter((other) => other !== id) })
      return true
    })
  }

  pinnedSessionIds(): readonly string[] {
    return this.domain.global.get().pinnedSessionIds
  }

  setPinned(sessionId: string, isPinned: boolean): Promise<void> {
    return this.setMembership('pinnedSessionIds', sessionId, isPinned)
  }

  archivedSessionIds(): readonly string[] {
    return this.domain.global.get().archivedSessionIds
  }

  setArchived(sessionId: string, isArchived: boolean): Promise<void> {
    return this.setMembership('archivedSessionIds', sessionId, isArchived)
  }

  private findByPath(path: string): Workspace | undefined {
    return this.list().find((workspace) => workspace.path === path)
  }

  private setMembership(list: 'pinnedSessionIds' | 'archivedSessionIds', id: string, isMember: boolean): Promise<void> {
    return this.domain.batch(({ global }) => {
      const ids = global.get()[list]
      if (ids.includes(id) === isMember) return
      global.set({ ...global.get(), [list]: isMember ? [id, ...ids] : ids.filter((other) => other !== id) })
    })
  }
}

async function resolveDirectory(path: string): Promise<string | undefined> {
  // The caller may be a browser, which does not know this process's working directory.
  if (!isAbsolute(path)) throw new CodedError('RELATIVE_PATH', `A workspace needs an absolute path, not "${path}".`)
  try {
    return (await stat(path)).isDirectory() ? await realpath(path) : undefined
  } catch (error) {
    if (getErrorCode(error) === 'ENOENT' || getErrorCode(error) === 'ENOTDIR') return undefined
    throw error
  }
}

function normalizeTitle(text: string): string {
  const title = toSingleLine(text, MAX_TITLE_LENGTH)
  if (!title) throw new CodedError('EMPTY_TITLE', 'A workspace needs a title.')
  return title
}
