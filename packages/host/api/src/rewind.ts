import type { FilePlan, RewindBranch, RewindResult, RewindScope } from '@dsh/rewind'
import { successor } from '@dsh/session'
import { Remote, TypertRemoteService } from '@dsh/typert-protocol'
import { CodedError } from '@dsh/util'
import type { Context } from 'cordis'
import { toUserBody } from '@dsh/chat'
import type {} from './views.ts'

export interface RewindPreviewReply extends FilePlan {
  /** The text of the message that would be reverted. Absent for an undo. */
  text?: string
}

export interface RewindOutcome extends Pick<RewindResult, 'sessionId' | 'failed'> {
  /** The message to edit and resend, and its attachment count. */
  draft?: { text: string; attachments: number }
}

/** The banner that a rewound session displays until its next turn. */
export interface RewindBanner {
  /** Set if the conversation continues in another session. Otherwise, the rewind can be undone in this session. */
  movedTo?: RewindOutcome
}

/** Restores the state before a turn, and undoes a restore. */
export default class RewindApi extends TypertRemoteService {
  static readonly inject = ['apiEvents', 'rewind', 'sessionViews']
  /** By superseded session, for the draft that the log does not store. */
  private readonly outcomes = new Map<string, RewindOutcome>()

  constructor(ctx: Context) {
    super(ctx, 'rewindApi', { namespace: 'rewind' })
    ctx.on('rewind/applied', (id, result) => this.handleRewindApplied(id, result))
    ctx.on('agent/inbox/claimed', ({ agent }) => void this.outcomes.delete(agent.id), { global: true })
    ctx.on('session/deleted', (id) => {
      for (const [key, { sessionId }] of this.outcomes) if (key === id || sessionId === id) this.outcomes.delete(key)
    })
  }

  /** Without `turn`, previews undoing the latest rewind. */
  @Remote
  async preview(id: string, turn?: number): Promise<RewindPreviewReply> {
    const { rewind } = this.ctx
    if (turn !== undefined) {
      const { point, files, kept, skipped, gaps } = await rewind.preview(id, turn)
      return { files, kept, skipped, gaps, text: toUserBody(point.message).text }
    }
    const plan = await rewind.previewUndo(id)
    if (!plan) throw new CodedError('NOTHING_TO_UNDO', 'This session has no rewind to undo.')
    return plan
  }

  @Remote
  async run(
    id: string,
    turn: number,
    scope: RewindScope,
    overwrite: string[],
    exclude?: string[],
  ): Promise<RewindOutcome> {
    return toRewindOutcome(await this.ctx.rewind.apply(id, turn, { scope, overwrite, exclude }))
  }

  @Remote
  async undo(id: string, overwrite: string[], exclude?: string[]): Promise<RewindOutcome> {
    return toRewindOutcome(await this.ctx.rewind.undo(id, { overwrite, exclude }))
  }

  @Remote
  async banner(id: string): Promise<RewindBanner | undefined> {
    const movedTo = this.outcomes.get(id)
    if (movedTo) return { movedTo }
    const successorId = (await this.ctx.sessionViews.getSession(id)).fold(successor)
    if (successorId) return { movedTo: { sessionId: successorId, failed: [] } }
    return (await this.ctx.rewind.isRewound(id)) ? {} : undefined
  }

  @Remote
  async branches(id: string): Promise<RewindBranch[]> {
    return this.ctx.rewind.branches(id)
  }

  // Driven by `rewind/applied`, so that it also covers the `/rewind` command.
  private async handleRewindApplied(id: string, result: RewindResult): Promise<void> {
    const { apiEvents, sessionViews } = this.ctx
    const { sessionId } = result
    this.outcomes.delete(sessionId)
    if (sessionId !== id) this.outcomes.set(id, toRewindOutcome(result))
    apiEvents.publish({ type: 'changed', topic: 'sessions' })
    const { controller } = sessionViews
    if (result.point) await controller.setSettings(sessionId, controller.getSettings(await sessionViews.getSession(id)))
    sessionViews.markChanged(sessionId)
  }
}

function toRewindOutcome({ sessionId, failed, point }: RewindResult): RewindOutcome {
  const body = point && toUserBody(point.message)
  const draft = body && { text: body.text, attachments: body.files.length + body.pictures.length }
  return { sessionId, failed, draft }
}
