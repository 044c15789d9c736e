import { getBundleName, type ExtraSuggestion } from '@dsh/client-runtime'
import { toast } from '@dsh/ui-kit'
import type { Disposer } from '@dsh/util'
import { type Context, Service } from 'cordis'
import { getCompatSessions } from './sessions.ts'

declare module 'cordis' {
  interface Context {
    inputTriggers: InputTriggers
  }
}

export interface Session {
  sessionId: string | undefined
}

interface Candidate {
  name: string
  description?: string
  hint?: string
}

/** A line that starts with `token` is passed to `submit` instead of the model. */
interface Claim {
  token: string
  submit: (args: string, scope: Context, images: []) => Promise<{ kind: 'success' | 'error'; text?: string }>
}

type Outcome =
  | { text?: string; claim?: Claim; insert?: { ref: string; label: string; clipboardText?: string } }
  | 'handled'
  | undefined

interface Source {
  trigger: '/' | '@'
  candidates: (
    session: Session,
    request: { query: string; position: string; signal: AbortSignal },
  ) => Promise<Candidate[]>
  onPick: (pick: { candidate: Candidate; session: Session; position: string; via: 'menu'; span: object }) => Outcome
  matchEnter?: (session: Session, line: string, signal: AbortSignal, envelope: { images: 0 }) => Promise<Outcome>
  /** Serializes a reference to the text that the model receives. */
  codec?: { serialize: (ref: string, signal: AbortSignal) => Promise<string> }
}

/** Built-in suggestions wait for every source, so a source that exceeds this timeout is omitted. */
const SUGGEST_TIMEOUT_MS = 2000
const PREPARE_TIMEOUT_MS = 30_000

/** `ctx.inputTriggers`: adds client plugin entries to the `/` and `@` suggestion lists. */
export class InputTriggers extends Service {
  static readonly inject = ['composer']

  constructor(ctx: Context) {
    super(ctx, 'inputTriggers')
  }

  registerSource(source: Source): Disposer {
    return addSource(this.ctx, source)
  }
}

export function addSource(ctx: Context, source: Source): Disposer {
  return ctx.effect(() => ctx.root.composer.extend(new Trigger(ctx, source)))
}

class Trigger {
  /** The selected claims and references, keyed by their text in the input. */
  private readonly claims = new Map<string, Claim>()
  private readonly references = new Map<string, string>()

  constructor(
    private readonly ctx: Context,
    private readonly source: Source,
  ) {}

  readonly suggest = async (
    sessionId: string | undefined,
    trigger: string,
    query: string,
    start: number,
  ): Promise<ExtraSuggestion[]> => {
    if (trigger !== this.source.trigger) return []
    const session = { sessionId }
    const position = start ? 'inline' : 'leading'
    const span = { start, end: start + query.length + 1 }
    try {
      const candidates = await runWithTimeout(SUGGEST_TIMEOUT_MS, (signal) =>
        this.source.candidates(session, { query, position, signal }),
      )
      return candidates.map((candidate) => ({
        label: candidate.name,
        note: candidate.description ?? candidate.hint ?? '',
        pick: () => this.selectCandidate({ candidate, session, position, via: 'menu', span }) ?? trigger + query,
      }))
    } catch (error) {
      // Log instead of notifying the user, because this runs on every keystroke.
      console.error(`${getBundleName(this.ctx.fiber)} failed to provide suggestions:`, error)
      return []
    }
  }

  readonly prepare = async (sessionId: string, inputText: string): Promise<string | undefined> => {
    const { source } = this
    const line = inputText.trim()
    const selectedClaim = [...this.claims].find(([token]) => `${line} `.startsWith(`${token} `))?.[1]
    const outcome =
      selectedClaim || !line.startsWith(source.trigger)
        ? { claim: selectedClaim }
        : await runWithTimeout(PREPARE_TIMEOUT_MS, async (signal) =>
            source.matchEnter?.({ sessionId }, line, signal, { images: 0 }),
          )
    if (outcome === 'handled') return undefined
    if (outcome?.claim) return this.submitClaim(outcome.claim, sessionId, line)
    return this.expandReferences(inputText)
  }

  private selectCandidate(pick: Parameters<Source['onPick']>[0]): string | undefined {
    try {
      const outcome = this.source.onPick(pick)
      if (outcome === 'handled') return ''
      const { text, claim, insert } = outcome ?? {}
      if (claim) this.claims.set(claim.token.trim(), claim)
      if (!insert) return claim?.token ?? text
      const displayText = insert.clipboardText || this.source.trigger + insert.label
      this.references.set(displayText, insert.ref)
      return `${displayText} `
    } catch (error) {
      this.ctx.emit('plugin/error', getBundleName(this.ctx.fiber), error)
      return undefined
    }
  }

  private async submitClaim(claim: Claim, sessionId: string, line: string): Promise<undefined> {
    const args = line.slice(claim.token.trim().length).trim()
    const { kind, text } = await claim.submit(args, getCompatSessions(this.ctx).scope(sessionId), [])
    if (kind === 'error') throw new Error(text ?? `${claim.token.trim()} failed.`)
    if (text) toast(text)
    return undefined
  }

  /** Replaces each selected reference in `text` with its serialization. The longest match takes precedence. */
  private async expandReferences(text: string): Promise<string> {
    const { codec } = this.source
    const usedReferences = [...this.references.keys()]
      .filter((displayText) => text.includes(displayText))
      .sort((a, b) => b.length - a.length)
    if (!codec || !usedReferences.length) return text
    const alternation = usedReferences.map((displayText) => RegExp.escape(displayText)).join('|')
    const parts = text.split(new RegExp(`(?<!\\w)(${alternation})(?![\\w/-]|\\.\\w)`))
    const expanded = parts.map(async (part, index) =>
      index % 2
        ? runWithTimeout(PREPARE_TIMEOUT_MS, (signal) => codec.serialize(this.references.get(part)!, signal))
        : part,
    )
    return (await Promise.all(expanded)).join('')
  }
}

export function runWithTimeout<T>(timeoutMs: number, operation: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const signal = AbortSignal.timeout(timeoutMs)
  return new Promise((resolve, reject) => {
    signal.addEventListener('abort', () => reject(signal.reason))
    Promise.resolve(operation(signal)).then(resolve, reject)
  })
}
