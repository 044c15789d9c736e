import { isUtf8 } from 'node:buffer'
import { FsError } from './error.ts'
import { measureCommonAffixes } from './spans.ts'

const BOM = '\uFEFF'

/** `content` with the byte order mark and the line endings of the file that it replaces, which `read` does not display. */
export function applyFileFormat(content: string, oldBytes: Buffer, path: string): string {
  if (!isUtf8(oldBytes)) {
    throw createEncodingError(path, 'write would destroy its undecodable bytes. Use edit to change ASCII text')
  }
  const oldText = oldBytes.toString()
  const text = oldText.startsWith(BOM) && !content.startsWith(BOM) ? BOM + content : content
  if (oldText.includes('\r\n')) return applyLineEndings(text, oldText)
  if (oldText.includes('\n') || !oldText.includes('\r')) return text
  // `read` displays a file with CR line endings as one line, without its final CR.
  const crText = text.replaceAll(/(?<!\r)\n/g, '\r')
  return oldText.endsWith('\r') && /[^\r\n]$/.test(crText) ? `${crText}\r` : crText
}

/**
 * Gives each LF of `text` the ending of the corresponding line of `oldText`. An explicit CRLF is retained.
 * A line corresponds by position in the common prefix and suffix, otherwise by content, otherwise by succession.
 */
function applyLineEndings(text: string, oldText: string): string {
  const oldEndings = oldText.match(/\r?\n/g)!
  const [oldLines, lines] = [oldText.split(/\r?\n/), text.split('\n')]
  const { prefixLength, suffixLength } = measureCommonAffixes(oldLines, lines)
  const indicesByLine = Map.groupBy(oldLines.keys(), (index) => oldLines[index]!)
  let oldIndex = -1
  const appendEnding = (line: string, index: number): string => {
    if (index === lines.length - 1) return line
    if (index >= lines.length - suffixLength) oldIndex = index + oldLines.length - lines.length
    else if (index < prefixLength || oldLines[oldIndex + 1] === line) oldIndex++
    // A duplicate line, such as a blank one, does not identify a position.
    else oldIndex = indicesByLine.get(line)?.length === 1 ? indicesByLine.get(line)![0]! : oldIndex + 1
    return line + (line.endsWith('\r') ? '\n' : (oldEndings[oldIndex] ?? oldEndings.at(-1)))
  }
  return lines.map(appendEnding).join('')
}

/**
 * Throws unless an edit of a file that is not UTF-8 changes only ASCII characters.
 * `file`, `oldText` and `newText` have one character for each byte, and `oldText` occurs at each of `matchOffsets`.
 */
export function assertAsciiEdit(
  file: string,
  { oldText, newText, matchOffsets }: { oldText: string; newText: string; matchOffsets: Iterable<number> },
  path: string,
): void {
  const getNonAscii = (text: string): string => text.replaceAll(/\p{ASCII}+/gu, '')
  if (getNonAscii(oldText) !== getNonAscii(newText)) {
    throw createEncodingError(path, 'changing non-ASCII text would mix encodings. Use only ASCII in new_string')
  }
  const { prefixLength } = measureCommonAffixes(oldText, newText)
  for (const offset of matchOffsets) {
    if (!isPossibleTrailByte(file, offset + prefixLength)) continue
    throw createEncodingError(
      path,
      'the change starts at a byte that may be part of a multibyte character. Change text that does not directly follow \uFFFD',
    )
  }
}

/** Shift-JIS, GBK and Big5 use 0x40 to 0x7E as a character's second byte, and GB18030 uses digits as the second and fourth. */
function isPossibleTrailByte(file: string, offset: number): boolean {
  if (!/[\x81-\xfe]/.test(file.charAt(offset - 1))) return false
  const surroundingBytes = file.slice(Math.max(0, offset - 3), offset + 3)
  return /[@-~]/.test(file.charAt(offset)) || /[\x81-\xfe]\d[\x81-\xfe]\d/.test(surroundingBytes)
}

function createEncodingError(path: string, cause: string): FsError {
  return new FsError('FS_NOT_UTF8', `${path} is not valid UTF-8, and ${cause}, or convert the file with iconv first.`)
}
