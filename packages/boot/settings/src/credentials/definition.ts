import type { Context } from 'cordis'
import type { Redactor } from '../redaction/redactor.ts'

/** In order of precedence. */
export type CredentialSource = 'env' | 'file' | 'user-env' | 'project-env'

export interface CredentialState {
  configured: boolean
  source?: CredentialSource
  /** False while the environment supplies the key, since a stored one would not be used. */
  writable: boolean
}

/** Keys by reference. A reference is the name of an environment variable, such as `DEEPSEEK_API_KEY`. */
export interface Credentials {
  resolve(ref: string): Promise<{ value: string; source: CredentialSource } | undefined>
  describe(ref: string): Promise<CredentialState>
  /** The references that are stored, and the `*_API_KEY` ones of the other sources. */
  list(): Promise<string[]>
  set(ref: string, value: string): Promise<void>
  unset(ref: string): Promise<void>
  /** Contains each key that was resolved or stored, and the secrets that `loadSecrets` and plugins added. */
  readonly redactor: Redactor
  /** Adds the secrets of all sources to `redactor`. It never rejects. */
  loadSecrets(): Promise<void>
  /** Whether `text` contains one of the user's keys, as opposed to a secret of the workspace. */
  containsKey(text: string): boolean
}

declare module 'cordis' {
  interface Context {
    credentials: Credentials
  }
  interface Events {
    /** A key was stored or removed. */
    'credentials/reference-updated'(ref: string): void
  }
}

/** Redacts `text` if the profile has credentials. Call it before truncating, because a short fragment is not matched. */
export const redactSecrets = (ctx: Context, text: string): string =>
  ctx.get('credentials')?.redactor.redact(text) ?? text

export function credentialRef(name: string): string {
  if (/^[A-Za-z_]\w*$/.test(name)) return name
  // Omit `name` from the message: the caller may have passed the key instead of its name.
  throw new TypeError('A key is named like an environment variable, such as DEEPSEEK_API_KEY.')
}
