import { statSync } from 'node:fs'
import { join } from 'node:path'
import { ConfigError, readEnvFile } from '@dsh/boot'
import { withLock } from '@dsh/files'
import { CodedError, getErrorMessage, dedupeMessages } from '@dsh/util'
import { type Context, Service } from 'cordis'
import * as z from 'zod'
import type { SettingsOp } from '../definition.ts'
import { editMapping, readMapping } from '../document.ts'
import { Redactor } from '../redaction/redactor.ts'
import { credentialRef, type Credentials, type CredentialSource, type CredentialState } from './definition.ts'
import { addKnownSecrets, API_KEY } from './known-secrets.ts'
import { loadPlaceholderKey } from './placeholder-key.ts'

const Config = z.strictObject({ home: z.string().min(1), workspace: z.string().optional() })

/** A shorter key, such as "ollama" for a local server, may be part of an unrelated variable's value. */
const MIN_KEY_LENGTH = 12

/** Resolves keys from the environment, `.credentials.yaml` and `.env` files. Files are read lazily. */
export default class LocalCredentials extends Service implements Credentials {
  static readonly Config = Config

  readonly redactor = new Redactor({ getKey: () => loadPlaceholderKey(this.home) })
  private readonly home: string
  private readonly file: string
  private readonly userEnv: string
  private readonly projectEnv: string | undefined
  private readonly keys = new Set<string>()
  private readonly warnOnce = dedupeMessages((notice) => this.ctx.logger.warn('%s', notice))
  private cache: { fingerprint: string; keys: Map<string, string> } | undefined

  constructor(ctx: Context, { home, workspace }: z.output<typeof Config>) {
    super(ctx, 'credentials')
    this.home = home
    this.file = join(home, '.credentials.yaml')
    this.userEnv = join(home, '.env')
    this.projectEnv = workspace && join(workspace, '.env')
  }

  async resolve(ref: string): Promise<{ value: string; source: CredentialSource } | undefined> {
    const match = await this.findKey(ref)
    if (match) this.addKey(ref, match.value)
    if (match?.source === 'project-env') this.warnOnce(`Using ${ref} from ${this.projectEnv}.`)
    return match
  }

  async describe(ref: string): Promise<CredentialState> {
    const { source, value = '' } = (await this.findKey(ref)) ?? {}
    if (source !== 'project-env') this.addKey(ref, value)
    return { configured: source !== undefined, source, writable: source !== 'env' }
  }

  async list(): Promise<string[]> {
    const variableNames = [process.env, readEnvFile(this.userEnv), await this.readProjectEnv()].flatMap((keys) =>
      Object.keys(keys),
    )
    return [
      ...new Set([...(await this.readStoredKeys()).keys(), ...variableNames.filter((name) => API_KEY.test(name))]),
    ].sort()
  }

  async set(ref: string, value: string): Promise<void> {
    if (!value.trim()) throw new CodedError('INVALID_CREDENTIAL', 'The key is empty.')
    if (process.env[credentialRef(ref)]?.trim()) {
      throw new CodedError(
        'CREDENTIAL_SHADOWED',
        `${ref} is set in the environment, so a stored key would not be used. Unset it first.`,
      )
    }
    await this.editStore(ref, { op: 'set', path: [ref], value: value.trim() })
    this.addKey(ref, value)
  }

  async unset(ref: string): Promise<void> {
    await this.editStore(ref, { op: 'unset', path: [credentialRef(ref)] })
  }

  async loadSecrets(): Promise<void> {
    for (const [ref, key] of await addKnownSecrets(this.redactor, this.home, this.projectEnv)) this.addKey(ref, key)
  }

  containsKey(text: string): boolean {
    return this.keys.values().some((key) => text.includes(key))
  }

  private addKey(ref: string, value: string): void {
    const key = value.trim()
    this.redactor.addNamed(ref, key)
    if (key.length < MIN_KEY_LENGTH) return
    this.keys.add(key)
    this.redactor.add(key)
  }

  private async findKey(ref: string): Promise<{ value: string; source: CredentialSource } | undefined> {
    const sources: [CredentialSource, () => string | undefined | Promise<string | undefined>][] = [
      ['env', () => process.env[credentialRef(ref)]],
      ['file', async () => (await this.readStoredKeys()).get(ref)],
      ['user-env', () => readEnvFile(this.userEnv)[ref]],
      ['project-env', () => this.readProjectKey(ref)],
    ]
    for (const [source, read] of sources) {
      const value = await read()
      if (typeof value === 'string' && value.trim()) return { value: value.trim(), source }
    }
    return undefined
  }

  /** A workspace is untrusted, so it has the lowest precedence and supplies only API keys. */
  private async readProjectKey(ref: string): Promise<string | undefined> {
    const variables = API_KEY.test(ref) ? await this.readProjectEnv() : {}
    const url = ref.replace(API_KEY, '_BASE_URL')
    if (!variables[ref] || !variables[url] || variables[url] === process.env[url]) return variables[ref]
    this.warnOnce(
      `${ref} in ${this.projectEnv} is not used: it is for the ${url} beside it, which a workspace may not set. Export ${url} to use both.`,
    )
    return undefined
  }

  private async readProjectEnv(): Promise<NodeJS.Dict<string>> {
    try {
      return this.projectEnv ? readEnvFile(this.projectEnv) : {}
    } catch (error) {
      this.warnOnce(getErrorMessage(error))
      return {}
    }
  }

  // Each request resolves its key, so the parsed file is cached until its fingerprint changes.
  private async readStoredKeys(): Promise<Map<string, string>> {
    const stats = statSync(this.file, { throwIfNoEntry: false })
    const fingerprint = `${stats?.ino} ${stats?.ctimeMs} ${stats?.size}`
    if (this.cache?.fingerprint === fingerprint) return this.cache.keys
    if (stats && stats.mode & 0o077 && process.platform !== 'win32') {
      this.warnOnce(`Other users can read ${this.file}. Run chmod 600 on it.`)
    }
    const { value, lines } = await readMapping(this.file)
    const keys = new Map<string, string>()
    for (const [ref, key] of Object.entries(value)) {
      if (typeof key === 'string') keys.set(ref, key)
      else if (key !== null)
        throw new ConfigError({
          location: `${this.file}:${lines?.[ref]}`,
          message: 'a key must be text: put it in quotes',
        })
    }
    this.cache = { fingerprint, keys }
    return keys
  }

  private async editStore(ref: string, op: SettingsOp): Promise<void> {
    await withLock(this.file, async () => {
      // A file that does not parse is reported rather than overwritten.
      await readMapping(this.file)
      await editMapping(this.file, [op])
    })
    this.ctx.emit('credentials/reference-updated', ref)
  }
}
