import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

/** The HMAC key of placeholder ids. It is stored in `home` so that a resumed session's placeholders stay valid. */
export function loadPlaceholderKey(home: string): string {
  const file = join(home, '.redaction-key')
  const generatedKey = crypto.randomUUID()
  try {
    mkdirSync(home, { recursive: true, mode: 0o700 })
    if (!existsSync(file)) writeFileSync(file, generatedKey, { flag: 'wx', mode: 0o600 })
    return readFileSync(file, 'utf8') || generatedKey
  } catch {
    // With an unwritable `home`, placeholders are valid for this process only. Stale ones are rejected, not written.
    return generatedKey
  }
}
