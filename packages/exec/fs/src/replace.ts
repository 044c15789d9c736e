import { isUtf8 } from 'node:buffer'
import { assertAsciiEdit } from './encoding.ts'
import { FsError } from './error.ts'
import { countNewlines } from './spans.ts'

export interface TextEdit {
  oldString: string
  newString: string
  replaceAll?: boolean
}

const LINE_BREAK = /\r?\n/g
const MAX_LISTED_LINES = 10
const MAX_COUNTED_MATCHES = 1000
/** A concatenated string retains all its substrings, so the result is converted to bytes in parts of this length. */
const PART_LENGTH = 64 * 1024

// Strings in this module are Latin-1, one character per byte, so invalid UTF-8 is preserved.
const toByteString = (text: string): string => Buffer.from(text).toString('latin1')
const normalizeLineEndings = (text: string): string => text.replaceAll('\r\n', '\n')

/** Applies `edit` to `bytes`. A line break matches LF or CRLF, and new lines use the file's line ending. */
export function replaceText(bytes: Buffer, edit: TextEdit, path: string): Buffer {
  if (!edit.oldString) throw new FsError('FS_INVALID_EDIT', 'old_string is empty. To create a file, use write.')
  if (edit.oldString === edit.newString) {
    throw new FsError('FS_INVALID_EDIT', 'old_string and new_string are the same, so nothing would change.')
  }
  const file = bytes.toString('latin1')
  const [oldText, replacement] = [toByteString(edit.oldString), toByteString(edit.newString)]
  // Explicit carriage returns are literal, unless `oldString` has them and does not match the file.
  const isExactMatch = oldText.includes('\r') && file.includes(oldText)
  const isLiteral = isExactMatch || (replacement.includes('\r\n') && !oldText.includes('\r'))
  const [text, searchText] = isExactMatch
    ? [file, oldText]
    : [normalizeLineEndings(file), normalizeLineEndings(oldText)]

  const firstOffset = text.indexOf(searchText)
  if (firstOffset < 0)
    throw new FsError('FS_EDIT_NOT_FOUND', `old_string is not in ${path}. ${getMismatchHint(text, searchText, edit)}`)
  if (!edit.replaceAll && text.includes(searchText, firstOffset + 1))
    throw createAmbiguousEditError(text, searchText, path)
  if (!isUtf8(bytes))
    assertAsciiEdit(
      text,
      { oldText: searchText, newText: replacement, matchOffsets: findMatchOffsets(text, searchText) },
      path,
    )

  const getLineEnding = createEndingFinder(file)
  const toFileOffset = isExactMatch ? (offset: number): number => offset : createOffsetMapper(file)
  const isVerbatim = isLiteral || !replacement.includes('\n')
  const parts: Buffer[] = []
  let part = ''
  let copiedLength = 0
  for (const matchOffset of findMatchOffsets(text, searchText)) {
    const [start, end] = [toFileOffset(matchOffset), toFileOffset(matchOffset + searchText.length)]
    if (part.length + start - copiedLength < PART_LENGTH) part += file.slice(copiedLength, start)
    else {
      parts.push(Buffer.from(part, 'latin1'), bytes.subarray(copiedLength, start))
      part = ''
    }
    part += isVerbatim ? replacement : copyLineEndings(file.slice(start, end), replacement, getLineEnding(start))
    copiedLength = end
  }
  return Buffer.concat([...parts, Buffer.from(part, 'latin1'), bytes.subarray(copiedLength)])
}

/** Yields the offset of each match. With a `step` of 1, matches may overlap. */
function* findMatchOffsets(text: string, searchText: string, step = searchText.length): Generator<number> {
  for (
    let matchOffset = text.indexOf(searchText);
    matchOffset >= 0;
    matchOffset = text.indexOf(searchText, matchOffset + step)
  )
    yield matchOffset
}

/** Returns a function that maps ascending offsets in the LF-normalized text to offsets in `file`. */
function createOffsetMapper(file: string): (offset: number) => number {
  let removedCount = 0
  let next = file.indexOf('\r\n')
  return (offset) => {
    for (; next >= 0 && next < offset + removedCount; next = file.indexOf('\r\n', next + 2)) removedCount++
    return offset + removedCount
  }
}

/** Returns a function from ascending offsets to line endings. An unterminated last line uses the previous ending. */
function createEndingFinder(file: string): (offset: number) => string {
  const last = file.lastIndexOf('\n')
  let next = -1
  return (offset) => {
    if (next < offset) next = offset > last ? last : file.indexOf('\n', offset)
    return file[next - 1] === '\r' ? '\r\n' : '\n'
  }
}

/** Gives each new line the ending of the line that it replaces. The common suffix is aligned from the end. */
function copyLineEndings(matched: string, replacement: string, defaultEnding: string): string {
  const endings = matched.match(LINE_BREAK) ?? []
  const [before, after] = [matched.split(LINE_BREAK), replacement.split(LINE_BREAK)]
  let suffixLength = 0
  while (suffixLength < after.length && after.at(-1 - suffixLength) === before.at(-1 - suffixLength)) suffixLength++
  let line = -1
  return replacement.replaceAll(LINE_BREAK, () => {
    line++
    return endings[line < after.length - suffixLength ? line : line + before.length - after.length] ?? defaultEnding
  })
}

function getLineNumber(text: string, offset: number): number {
  return 1 + countNewlines(text.slice(0, offset))
}

function createAmbiguousEditError(text: string, searchText: string, path: string): FsError {
  const lines = new Set<number>()
  let count = 0
  for (const start of findMatchOffsets(text, searchText, 1)) {
    if (++count <= MAX_LISTED_LINES) lines.add(getLineNumber(text, start))
    if (count > MAX_COUNTED_MATCHES) break
  }
  const countText = count > MAX_COUNTED_MATCHES ? `over ${MAX_COUNTED_MATCHES}` : count
  const ellipsis = count > MAX_LISTED_LINES ? ', …' : ''
  return new FsError(
    'FS_AMBIGUOUS_EDIT',
    `old_string occurs ${countText} times in ${path} (lines ${[...lines].join(', ')}${ellipsis}). Add text around it to make it unique, or set replace_all.`,
  )
}

function getMismatchHint(text: string, searchText: string, { oldString }: TextEdit): string {
  if (oldString.includes('\uFFFD')) return 'Its \uFFFD stands for bytes that are not UTF-8: match the text beside them.'
  if (/^ *\d+\t/.test(searchText)) return 'Leave out the line numbers that read adds.'
  const stripWhitespace = (lines: string): string => lines.replaceAll(/[ \t]+/g, '')
  const [strippedText, strippedSearchText] = [stripWhitespace(text), stripWhitespace(searchText)]
  const approximateOffset = strippedSearchText.trim() ? strippedText.indexOf(strippedSearchText) : -1
  if (approximateOffset >= 0)
    return `Line ${getLineNumber(strippedText, approximateOffset)} starts a match but for spaces or tabs: copy those exactly.`
  return 'Read that part again and copy the text exactly.'
}
