import type { Agent } from '@dsh/agent'
import { createUserMessage, type Message, createTextBlock } from '@dsh/llm'
import { redactSecrets } from '@dsh/settings'
import type {} from '@dsh/tools'
import { waitWithTimeout } from '@dsh/util'
import type { Context } from 'cordis'
import type { Diagnostic } from './index.ts'
import { formatDiagnostics } from './format.ts'
import { SourceReader } from './sources.ts'

const MAX_FILES = 20
const MAX_DIAGNOSTICS = 10

/** The edits of one agent whose diagnostics have not been reported. */
interface PendingEdits {
  /** Each file's text before its first unreported edit, keyed by real path. */
  before: Map<string, string>
  /** Undefined until the check starts, and after a further edit invalidates it. */
  check?: { controller: AbortController; diagnostics?: Diagnostic[] }
}

/**
 * Reports the diagnostics that the model's edits introduced. Edits are checked together before the next step, so they
 * never block and intermediate errors are omitted. A check that exceeds `waitMs` is reported at a later step.
 */
export function reportEditDiagnostics(ctx: Context, waitMs: number): void {
  const { lsp } = ctx
  const pendingEdits = new WeakMap<Agent, PendingEdits>()

  ctx.on('tools/execute', async ({ name, arguments: args, agent }, next) => {
    const { file_path: file } = args as { file_path?: unknown }
    const isEdit = (name === 'edit' || name === 'write') && typeof file === 'string'
    if (!isEdit || !agent || !lsp.supportsFile(file) || !ctx.tools.get('lsp', agent)) return next()
    const sources = new SourceReader(ctx, agent)
    const old = await Promise.all([sources.resolvePath(file), sources.readIfExists(file)]).catch(() => undefined)
    const result = await next()
    if (result.isError || !old) return result

    const [path, text = ''] = old
    const { before = new Map<string, string>(), check } = pendingEdits.get(agent) ?? {}
    check?.controller.abort()
    if (!before.has(path) && before.size < MAX_FILES) before.set(path, text)
    pendingEdits.set(agent, { before })
    return result
  })

  ctx.on('agent/pre-step', async ({ agent, signal }, next) => {
    const decision = await next()
    const edits = pendingEdits.get(agent)
    if (!edits || decision.kind !== 'enter') return decision
    if (!edits.check) await startCheck(agent, edits, signal)
    const diagnostics = edits.check?.diagnostics
    if (!diagnostics || signal.aborted) return decision
    pendingEdits.delete(agent)
    return diagnostics.length > 0
      ? { ...decision, messages: [...decision.messages, await createNotice(agent, diagnostics)] }
      : decision
  })

  // The user may change the files before the next turn, so discard a pending check and rerun it then.
  ctx.on('agent/status', ({ agent, status }) => {
    const edits = pendingEdits.get(agent)
    if (!edits || status !== 'idle') return
    edits.check?.controller.abort()
    edits.check = undefined
  })

  async function startCheck({ session }: Agent, edits: PendingEdits, cancelSignal: AbortSignal): Promise<void> {
    const check: PendingEdits['check'] = (edits.check = { controller: new AbortController() })
    const done = lsp
      .getNewDiagnostics(new Map(edits.before), {
        session,
        signal: AbortSignal.any([check.controller.signal, cancelSignal]),
      })
      .catch(() => [])
      .then((diagnostics) => (check.diagnostics = diagnostics))
    await waitWithTimeout(waitMs, done)
  }

  async function createNotice(agent: Agent, diagnostics: Diagnostic[]): Promise<Message> {
    const redactText = (text: string): string => redactSecrets(ctx, text)
    const list = await formatDiagnostics(
      diagnostics,
      await new SourceReader(ctx, agent).resolvePath('.'),
      MAX_DIAGNOSTICS,
      redactText,
    )
    const summary = `${diagnostics.length} new ${diagnostics.length === 1 ? 'problem' : 'problems'} after the edits`
    return createUserMessage({
      content: [createTextBlock(`The language server reports ${summary}:\n${list}`)],
      source: { kind: 'plugin', plugin: 'tool-lsp', form: 'notice', summary },
    })
  }
}
