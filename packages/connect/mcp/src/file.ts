import { readText } from '@dsh/boot'
import { replaceFile, withLock } from '@dsh/files'
import { isRecord } from '@dsh/util'
// The package's main file cannot be bundled.
import { applyEdits, modify, parse, printParseErrorCode, visit } from 'jsonc-parser/lib/esm/main.js'
import { parseEntries } from './entry.ts'
import { McpError, type ServerConfig } from './index.ts'

const SYNTAX = { allowTrailingComma: true, allowEmptyContent: true }
const MAX_DEPTH = 32
/** VS Code uses `servers`. */
const KEYS = ['mcpServers', 'servers']

/** Returns the unvalidated servers of an `mcpServers` file, or `undefined` if `file` does not exist. */
export function readServers(file: string): Record<string, unknown> | undefined {
  const text = readText(file)
  return text === undefined ? undefined : parseDocument(file, text).servers
}

export async function addServer(file: string, name: string, config: ServerConfig): Promise<void> {
  const { errorMessage } = parseEntries({ [name]: config }, '')[0]!
  if (errorMessage) throw new McpError('MCP_CONFIG', `The server cannot be added: ${errorMessage}.`)
  await editServerEntry(file, name, config)
}

export const removeServer = (file: string, name: string): Promise<void> => editServerEntry(file, name, undefined)

/** Preserves comments and other keys. Throws instead of overwriting a file that fails to parse. */
function editServerEntry(file: string, name: string, config: ServerConfig | undefined): Promise<void> {
  return withLock(file, () => {
    const text = readText(file) ?? ''
    const { key, servers } = parseDocument(file, text)
    const isListed = Object.hasOwn(servers, name)
    if (config && isListed) throw new McpError('MCP_CONFIG', `${file} already has "${name}". Remove it first.`)
    if (!config && !isListed)
      throw new McpError(
        'MCP_UNKNOWN',
        `${file} has no "${name}". It has: ${Object.keys(servers).join(', ') || 'none'}.`,
      )
    const edits = modify(text, [key, name], config, { formattingOptions: { insertSpaces: true, tabSize: 2 } })
    const edited = applyEdits(text, edits)
    parseDocument(file, edited)
    replaceFile(file, edited.endsWith('\n') ? edited : `${edited}\n`)
  })
}

function parseDocument(file: string, text: string): { key: string; servers: Record<string, unknown> } {
  checkSyntax(file, text)
  const root: unknown = parse(text, [], SYNTAX) ?? {}
  if (isRecord(root)) {
    const [key, conflictingKey] = KEYS.filter((candidate) => candidate in root)
    if (conflictingKey)
      throw new McpError('MCP_CONFIG', `${file}: the file contains both "${key}" and "${conflictingKey}". Keep one.`)
    if (key && isRecord(root[key])) return { key, servers: root[key] }
    if (!Object.keys(root).length) return { key: KEYS[0]!, servers: {} }
  }
  throw new McpError('MCP_CONFIG', `${file}: the file must have the form {"mcpServers": {"name": {…}}}.`)
}

/** Reports the position of a syntax error but not the text, which may be a secret. */
function checkSyntax(file: string, text: string): void {
  const keyStack: Set<string>[] = []
  const throwSyntaxError = (line: number, errorMessage: string): never => {
    throw new McpError('MCP_CONFIG', `${file}:${line + 1}: ${errorMessage}.`)
  }
  const enterContainer = (_offset: number, _length: number, line: number): void => {
    if (keyStack.push(new Set()) > MAX_DEPTH) throwSyntaxError(line, `the nesting depth exceeds ${MAX_DEPTH}`)
  }
  const exitContainer = (): void => void keyStack.pop()
  visit(
    text,
    {
      onObjectBegin: enterContainer,
      onArrayBegin: enterContainer,
      onObjectEnd: exitContainer,
      onArrayEnd: exitContainer,
      onObjectProperty(key, _offset, _length, line) {
        if (keyStack.at(-1)!.has(key)) throwSyntaxError(line, `duplicate key "${key}"`)
        keyStack.at(-1)!.add(key)
      },
      onError(code, offset, _length, line, column) {
        const description = printParseErrorCode(code).replaceAll(/\B[A-Z]/g, ' $&')
        const cause = /['‘’“”]/.test(text[offset] ?? '') ? 'use straight double quotes' : description.toLowerCase()
        throwSyntaxError(line, `invalid JSON at column ${column + 1}: ${cause}`)
      },
    },
    SYNTAX,
  )
}
