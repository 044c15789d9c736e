import type { FileSystem } from '@dsh/fs'
import { getDenial, type PermissionRules, type Policy, SandboxError } from '@dsh/sandbox'
import type { Context } from 'cordis'
import { type Caller, LspError } from './index.ts'
import { type Snapshot, takeSnapshot } from './snapshot.ts'

const MAX_BYTES = 2 * 1024 * 1024

export const splitLines = (text: string): string[] => text.split(/\r\n|\r|\n/)

/** Reads files under a session's sandbox policy. dsh is unconfined, so this also guards server-returned paths. */
export class SourceReader {
  readonly policy: Policy
  private readonly fs: FileSystem
  private readonly rules: PermissionRules | undefined

  constructor(ctx: Context, { session }: Caller) {
    this.fs = ctx.fs
    this.rules = ctx.get('permissionRules')
    this.policy = ctx.sandboxPolicy.of(session)
  }

  /** Returns the real path, which servers use to identify a file. */
  async resolvePath(path: string): Promise<string> {
    return this.fs.processPath(await this.fs.resolve(path, { cwd: this.policy.workspace }))
  }

  /** The text without a byte order mark, or `undefined` if there is no such file. */
  async readIfExists(path: string): Promise<string | undefined> {
    const { fs, policy } = this
    const target = await fs.resolve(path, { cwd: policy.workspace })
    if (getDenial(policy, 'read', fs.processPath(target)))
      throw new SandboxError('SANDBOX_DENIED', `${path} is hidden by the sandbox, as it may hold secrets.`)
    const rule = await this.rules?.match(policy.session, { kind: 'read', path: target.displayPath })
    if (rule && rule.effect !== 'allow')
      throw new SandboxError('SANDBOX_DENIED', `${path} is restricted by the ${rule.effect} rule ${rule.rule}.`)
    const stat = await fs.stat(target)
    if (stat?.type !== 'file') return undefined
    if ((stat.size ?? 0) > MAX_BYTES) throw new LspError('LSP_BAD_PLACE', `${path} exceeds 2 MiB. Use grep instead.`)
    return (await fs.readText(target)).replace(/^\uFEFF/, '')
  }

  takeSnapshot(): Promise<Snapshot> {
    const { fs, policy } = this
    return takeSnapshot(fs, policy.workspace, (path) => !getDenial(policy, 'read', path))
  }

  async read(path: string): Promise<string> {
    const text = await this.readIfExists(path)
    if (text === undefined) throw new LspError('LSP_BAD_PLACE', `There is no file ${path}.`)
    return text
  }
}
