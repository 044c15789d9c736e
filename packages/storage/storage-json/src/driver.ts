import { existsSync, readdirSync, readFileSync, realpathSync, rmSync, watch, type FSWatcher } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { replaceFile, syncDirectory, withLock } from '@dsh/files'
import {
  toChanges,
  GLOBAL,
  UNIT_NAME_RE,
  createUnitRemovedError,
  createVersionMismatchError,
  type KvCatalog,
  type KvChange,
  type KvDescriptor,
  type KvPlan,
  type KvSnapshot,
  type Driver,
  type DriverUnit,
  type StoredUnit,
  type UnitInfo,
} from '@dsh/storage'
import { getErrorCode } from '@dsh/util'
import { parseUnit, serializeUnit } from './format.ts'

/** Stores one file per unit. Files are replaced atomically, so reads need no lock. */
export class JsonDriver implements Driver {
  constructor(private readonly root: string) {}

  async open(descriptor: KvDescriptor): Promise<DriverUnit> {
    const { name, version } = descriptor
    if (!existsSync(this.getFilePath(name)))
      await this.rewrite(
        name,
        (stored) => stored ?? { version, ...selectDeclared(descriptor, { tables: {}, global: null }) },
      )
    const unit = new JsonUnit(descriptor, this.getFilePath(name))
    await unit.loadAll()
    return unit
  }

  async names(): Promise<string[]> {
    const files = existsSync(this.root) ? readdirSync(this.root).filter((file) => file.endsWith('.json')) : []
    return files.map((file) => basename(file, '.json')).filter((name) => UNIT_NAME_RE.test(name))
  }

  async describe(name: string): Promise<UnitInfo | undefined> {
    const stored = this.read(name)
    return (
      stored && { name, version: stored.version, records: toChanges(stored).length, location: this.getFilePath(name) }
    )
  }

  rewrite(name: string, edit: Parameters<KvCatalog['rewrite']>[1]): Promise<void> {
    const file = this.getFilePath(name)
    return withLock(file, () => {
      const stored = this.read(name)
      const next = edit(stored)
      if (next === stored) return
      if (next) return replaceFile(file, serializeUnit(name, next))
      rmSync(file)
      syncDirectory(this.root)
    })
  }

  close(): void {}

  private getFilePath(name: string): string {
    return join(this.root, `${name}.json`)
  }

  private read(name: string): StoredUnit | undefined {
    const bytes = readOptionalFile(this.getFilePath(name))
    return bytes && parseUnit(name, this.getFilePath(name), bytes)
  }
}

/** Each write rereads the file, so a rejected write has no effect and manual edits are preserved. */
class JsonUnit implements DriverUnit {
  private lastContent: Buffer = Buffer.alloc(0)

  constructor(
    private readonly descriptor: KvDescriptor,
    private readonly file: string,
  ) {}

  async loadAll(): Promise<KvSnapshot> {
    const bytes = this.read()
    const snapshot = selectDeclared(this.descriptor, this.parse(bytes))
    this.lastContent = bytes
    return snapshot
  }

  transact(plan: KvPlan): Promise<void> {
    return withLock(this.file, () => {
      let bytes = this.read()
      const complete = !bytes.equals(this.lastContent)
      const changes = plan({
        complete,
        changes: complete ? toChanges(selectDeclared(this.descriptor, this.parse(bytes))) : [],
      })
      if (changes.length) {
        bytes = serializeUnit(this.descriptor.name, applyChanges(this.parse(bytes), changes))
        replaceFile(this.file, bytes)
      }
      this.lastContent = bytes
    })
  }

  /** Watches the directory, because each write replaces the file's inode. */
  watch(listener: () => void): FSWatcher {
    const file = realpathSync(this.file)
    const onChange = (_: string, name: string | null): unknown => (!name || name === basename(file)) && listener()
    return watch(dirname(file), { persistent: false }, onChange).on('error', listener)
  }

  private read(): Buffer {
    const bytes = readOptionalFile(this.file)
    if (!bytes) throw createUnitRemovedError(this.descriptor.name)
    return bytes
  }

  private parse(bytes: Buffer): StoredUnit {
    const { name, version } = this.descriptor
    const stored = parseUnit(name, this.file, bytes)
    if (stored.version !== version) throw createVersionMismatchError(name, stored.version, version)
    return stored
  }
}

/** Selects the tables and global value that the descriptor declares. Other data remains in the file. */
function selectDeclared({ tables, hasGlobal }: KvDescriptor, stored: KvSnapshot): KvSnapshot {
  const entries = tables.map(
    (table) => [table, Object.hasOwn(stored.tables, table) ? stored.tables[table]! : {}] as const,
  )
  return { tables: Object.fromEntries(entries), global: hasGlobal ? stored.global : null }
}

function applyChanges(stored: StoredUnit, changes: KvChange[]): StoredUnit {
  for (const { table, key, value } of changes) {
    if (table === GLOBAL) {
      stored.global = value ?? null
      continue
    }
    if (!Object.hasOwn(stored.tables, table)) stored.tables[table] = {}
    // Use `defineProperty` to support the key `__proto__`. Serialization omits `undefined` values.
    Object.defineProperty(stored.tables[table], key, { value, enumerable: true, configurable: true })
  }
  return stored
}

function readOptionalFile(file: string): Buffer | undefined {
  try {
    return readFileSync(file)
  } catch (error) {
    if (getErrorCode(error) === 'ENOENT') return undefined
    throw error
  }
}
