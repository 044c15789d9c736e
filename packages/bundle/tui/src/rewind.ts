import { toUserBody } from '@dsh/chat'
import {
  describeBranches,
  describeFiles,
  type FileAction,
  type Rewind,
  type RewindPreview,
  type RewindResult,
  type RewindScope,
} from '@dsh/rewind'
import { toSingleLine } from '@dsh/util'
import type { ClientContext } from './client-context.ts'
import { PICKER_HINT, type Option } from './menus.ts'
import { bold, indentLines, wrapText } from './text.ts'

const OVERWRITE = 'overwrite'
const EXCLUDE = 'exclude'
const CANCEL = 'cancel'

/** Prompts for a turn, previews the changes, prompts for the scope and applies the rewind. */
export async function pickRewind(client: ClientContext, rewind: Rewind): Promise<void> {
  const { agent, menus } = client
  if (client.isBusy) throw new Error('The agent is still working. Press Esc to interrupt it first.')
  const points = await rewind.points(agent.id)
  const [branchTitle, ...branchLines] = describeBranches(await rewind.branches(agent.id))
  if (branchTitle) printReport(client, branchTitle, branchLines)
  if (!points.length) throw new Error('There is no message to rewind to yet.')
  const options = points
    .toReversed()
    .map(({ turn, text }) => ({ value: String(turn), label: `${turn}. ${toSingleLine(text, 300)}` }))
  const point = await menus.pick({
    title: 'Rewind to before which message?',
    options,
    typing: 'filters',
    hint: PICKER_HINT,
  })
  if (!point?.value) return

  const turn = Number(point.value)
  const preview = await client.runWithSpinner(() => rewind.preview(agent.id, turn))
  printReport(client, `Before turn ${turn}: ${toSingleLine(preview.point.text, 60)}`, describeFiles(preview))
  const exclude = new Set<string>()
  const pickScope = async (): Promise<string | undefined> => {
    const title = `Select what to restore${exclude.size ? ` (excluded files: ${exclude.size})` : ''}`
    return (await menus.pick({ title, options: listScopeOptions(preview), typing: 'filters', hint: PICKER_HINT }))
      ?.value
  }
  let selection = await pickScope()
  for (; selection === EXCLUDE; selection = await pickScope()) await pickExclusions(client, preview.files, exclude)
  if (!selection || selection === CANCEL) return

  // Only the files that were shown are overwritten, whatever has changed since.
  const overwrite = selection === OVERWRITE ? preview.kept.map(({ path }) => path) : []
  const scope = selection === OVERWRITE ? 'both' : (selection as RewindScope)
  const result = await client.runWithSpinner(() =>
    rewind.apply(agent.id, turn, { scope, overwrite, exclude: [...exclude] }),
  )
  await openRewoundSession(client, result)
  printReport(client, 'Rewound', [...describeFiles(result), 'To undo this, send: /rewind undo'])
}

/** Opens the rewound session, and restores the removed message to the editor. */
export async function openRewoundSession(client: ClientContext, { sessionId, point }: RewindResult): Promise<void> {
  if (sessionId !== client.agent.id) await client.open({ resume: sessionId }, { keepSettings: true })
  if (!point) return
  const { text, files, pictures } = toUserBody(point.message)
  client.composer.restoreText(text)
  if (files.length || pictures.length)
    client.print(wrapText("The message's attachments are not in the editor.", client.width))
}

/** Toggles paths in `exclude` until the user selects "Done". */
async function pickExclusions({ menus }: ClientContext, files: FileAction[], exclude: Set<string>): Promise<void> {
  for (let start: string | undefined; ;) {
    const options = files.map(({ path, command }) => ({
      value: path,
      label: `${exclude.has(path) ? '[ ]' : '[x]'} ${toSingleLine(path, 300)}`,
      description: command,
    }))
    const selection = await menus.pick({
      title: 'Select a file to exclude or include it',
      options: [{ value: '', label: 'Done' }, ...options],
      start,
      typing: 'filters',
      hint: PICKER_HINT,
    })
    start = selection?.value
    if (!start) return
    if (!exclude.delete(start)) exclude.add(start)
  }
}

function listScopeOptions({ turns, files, kept }: RewindPreview): Option[] {
  const conversation = {
    value: 'conversation',
    label: 'The conversation',
    description: `${turns} ${turns === 1 ? 'turn' : 'turns'}`,
  }
  return [
    ...(files.length
      ? [
          { value: 'both', label: 'Both the conversation and the files' },
          conversation,
          { value: 'files', label: 'The files' },
        ]
      : [conversation]),
    ...(kept.length ? [{ value: OVERWRITE, label: 'Everything', description: 'Overwrites the kept files too' }] : []),
    ...(files.length ? [{ value: EXCLUDE, label: 'Exclude files…' }] : []),
    { value: CANCEL, label: 'Nothing' },
  ]
}

function printReport(client: ClientContext, title: string, lines: string[]): void {
  client.print([...wrapText(title, client.width, bold), ...indentLines(wrapText(lines.join('\n'), client.width - 2))])
}
