import { extname } from 'node:path'

export interface ServerSpec {
  id: string
  /** The first that is installed and starts is used. */
  commands: string[][]
  extensions: string[]
  languageId?: string
  env?: Record<string, string>
  initializationOptions?: unknown
}

/** A user setting that adds a server or overrides fields of a built-in one. */
export type ServerSetting = Partial<Omit<ServerSpec, 'id' | 'commands'>> & { command?: string[]; enabled?: boolean }

const defineServer = (id: string, extensions: string, ...commands: string[]): ServerSpec => ({
  id,
  extensions: extensions.split(' '),
  commands: commands.map((command) => command.split(' ')),
})

const BUILTIN_SERVERS = [
  defineServer(
    'typescript',
    '.ts .tsx .mts .cts .js .jsx .mjs .cjs',
    'typescript-language-server --stdio',
    'tsgo --lsp --stdio',
    'tsc --lsp --stdio',
  ),
  defineServer('python', '.py .pyi', 'basedpyright-langserver --stdio', 'pyright-langserver --stdio', 'pylsp'),
  defineServer('go', '.go', 'gopls'),
  defineServer('rust', '.rs', 'rust-analyzer'),
  defineServer('c', '.c .h .cc .cpp .cxx .hh .hpp', 'clangd --background-index=false'),
]

/** LSP language ids by extension, where they differ from the server id. */
const LANGUAGES: Record<string, string> = {
  '.tsx': 'typescriptreact',
  '.jsx': 'javascriptreact',
  ...Object.fromEntries(['.js', '.mjs', '.cjs'].map((extension) => [extension, 'javascript'])),
  ...Object.fromEntries(['.cc', '.cpp', '.cxx', '.hh', '.hpp'].map((extension) => [extension, 'cpp'])),
}

/** User servers precede built-in ones, so they take precedence for an extension. Throws if a setting is incomplete. */
export function resolveServers(settings: Record<string, ServerSetting>): ServerSpec[] {
  const userServers = Object.entries(settings).flatMap(([id, { enabled = true, ...setting }]) => {
    if (!enabled) return []
    const base = BUILTIN_SERVERS.find((server) => server.id === id)
    const { command, extensions = base?.extensions, ...rest } = setting
    const commands = command ? [command] : base?.commands
    if (!commands || !extensions) throw new Error(`servers.${id} needs a command and extensions`)
    return { id, commands, extensions: extensions.map((extension) => extension.toLowerCase()), ...rest }
  })
  return [...userServers, ...BUILTIN_SERVERS.filter(({ id }) => !(id in settings))]
}

export function findServer(servers: readonly ServerSpec[], path: string): ServerSpec | undefined {
  return servers.find(({ extensions }) => extensions.includes(extname(path).toLowerCase()))
}

export const getLanguageId = ({ id, languageId }: ServerSpec, path: string): string =>
  languageId ?? LANGUAGES[extname(path).toLowerCase()] ?? id
