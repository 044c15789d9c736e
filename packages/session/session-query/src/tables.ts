import type { Sqlite, SqliteStatement } from '@dsh/files'
import { position, successor } from '@dsh/session'
import type { LogTail } from '@dsh/session-persistence'
import { titleProjection, type Title } from '@dsh/session-title'
import { takeHead } from '@dsh/util'
import type { QueryOptions, SearchHit, SessionSummary } from './index.ts'
import { toTranscriptEntries } from './transcript.ts'
import { toIndexText, createSnippet, type Query } from './tokenizer.ts'

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS progress (id INTEGER PRIMARY KEY, cursor TEXT, unreadable INTEGER);
  CREATE TABLE IF NOT EXISTS sessions (
    key INTEGER PRIMARY KEY, id TEXT UNIQUE, title TEXT, titleSource TEXT, cwd TEXT, createdAt REAL, updatedAt REAL,
    turns INTEGER, inTurn INTEGER, isListed INTEGER, position TEXT, supersededBy TEXT);
  CREATE INDEX IF NOT EXISTS recent ON sessions (updatedAt);
  CREATE INDEX IF NOT EXISTS recentIn ON sessions (cwd, updatedAt);
  CREATE INDEX IF NOT EXISTS running ON sessions (id) WHERE inTurn;
  CREATE TABLE IF NOT EXISTS entries (id INTEGER PRIMARY KEY, session INTEGER, seq INTEGER, text TEXT);
  CREATE INDEX IF NOT EXISTS entriesOf ON entries (session);
  CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5 (text, content = '', prefix = '3 4', tokenize = 'unicode61 remove_diacritics 2');
  CREATE TABLE IF NOT EXISTS pending (id INTEGER PRIMARY KEY);
  CREATE TABLE IF NOT EXISTS removed (id INTEGER PRIMARY KEY, text TEXT);
`

const SUMMARY = `sessions.id, coalesce(title, '') AS title, cwd, createdAt, updatedAt, turns`
/** A superseded session is listed again if its successor is deleted. */
const HAS_NO_SUCCESSOR = 'NOT EXISTS (SELECT 1 FROM sessions AS next WHERE next.id = sessions.supersededBy)'
/** Applies to each message or result. */
const MAX_INDEXED_LENGTH = 100_000
/** Above this length of removed text, rewriting the index is faster than securely deleting each token. */
const MAX_SECURE_DELETE_LENGTH = 250_000

interface Row {
  key: number
  title: string | null
  titleSource: Title['source']
  turns: number
  inTurn: number
  position: string
  supersededBy: string | null
}

export interface Progress {
  cursor?: string
  /** Logs that are stored but could not be indexed. */
  unreadable: number
}

/** The index tables. All their data is derived from the logs. */
export class Tables {
  private readonly database: Sqlite
  private readonly statements = new Map<string, SqliteStatement>()

  constructor(database: Sqlite) {
    this.database = database
    // Overwrite deleted content, so that a deleted session cannot be recovered from this file.
    database.pragma('secure_delete = ON')
    database.function('indexable', toIndexText)
    if (!this.prepareStatement(`SELECT 1 FROM sqlite_master WHERE name = 'removed'`).get())
      this.runTransaction(() => database.exec(SCHEMA))
  }

  runTransaction(task: () => unknown): void {
    const isOutermost = !this.database.inTransaction
    this.database
      .transaction(() => {
        task()
        if (isOutermost) this.eraseRemoved()
      })
      .immediate()
  }

  get progress(): Progress {
    return (
      (this.prepareStatement('SELECT cursor, unreadable FROM progress').get() as Progress | undefined) ?? {
        unreadable: 0,
      }
    )
  }

  set progress({ cursor, unreadable }: Progress) {
    this.prepareStatement('REPLACE INTO progress VALUES (1, ?, ?)').run(cursor, unreadable)
  }

  countSessions(): number {
    return this.prepareStatement('SELECT count(*) FROM sessions').pluck().get() as number
  }

  listIds(which: 'all' | 'running'): string[] {
    return this.prepareStatement(`SELECT id FROM sessions ${which === 'running' ? 'WHERE inTurn' : ''}`)
      .pluck()
      .all() as string[]
  }

  getPosition(id: string): string | undefined {
    return this.getRow(id)?.position
  }

  /** Adds new events. Full-text indexing is deferred to `indexPending`: it is slow and `list` does not need it. */
  add(id: string, { meta, events, updatedAt, fromStart, position: next }: LogTail): void {
    if (fromStart) this.remove(id)
    const row = this.getRow(id)
    const previousTitle = row?.title ? { title: row.title, source: row.titleSource } : null
    const title = events.reduce((state, event) => titleProjection.apply(state, event), previousTitle)
    const start = { ...position.init(), stepRef: { turn: row?.turns ?? 0, step: 0 }, inTurn: Boolean(row?.inTurn) }
    const { stepRef, inTurn } = events.reduce((state, event) => position.apply(state, event), start)
    const isListed = meta.origin !== 'subagent'
    const values = [
      title?.title,
      title?.source,
      meta.cwd,
      meta.createdAt,
      updatedAt,
      stepRef.turn,
      Number(inTurn),
      Number(isListed),
      next,
      events.reduce((state, event) => successor.apply(state, event), row?.supersededBy ?? null),
    ]
    const key = this.prepareStatement('REPLACE INTO sessions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)').run(
      row?.key,
      id,
      ...values,
    ).lastInsertRowid
    if (!isListed) return

    for (const event of events) {
      for (const { text: fullText } of event.type === 'session/title'
        ? [{ text: event.data.title }]
        : toTranscriptEntries(event)) {
        const text = takeHead(fullText, MAX_INDEXED_LENGTH).toWellFormed()
        const entry = this.prepareStatement('INSERT INTO entries VALUES (NULL, ?, ?, ?)').run(
          key,
          event.seq,
          text,
        ).lastInsertRowid
        this.prepareStatement('INSERT INTO pending VALUES (?)').run(entry)
      }
    }
  }

  get hasPending(): boolean {
    return Boolean(this.prepareStatement('SELECT 1 FROM pending').get())
  }

  /** Adds the oldest pending entries to the full-text index, up to approximately `bytes` of text. */
  indexPending(bytes: number): void {
    const next = this.prepareStatement(
      'SELECT id, octet_length(text) FROM pending CROSS JOIN entries USING (id) ORDER BY pending.id',
    )
    let last = 0
    let byteCount = 0
    for (const [id, size] of next.raw().iterate() as Iterable<[number, number]>) {
      last = id
      byteCount += size
      if (byteCount >= bytes) break
    }
    this.prepareStatement(`
      INSERT INTO words (rowid, text)
      SELECT id, indexable(text) FROM pending CROSS JOIN entries USING (id) WHERE pending.id <= ?`).run(last)
    this.prepareStatement('DELETE FROM pending WHERE id <= ?').run(last)
  }

  remove(id: string): void {
    const key = this.getRow(id)?.key
    if (key === undefined) return
    this.prepareStatement(
      'INSERT INTO removed SELECT id, text FROM entries WHERE session = ? AND id NOT IN pending',
    ).run(key)
    this.prepareStatement('DELETE FROM pending WHERE id IN (SELECT id FROM entries WHERE session = ?)').run(key)
    this.prepareStatement('DELETE FROM entries WHERE session = ?').run(key)
    this.prepareStatement('DELETE FROM sessions WHERE key = ?').run(key)
  }

  clear(): void {
    this.database.exec(
      `DELETE FROM progress; DELETE FROM sessions; DELETE FROM entries; DELETE FROM pending;
       INSERT INTO words (words) VALUES ('delete-all')`,
    )
  }

  list({ cwd, ids, limit = 20, offset = 0 }: QueryOptions): SessionSummary[] {
    const where = `${cwd === undefined ? '' : 'AND cwd = @cwd'} ${ids ? 'AND id IN (SELECT value FROM json_each(@ids))' : ''}`
    const query = `SELECT ${SUMMARY} FROM sessions WHERE isListed AND ${HAS_NO_SUCCESSOR} ${where} ORDER BY updatedAt DESC LIMIT @limit OFFSET @offset`
    return this.prepareStatement(query).all({ cwd, ids: JSON.stringify(ids), limit, offset }) as SessionSummary[]
  }

  // Order by recency, not score: scoring reads every match, whereas this stops after `offset + limit` sessions.
  search(query: Query, { cwd, limit = 20, offset = 0 }: QueryOptions): SearchHit[] {
    const matches = this.prepareStatement(`
      SELECT session, entries.id FROM words CROSS JOIN entries ON entries.id = words.rowid
      WHERE words MATCH @match ${cwd === undefined ? '' : 'AND session IN (SELECT key FROM sessions WHERE cwd = @cwd)'}
      ORDER BY words.rowid DESC`)
    const latest = new Map<number, number>()
    for (const [session, entry] of matches.raw().iterate({ match: query.match, cwd }) as Iterable<[number, number]>) {
      if (!latest.has(session)) latest.set(session, entry)
      if (latest.size >= offset + limit) break
    }
    const hit = this.prepareStatement(
      `SELECT ${SUMMARY}, seq, text FROM entries JOIN sessions ON key = session WHERE entries.id = ?`,
    )
    return [...latest.values()].slice(offset).map((entry) => {
      const { text, ...summary } = hit.get(entry) as Omit<SearchHit, 'snippet'> & { text: string }
      return { ...summary, snippet: createSnippet(text, query) }
    })
  }

  close(): void {
    this.database.close()
  }

  /** Securely deletes from the full-text index the tokens of the entries that this transaction removed. */
  private eraseRemoved(): void {
    const length = this.prepareStatement('SELECT sum(length(text)) FROM removed').pluck().get() as number | null
    if (length === null) return
    const isSecureDelete = length <= MAX_SECURE_DELETE_LENGTH
    this.database.exec(`
      INSERT INTO words (words, rank) VALUES ('secure-delete', ${Number(isSecureDelete)});
      INSERT INTO words (words, rowid, text) SELECT 'delete', id, indexable(text) FROM removed;
      DELETE FROM removed`)
    if (!isSecureDelete) this.database.exec(`INSERT INTO words (words) VALUES ('optimize')`)
  }

  private getRow(id: string): Row | undefined {
    return this.prepareStatement('SELECT * FROM sessions WHERE id = ?').get(id) as Row | undefined
  }

  private prepareStatement(text: string): SqliteStatement {
    if (!this.statements.has(text)) this.statements.set(text, this.database.prepare(text))
    return this.statements.get(text)!
  }
}
