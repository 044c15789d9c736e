// The argument names that models learn from other agents' file tools. Each has exactly the meaning of its parameter.
import type { ArgumentAlias } from '@dsh/tools'

type Aliases = Record<string, ArgumentAlias>

const FILE_ALIASES: Aliases = {
  path: 'file_path',
  file: 'file_path',
  filename: 'file_path',
  absolute_path: 'file_path',
}

export const READ_ALIASES: Aliases = {
  ...FILE_ALIASES,
  start_line: 'offset',
  end_line: {
    name: 'limit',
    convert(endLine, { offset, start_line, startLine }) {
      const lineCount = Number(endLine) - (Number(offset ?? start_line ?? startLine ?? 1) || 1) + 1
      return lineCount > 0 ? lineCount : undefined
    },
  },
}

export const WRITE_ALIASES: Aliases = { ...FILE_ALIASES, contents: 'content', file_text: 'content', text: 'content' }

export const EDIT_ALIASES: Aliases = {
  ...FILE_ALIASES,
  old_str: 'old_string',
  old_text: 'old_string',
  new_str: 'new_string',
  new_text: 'new_string',
}

const SEARCH_ALIASES: Aliases = { dir_path: 'path', directory: 'path', head_limit: 'limit', max_results: 'limit' }

export const GLOB_ALIASES: Aliases = { ...SEARCH_ALIASES, glob: 'pattern', glob_pattern: 'pattern' }

/** Line numbers are always displayed, so `true` changes nothing: it maps to the pattern that the call already has. */
const LINE_NUMBER_ALIAS: ArgumentAlias = {
  name: 'pattern',
  convert: (value, { pattern }) => (String(value) === 'true' ? pattern : undefined),
}

function createModeAlias(outputMode: string): ArgumentAlias {
  return { name: 'output_mode', convert: (value) => ({ true: outputMode, false: 'content' })[String(value)] }
}

export const GREP_ALIASES: Aliases = {
  ...SEARCH_ALIASES,
  query: 'pattern',
  regex: 'pattern',
  file_path: 'path',
  include: 'glob',
  '-i': 'ignore_case',
  case_insensitive: 'ignore_case',
  case_sensitive: { name: 'ignore_case', convert: (value) => (typeof value === 'boolean' ? !value : undefined) },
  '-F': 'literal',
  fixed_strings: 'literal',
  '-A': 'after',
  '-B': 'before',
  '-C': 'context',
  context_lines: 'context',
  '-n': LINE_NUMBER_ALIAS,
  '-l': createModeAlias('files_with_matches'),
  files_only: createModeAlias('files_with_matches'),
  files_with_matches: createModeAlias('files_with_matches'),
  '-c': createModeAlias('count'),
}
