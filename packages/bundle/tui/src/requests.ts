import { createCard, handleRequests, type ApprovalPrompt } from '@dsh/chat'
import type { Answer, Question } from '@dsh/interaction'
import type { ApprovalAnswer, ApprovalOutcome } from '@dsh/tools'
import { CodedError, toSingleLine } from '@dsh/util'
import { describeCall } from './cards.ts'
import type { ClientContext } from './client-context.ts'
import { bold, prefixWithMark, wrapText, yellow } from './text.ts'

const DONE = 'done'
const ALWAYS = 'always'
const EDIT = 'edit'
/** A menu taller than the screen is clipped at the top, so a longer title is printed to the scrollback. */
const TITLE_LINES = 3

/** Handles the requests of every agent in this process, including subagents, since this is the only UI. */
export function registerRequestHandlers(client: ClientContext): void {
  handleRequests(client.ctx, {
    requestApproval: (prompt) => requestApproval(client, prompt),
    async requestAnswers({ questions, signal }) {
      const answers: Answer[] = []
      for (const question of questions) answers.push(await askQuestion(client, question, signal))
      return answers
    },
  })
}

async function requestApproval(client: ClientContext, request: ApprovalPrompt): Promise<ApprovalAnswer> {
  const { isSubagent, toolName, reason, offerSession, rules = [], signal } = request
  const owner = isSubagent ? "a subagent's" : 'this'
  const isShort = !request.program && fitsTitle(client, reason)
  const selection = await client.menus.pick({
    title: `Allow ${owner} ${toolName} call? ${isShort ? reason : 'The details start at the "?" above.'}`,
    options: [
      { value: 'allowed-once', label: 'Allow once' },
      ...(offerSession ? [{ value: 'allowed-session', label: 'Allow for this session' }] : []),
      ...(rules.length
        ? [
            { value: ALWAYS, label: 'Always allow in this project' },
            { value: EDIT, label: 'Always allow, with an edited rule' },
          ]
        : []),
      { value: 'rejected', label: 'Reject' },
    ],
    typing: 'answers',
    hint: '↑↓ and Enter choose. Send a message to reject with a reason. Esc stops the turn.',
    isUnsolicited: true,
    onShow: () =>
      printRequest(client, [
        ...renderCall(client, request),
        ...(isShort ? [] : renderReason(client, request)),
        ...renderRules(client, request),
      ]),
    signal,
  })
  if (selection?.typed) await client.chat.prompt({ text: selection.typed, mode: 'steer' })
  if (selection?.value === ALWAYS) return { alwaysAllow: rules }
  if (selection?.value === EDIT) return editRules(client, rules, signal)
  return selection ? ((selection.value ?? 'rejected') as ApprovalOutcome) : 'cancelled'
}

async function editRules(client: ClientContext, rules: string[], signal?: AbortSignal): Promise<ApprovalAnswer> {
  const alwaysAllow: string[] = []
  for (const rule of rules) {
    const selection = await client.menus.pick({
      title: toSingleLine(`Type the rule that replaces ${rule}`, client.width),
      options: [{ value: DONE, label: 'Keep this rule' }],
      typing: 'answers',
      hint: 'Enter confirms. Esc stops the turn.',
      signal,
    })
    if (!selection) return 'cancelled'
    alwaysAllow.push(selection.typed ?? rule)
  }
  return { alwaysAllow }
}

function renderRules({ width }: ClientContext, { rules, ruleError }: ApprovalPrompt): string[] {
  const lines = [ruleError, rules && `"This session" and "always" allow: ${rules.join(', ')}`]
  return lines.flatMap((line) => (line ? wrapText(line, width - 2) : []))
}

const fitsTitle = ({ width }: ClientContext, text: string): boolean => wrapText(text, width).length <= TITLE_LINES

/** Prints `lines` to the scrollback, where text of any length stays readable. */
const printRequest = (client: ClientContext, lines: string[]): void => client.print(prefixWithMark(yellow('?'), lines))

/** Each line of `program` is prefixed with a bar, so that it cannot imitate dsh's output. */
function renderReason({ width }: ClientContext, { reason, program }: ApprovalPrompt): string[] {
  const code = program ? wrapText(program, width - 4).map((line) => `${yellow('│')} ${line}`) : []
  return [...wrapText(reason.trimEnd(), width - 2, bold), ...code]
}

function renderCall({ ctx, width }: ClientContext, request: ApprovalPrompt): string[] {
  const { agent, toolName, args } = request
  if (args === undefined) return []
  const card = createCard(ctx.tools.get(toolName, agent), toolName, args)
  // A card truncates its text, so very long `args` are printed raw.
  return args.length > 100_000 ? wrapText(args, width - 2) : describeCall(card, args, width - 2)
}

async function askQuestion(client: ClientContext, request: Question, signal: AbortSignal | undefined): Promise<Answer> {
  const { id, header, question, options = [], multiSelect } = request
  const title = header ? `${header}: ${question}` : question
  const isShort = fitsTitle(client, title)
  const selectedLabels = new Set<string>()
  const formatCheckbox = (label: string): string => (multiSelect ? `[${selectedLabels.has(label) ? 'x' : ' '}] ` : '')
  for (let start: string | undefined; ;) {
    const rows = options.map(({ label, description }, index) => ({
      value: String(index),
      label: formatCheckbox(label) + label,
      description,
    }))
    const selection = await client.menus.pick({
      title: isShort ? title : toSingleLine(title, client.width),
      options: multiSelect && rows.length ? [...rows, { value: DONE, label: 'Done' }] : rows,
      start,
      typing: 'answers',
      hint: `${rows.length ? '↑↓ and Enter choose, or type' : 'Type'} your answer. Esc stops the turn.`,
      isUnsolicited: start === undefined,
      onShow: isShort || start ? undefined : () => printRequest(client, wrapText(title, client.width - 2)),
      signal,
    })
    if (!selection) throw new CodedError('ASK_ABORTED', 'The question was cancelled before it was answered.')
    if (selection.value === undefined || selection.value === DONE)
      return { id, selected: [...selectedLabels], custom: selection.typed }
    const { label } = options[Number(selection.value)]!
    if (!multiSelect) return { id, selected: [label] }
    if (!selectedLabels.delete(label)) selectedLabels.add(label)
    start = selection.value
  }
}
