import { hash } from 'node:crypto'
import { join } from 'node:path'
import type { Agent } from '@dsh/agent'
import { resolveDshHome } from '@dsh/boot'
import { getErrorCode, type Disposer } from '@dsh/util'
import { type Context, Service } from 'cordis'
import * as z from 'zod'
import { formatTrustItems, type TrustItem, type WorkspaceTrust } from './definition.ts'
import { findProject } from './project.ts'
import { StateFile } from './state-file.ts'

/** The hash of each confirmed item, by project and title. */
const TrustState = z.record(z.string(), z.record(z.string(), z.string()))

const TRUST_LABEL = 'Trust'

export default class FileWorkspaceTrust extends Service implements WorkspaceTrust {
  private readonly providers = new Set<Parameters<WorkspaceTrust['register']>[0]>()
  /** The text that each agent's user last declined, or that was last reported as skipped. */
  private readonly declinedTexts = new WeakMap<Agent, string>()
  private readonly file: StateFile<z.output<typeof TrustState>>

  constructor(ctx: Context) {
    super(ctx, 'workspaceTrust')
    this.file = new StateFile(join(ctx.get('launch')?.home ?? resolveDshHome(), 'trust.json'), TrustState)
    ctx.on(
      'agent/pre-step',
      async ({ agent, step, signal }, next) => {
        if (step === 1 && !agent.session.header.origin) await this.confirm(agent, signal)
        return next()
      },
      { prepend: true },
    )
  }

  register(getItems: Parameters<WorkspaceTrust['register']>[0]): Disposer {
    return this.ctx.effect(() => {
      this.providers.add(getItems)
      return () => void this.providers.delete(getItems)
    })
  }

  async isTrusted(cwd: string, item: TrustItem): Promise<boolean> {
    const { id } = await findProject(this.ctx, cwd)
    return this.file.read()[id]?.[item.title] === computeHash(item)
  }

  async inspect(cwd: string): ReturnType<WorkspaceTrust['inspect']> {
    const { id } = await findProject(this.ctx, cwd)
    const items = (await Promise.all([...this.providers].map(async (getItems) => getItems(cwd)))).flat()
    const trusted = items.filter((item) => this.file.read()[id]?.[item.title] === computeHash(item))
    return { project: id, trusted, untrusted: items.filter((item) => !trusted.includes(item)) }
  }

  async confirm(agent: Agent, signal?: AbortSignal): Promise<void> {
    const cwd = agent.session.header.cwd ?? process.cwd()
    const { project, untrusted } = await this.inspect(cwd)
    const text = formatTrustItems(untrusted)
    if (!untrusted.length || this.declinedTexts.get(agent) === text) return
    const isConfirmed = await this.askUser(agent, `Trust these settings of ${project}?\n\n${text}`, signal)
    if (isConfirmed) return this.grant(cwd, untrusted)
    if (signal?.aborted) return
    this.declinedTexts.set(agent, text)
    if (isConfirmed === undefined)
      this.ctx.logger.warn('Skipped untrusted workspace settings. "dsh trust grant" applies them.\n%s', text)
  }

  async grant(cwd: string, items: TrustItem[]): Promise<void> {
    const { id } = await findProject(this.ctx, cwd)
    const hashes = items.filter((item) => !item.onGrant).map((item) => [item.title, computeHash(item)] as const)
    if (hashes.length) await this.file.update((state) => (state[id] = { ...state[id], ...Object.fromEntries(hashes) }))
    for (const item of items) await item.onGrant?.()
    this.ctx.emit('workspace-trust/change', cwd)
  }

  async revoke(cwd: string): Promise<boolean> {
    // `cwd` itself is the key if the directory was deleted, or is no longer a repository root.
    const id = this.file.read()[cwd] ? cwd : (await findProject(this.ctx, cwd)).id
    if (!this.file.read()[id]) return false
    await this.file.update((state) => delete state[id])
    this.ctx.emit('workspace-trust/change', cwd)
    return true
  }

  list(): ReturnType<WorkspaceTrust['list']> {
    return Object.entries(this.file.read()).map(([project, hashes]) => ({ project, titles: Object.keys(hashes) }))
  }

  /** Resolves to `undefined` if no user is available. */
  private async askUser(agent: Agent, question: string, signal?: AbortSignal): Promise<boolean | undefined> {
    const options = [
      { label: 'Skip', description: 'Continue without them' },
      { label: TRUST_LABEL, description: 'Apply them until they change' },
    ]
    const questions = [{ id: 'workspace-trust', header: 'Workspace trust', question, options }]
    try {
      const response = await this.ctx.get('userQuestions')?.ask({ agent, questions, signal })
      return response?.answers.some(({ selected }) => selected.includes(TRUST_LABEL))
    } catch (error) {
      return getErrorCode(error) === 'NO_ANSWERER' ? undefined : false
    }
  }
}

function computeHash({ title, entries }: TrustItem): string {
  return hash('sha256', JSON.stringify([title, entries]))
}
