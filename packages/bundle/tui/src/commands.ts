import { SETTINGS, type Setting } from '@dsh/chat'
import type { CommandInfo } from '@dsh/interaction'
import type { RewindResult } from '@dsh/rewind'
import type {} from '@dsh/session-query'
import type { ClientContext } from './client-context.ts'
import { KEYS } from './keys.ts'
import { PICKER_HINT } from './menus.ts'
import { renderEcho } from './notices.ts'
import { openRewoundSession, pickRewind } from './rewind.ts'
import { bold, sanitizeText, indentLines, joinFields, wrapText } from './text.ts'

const HELP_COLUMN = 24
const LISTED_SESSIONS = 200

interface LocalCommand extends CommandInfo {
  run(client: ClientContext, input: string): void | Promise<void>
}

/** These act on the client, not on a session, so they are not in `ctx.commands` and are not logged. */
const LOCAL_COMMANDS: LocalCommand[] = [
  { name: 'help', description: 'List the commands and keys', run: printHelp },
  { name: 'new', description: 'Start a new session', run: (client) => client.open({}) },
  { name: 'quit', description: 'Exit dsh', run: (client) => client.quit() },
  { name: 'resume', description: 'Resume another session', input: { hint: '[search text]' }, run: resumeSession },
]

export function listCommands({ ctx, agent }: ClientContext): CommandInfo[] {
  const shared = ctx.commands
    .list(agent)
    .filter(({ name }) => !LOCAL_COMMANDS.some((localCommand) => localCommand.name === name))
  return [...shared, ...LOCAL_COMMANDS].sort((a, b) => (a.name < b.name ? -1 : 1))
}

/** Whether `line` is a slash command. Other lines, such as one that starts with a path, are messages. */
export function isCommand(client: ClientContext, line: string): boolean {
  return /^\/[a-z][\w-]*$/.test(line) || listCommands(client).some(({ name }) => name === parseCommandLine(line).name)
}

export async function runCommand(client: ClientContext, line: string): Promise<void> {
  const { name, input } = parseCommandLine(line)
  const localCommand = LOCAL_COMMANDS.find((command) => command.name === name)
  if (localCommand) return localCommand.run(client, input)
  if (!client.ctx.commands.find(client.agent, name)) throw new Error(`There is no command /${name}. /help lists them.`)
  const rewind = name === 'rewind' && !input && client.ctx.get('rewind')
  if (rewind) return pickRewind(client, rewind)
  const setting = SETTINGS.get(name)
  return setting && !input ? pickSetting(client, name, setting) : executeCommand(client, line)
}

async function executeCommand(client: ClientContext, line: string): Promise<void> {
  client.print(renderEcho(line, client.width))
  const { ctx, agent } = client
  let rewound: RewindResult | undefined
  // This event precedes the command's `command/done`, so the session is switched only after the command returns.
  const stopListening = ctx.on('rewind/applied', (id, result) => {
    if (id === agent.id) rewound = result
  })
  await client.runWithSpinner(() => client.chat.runCommand(line)).finally(stopListening)
  if (rewound) await openRewoundSession(client, rewound)
}

function parseCommandLine(line: string): { name: string; input: string } {
  const [, name = '', input = ''] = /^\/(\S+)\s*(.*)$/s.exec(line) ?? []
  return { name, input }
}

async function pickSetting(client: ClientContext, name: string, setting: Setting): Promise<void> {
  const settings = client.chat.settings
  const options = await setting.listOptions(client.ctx, settings)
  const selection = await client.menus.pick({
    title: setting.description,
    options: options.map((option) => ({ ...option, label: option.value })),
    start: setting.formatValue(settings),
    typing: 'filters',
    hint: PICKER_HINT,
  })
  if (selection?.value) await executeCommand(client, `/${name} ${selection.value}`)
}

/** Lists the sessions of the current directory or, with `searchText`, the matching sessions of all directories. */
async function resumeSession(client: ClientContext, searchText: string): Promise<void> {
  const { ctx, agent } = client
  const query = ctx.get('sessionQuery')
  if (!query) throw new Error('This profile cannot list sessions: its session-query row is off.')
  const { cwd } = ctx.launch
  const limit = LISTED_SESSIONS
  const sessions = await client.runWithSpinner(() =>
    searchText ? query.search(searchText, { limit }) : query.list({ cwd, limit }),
  )
  const options = sessions
    .filter(({ id }) => id !== agent.id)
    .map(({ id, title, updatedAt, turns, cwd: directory }) => ({
      value: id,
      label: title || id,
      description: joinFields(
        formatAge(updatedAt),
        `${turns} ${turns === 1 ? 'turn' : 'turns'}`,
        directory !== cwd && (directory ?? ''),
      ),
    }))
  if (!options.length)
    throw new Error(searchText ? `No other session contains "${searchText}".` : 'This directory has no other session.')
  const selection = await client.menus.pick({
    title: 'Resume a session',
    options,
    typing: 'filters',
    hint: PICKER_HINT,
  })
  if (selection?.value) await client.open({ resume: selection.value })
}

function formatAge(time: number): string {
  const minutes = Math.max(0, Math.floor((Date.now() - time) / 60_000))
  if (minutes < 60) return `${minutes} min ago`
  return minutes < 48 * 60 ? `${Math.floor(minutes / 60)} h ago` : `${Math.floor(minutes / 1440)} days ago`
}

function printHelp(client: ClientContext): void {
  const { width } = client
  const renderRow = ([left = '', right = '']: string[]): string[] => {
    const lines = wrapText(right, width - HELP_COLUMN - 2).map((line) => ' '.repeat(HELP_COLUMN) + line)
    if (left.length >= HELP_COLUMN) return [...wrapText(left, width - 2), ...lines]
    return lines.with(0, sanitizeText(left) + lines[0]!.slice(left.length))
  }
  const commands = listCommands(client).map(({ name, input, description }) => [
    `/${name} ${input?.hint ?? ''}`,
    description,
  ])
  client.print([
    bold('Commands'),
    ...indentLines(commands.flatMap(renderRow)),
    '',
    bold('Keys'),
    ...indentLines(KEYS.flatMap(renderRow)),
  ])
}
