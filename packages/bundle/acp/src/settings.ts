import type * as acp from '@agentclientprotocol/sdk'
import { SETTINGS, type ChatSession } from '@dsh/chat'
import { PERMISSION_MODES } from '@dsh/sandbox'
import { getErrorMessage } from '@dsh/util'
import type { Context } from 'cordis'
import type { Channel } from './channel.ts'
import { createInvalidParamsError } from './errors.ts'

const PLAN = { id: 'plan', name: 'Plan', description: 'Stays read-only until you approve a plan' }

const MODES = [
  { id: 'read-only', name: 'Read only', description: 'Asks before it changes anything' },
  { id: 'workspace-write', name: 'Workspace', description: 'Changes the workspace, and asks for more' },
  { id: 'danger-full-access', name: 'Full access', description: 'No sandbox, and no approval requests' },
]

const PICKERS = [
  { id: 'model', name: 'Model', category: 'model' },
  { id: 'effort', name: 'Effort', category: 'thought_level' },
]

/** A session's mode, model and effort, as the editor's pickers show and change them. */
export class EditorSettings {
  /** The serialised settings that were last sent to the editor. */
  private lastSent: string

  constructor(
    private readonly ctx: Context,
    private readonly channel: Channel,
    private readonly chat: ChatSession,
  ) {
    this.lastSent = this.serializeState()
  }

  getModes(): acp.SessionModeState {
    const { isPlanMode, settings } = this.chat
    return {
      currentModeId: isPlanMode ? PLAN.id : settings.mode,
      availableModes: isPlanMode === undefined ? MODES : [PLAN, ...MODES],
    }
  }

  /** An editor that shows these ignores `modes`, so the mode is among them. */
  async listOptions(): Promise<acp.SessionConfigOption[]> {
    const pickers = await Promise.all(PICKERS.map((picker) => this.createOption(picker)))
    const { currentModeId: currentValue, availableModes } = this.getModes()
    const options = availableModes.map(({ id, ...label }) => ({ value: id, ...label }))
    return [{ id: 'mode', name: 'Mode', category: 'mode', type: 'select', currentValue, options }, ...pickers.flat()]
  }

  /** It applies from the next step or tool call. */
  async set(id: string, value: string): Promise<void> {
    if (id === 'mode') this.setMode(value)
    else if (PICKERS.some((picker) => picker.id === id)) await this.changeSetting(id, value)
    else throw createInvalidParamsError(`There is no option "${id}".`)
    this.sync()
    await this.channel.flush()
  }

  /** Notifies the editor if the settings changed, which commands, approvals and plans can also cause. */
  sync(): void {
    const summary = this.serializeState()
    if (summary === this.lastSent) return
    this.lastSent = summary
    this.channel.send({ sessionUpdate: 'current_mode_update', currentModeId: this.getModes().currentModeId })
    this.channel.send(async () => ({ sessionUpdate: 'config_option_update', configOptions: await this.listOptions() }))
  }

  private serializeState(): string {
    const { provider, model, effort } = this.chat.settings
    return JSON.stringify([this.getModes().currentModeId, provider, model, effort])
  }

  private setMode(id: string): void {
    const ids = this.getModes().availableModes.map((mode) => mode.id)
    if (!ids.includes(id)) throw createInvalidParamsError(`The mode must be one of ${ids.join(', ')}, not "${id}".`)
    const mode = PERMISSION_MODES.find((candidate) => candidate === id)
    // Set before plan mode ends, so that the session never has a more permissive mode than the selected one.
    if (mode) this.chat.updateSettings({ mode })
    this.chat.setPlanMode(id === PLAN.id)
  }

  private async changeSetting(id: string, value: string): Promise<void> {
    const { ctx, chat } = this
    const change = await SETTINGS.get(id)!
      .parseValue(ctx, chat.settings, value)
      .catch((error: unknown) => Promise.reject(createInvalidParamsError(getErrorMessage(error))))
    chat.updateSettings(change)
  }

  private async createOption(picker: (typeof PICKERS)[number]): Promise<acp.SessionConfigOption[]> {
    const setting = SETTINGS.get(picker.id)!
    const settings = this.chat.settings
    const currentValue = setting.formatValue(settings)
    // A session whose provider was removed must still open, so that the user can select another.
    const listed = await setting.listOptions(this.ctx, settings).catch(() => [])
    const all = listed.some(({ value }) => value === currentValue) ? listed : [{ value: currentValue }, ...listed]
    const options = all.map((option) => ({ name: option.value, ...option }))
    return options.length > 1 ? [{ ...picker, type: 'select', currentValue, options }] : []
  }
}
