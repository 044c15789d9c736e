import { rethrowAsUsageError, EXIT } from '@dsh/boot'
import type { Command, Invocation } from './command.ts'

export const COMMANDS = new Map<string, { summary: string; load(): Promise<Command> }>([
  ['auth', { summary: 'Store and list API keys', load: () => import('./auth.ts') }],
  ['doctor', { summary: 'Check that this machine is ready', load: () => import('./doctor.ts') }],
  ['mcp', { summary: 'Add, list and remove MCP servers', load: () => import('./mcp.ts') }],
  ['models', { summary: 'List the models that your keys can reach', load: () => import('./models.ts') }],
  ['plugin', { summary: 'Add, remove, update, list and write bundles', load: () => import('./plugin/index.ts') }],
  ['sessions', { summary: 'List, search, show, export and delete sessions', load: () => import('./sessions.ts') }],
  ['storage', { summary: 'List and move the data that plugins store', load: () => import('./storage.ts') }],
  ['trust', { summary: "Show, grant and revoke trust in a project's settings", load: () => import('./trust.ts') }],
  ['typert', { summary: "Generate a package's remote API from its types", load: () => import('./typert.ts') }],
])

export async function runCommand(name: string, invocation: Invocation): Promise<number> {
  const command = await COMMANDS.get(name)!.load()
  const { args } = invocation.launch
  const options = args.includes('--') ? args.slice(0, args.indexOf('--')) : args
  if (options.includes('--help') || options.includes('-h')) {
    process.stdout.write(command.help)
    return EXIT.completed
  }
  try {
    return (await command.executeCommand(invocation)) ?? EXIT.completed
  } catch (cause) {
    return rethrowAsUsageError(cause)
  }
}
