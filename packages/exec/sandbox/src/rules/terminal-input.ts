export interface TerminalInput {
  /** The text to check, including what earlier calls typed on the same line. */
  command: string
  /** The unfinished line, which the next call continues. */
  pendingText: string
  /** Why the line that the shell receives may differ from `command`. */
  uncertainty?: string
}

const KEY_TEXTS = new Map([
  ['enter', '\n'],
  ['return', '\n'],
  ['space', ' '],
  ['ctrl-c', '\x03'],
  ['ctrl-d', ''],
])

/** Reconstructs the lines that a terminal receives, so that a command cannot be split across calls. */
export function readTerminalInput(pendingText: string, input: string, keys: string[]): TerminalInput {
  const keyTexts = keys.map((key) => KEY_TEXTS.get(key.toLowerCase().replace('+', '-')) ?? '\x1b')
  const segments = (pendingText + input.replaceAll(/\r\n?/g, '\n') + keyTexts.join('')).split('\x03')
  const command = segments.join('\n')
  const usesEditing = /[^\P{Cc}\n]/u.test(command) || /![^\s=(]|^\^/m.test(command)
  return {
    command,
    pendingText: segments
      .at(-1)!
      .split(/(?<!\\)\n/)
      .at(-1)!,
    uncertainty: usesEditing ? 'it uses line editing, completion or history' : undefined,
  }
}
