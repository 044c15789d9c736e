import { resolve } from 'node:path'
import { expandHome } from '@dsh/boot'
import { findSecretPatterns, isSecretName, Redactor, type Credentials } from '@dsh/settings'
import type { Settings } from './entry.ts'
import { McpError } from './index.ts'

const REFERENCE = /\$\{(?:env:)?([A-Za-z_]\w*)(?::-([^}]*))?\}/g
const PLAIN_HEADER = /^(accept|content-type|user-agent)$/i
/** Redacting a shorter value would corrupt ordinary text. */
const MIN_SECRET_LENGTH = 6

/** Words, a date or a version, as in `X-Toolsets: issues` or `?features=database,docs`. */
const NON_SECRET_VALUE = /^([a-z]{1,15}([,_ -]+[a-z]{1,15})*|v?\d{1,4}([.-]\d{1,2})+)$/

export interface Program {
  argv: string[]
  env: Record<string, string>
  cwd: string
}

export type Address = Program | { url: URL; headers: Record<string, string> }

/** Expands one server's `${NAME}` references, and redacts its secrets from its output. */
export class Secrets {
  /** Only this server's output is checked for its own secrets, which may be ordinary words. */
  private readonly redactor = new Redactor({ getParent: () => this.getCredentials()?.redactor })
  private readonly getCredentials: () => Credentials | undefined

  constructor(getCredentials: () => Credentials | undefined) {
    this.getCredentials = getCredentials
  }

  async resolveAddress(settings: Settings, directory: string): Promise<Address> {
    if (settings.url) {
      const url = URL.parse(await this.expandVariables(settings.url))
      if (!url || !/^https?:$/.test(url.protocol))
        throw new McpError('MCP_CONFIG', '"url" must start with http:// or https://')
      if (url.password)
        throw new McpError('MCP_CONFIG', '"url" contains a password. Move it to an Authorization header')
      const isSecret = (name: string, value: string): boolean =>
        isSecretName(name) || !(PLAIN_HEADER.test(name) || NON_SECRET_VALUE.test(value))
      return { url, headers: await this.expandRecord(settings.headers, isSecret) }
    }
    const expandPath = async (text: string): Promise<string> => expandHome(await this.expandVariables(text))
    const argv = await Promise.all([settings.command!, ...settings.args].map(expandPath))
    // A flag and its value are separate arguments.
    this.addSecretPatterns(argv.join(' '))
    const cwd = resolve(directory, await expandPath(settings.cwd ?? '.'))
    return { argv, cwd, env: await this.expandRecord(settings.env, isSecretName) }
  }

  redact(text: string): string {
    return this.redactor.redact(text)
  }

  /** A value as JSON, with each string in it redacted. */
  stringify(value: unknown): string {
    return JSON.stringify(this.redactor.redactJson(value))
  }

  private async expandRecord(
    texts: Record<string, string>,
    isSecret: (name: string, value: string) => boolean,
  ): Promise<Record<string, string>> {
    const expanded: Record<string, string> = {}
    for (const [name, text] of Object.entries(texts)) {
      const value = (expanded[name] = await this.expandVariables(text))
      if (isSecret(name, value)) this.addSecret(value.replace(/^(Bearer|Basic|Token) /i, '').trim())
    }
    return expanded
  }

  private async expandVariables(text: string): Promise<string> {
    if (text.includes('${input:'))
      throw new McpError('MCP_CONFIG', '${input:…} is not supported. Write ${NAME}, and run "dsh auth set NAME"')
    const values: string[] = []
    for (const [, name, fallback] of text.matchAll(REFERENCE)) {
      const value = (await this.resolveVariable(name!)) ?? fallback
      if (value === undefined)
        throw new McpError('MCP_CONFIG', `${name} is not set. Export it, or run "dsh auth set ${name}"`)
      values.push(value)
    }
    const expanded = text.replace(REFERENCE, () => values.shift()!)
    this.addSecretPatterns(expanded)
    return expanded
  }

  private async resolveVariable(name: string): Promise<string | undefined> {
    const exported = process.env[name] || undefined
    // A value resolved as a credential is redacted from every tool result, which must not apply to ${HOME}.
    if (exported && (name === 'PWD' || !isSecretName(name))) return exported
    const value = (await this.getCredentials()?.resolve(name))?.value ?? exported
    if (value) this.addSecret(value)
    return value
  }

  private addSecretPatterns(text: string): void {
    for (const [start, end] of findSecretPatterns(text)) {
      const value = text.slice(start, end)
      const parameter = /[?&]([\w.%-]+)=$/.exec(text.slice(0, start))?.[1]
      if (!parameter || isSecretName(parameter) || !NON_SECRET_VALUE.test(value)) this.addSecret(value)
    }
  }

  private addSecret(secret: string): void {
    if (secret.length >= MIN_SECRET_LENGTH) this.redactor.add(secret)
  }
}
