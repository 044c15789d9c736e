import { CodedError, takeHead, toSingleLine, takeTail } from '@dsh/util'

// SQLite tokenizes at spaces and punctuation, so a Chinese sentence or `parseFlags` would be one token.

const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー]/gu
/** Indexed as a separate token, so that a phrase does not match across it. */
const CLAUSE_END = /(?<=\p{L})[。，、；：！？]+(?=\p{L})/gu
const CAMEL_CASE_BOUNDARY = /(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g
const NOT_ASCII = /[\u0080-\uFFFF]/
const MAX_QUERY_LENGTH = 500
/** A shorter prefix matches too many tokens to be fast or useful. */
const MIN_PREFIX_LENGTH = 3

/** Makes each character of an unspaced script a token, so that a word of any length matches as a phrase. */
const separateCharacters = (text: string): string =>
  NOT_ASCII.test(text) ? text.replaceAll(CLAUSE_END, ' \uE000 ').normalize('NFKC').replaceAll(UNSPACED, ' $& ') : text

/** Returns the text to index. Camel-case identifiers are included both unsplit and split. */
export function toIndexText(text: string): string {
  const unsplit = separateCharacters(text)
  const split = unsplit.replaceAll(CAMEL_CASE_BOUNDARY, ' ')
  return split === unsplit ? unsplit : `${unsplit}\n${split}`
}

export interface Query {
  terms: string[]
  /** For FTS5. Every term is quoted, so nothing that a user types is syntax. */
  match: string
}

/** Returns `undefined` if `text` contains no letter or digit. */
export function parseQuery(text: string): Query | undefined {
  if (text.length > MAX_QUERY_LENGTH)
    throw new CodedError('QUERY_TOO_LONG', `A search takes at most ${MAX_QUERY_LENGTH} characters.`)
  const parts = [...text.matchAll(/["“]([^"“”]+)["”]|[^\s"“”]+/g)]
    .map(([all, quoted]) => ({ term: quoted ?? all, isExact: quoted !== undefined }))
    .filter(({ term }) => /[\p{L}\p{N}]/u.test(term))
  const phrases = parts.map(({ term, isExact }) => {
    const unsplit = separateCharacters(term).replaceAll(/["\0]/g, ' ')
    const end = !isExact && (/[\p{L}\p{N}]*$/u.exec(unsplit)?.[0].length ?? 0) >= MIN_PREFIX_LENGTH ? '*' : ''
    return `(${[...new Set([unsplit, unsplit.replaceAll(CAMEL_CASE_BOUNDARY, ' ')])].map((form) => `"${form}"${end}`).join(' OR ')})`
  })
  return parts.length ? { terms: parts.map(({ term }) => term), match: phrases.join(' AND ') } : undefined
}

/** Returns one line around the first occurrence of a term. */
export function createSnippet(text: string, { terms }: Query): string {
  const words = terms.flatMap((term) => [term, ...(term.match(/[\p{L}\p{N}]+/gu) ?? [])])
  const lower = text.toLowerCase()
  const matchIndex = words.map((word) => lower.indexOf(word.toLowerCase())).find((index) => index >= 0) ?? 0
  const before = takeTail(text.slice(0, matchIndex), 40)
  return toSingleLine(`${before.length < matchIndex ? '…' : ''}${before}${takeHead(text.slice(matchIndex), 400)}`, 160)
}
