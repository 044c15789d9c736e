import { hash } from 'node:crypto'

/** A 12-digit hex digest of `text`, for use in a file name. */
export function computeShortHash(text: string): string {
  return hash('sha256', text).slice(0, 12)
}
