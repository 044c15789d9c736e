import { createSnapshotStore, type ReadonlyStore, unwrap } from '@dsh/client-runtime'
import { toast } from '@dsh/ui-kit'
import { CodedError, getErrorMessage } from '@dsh/util'
import { type Context, Service } from 'cordis'
import { isScope, getCompatSessions } from './sessions.ts'
import { createDerivedStore, memoize } from './stores.ts'

declare module 'cordis' {
  interface Context {
    conversation: Conversation
  }
}

/** The message input of one session. */
export interface Input {
  state: ReadonlyStore<{ draft: string; draftRev: number }>
  setDraft: (text: string) => void
  submit: () => void
  notify: (level: 'info' | 'error', text: string) => void
}

const EMPTY_DRAFT_STORE = createSnapshotStore({ text: '' })

/** Returns the `Input` of each session. If the composer row is disabled, the draft is always empty. */
export const getInputFactory = memoize((root: Context) =>
  memoize((sessionId: string | undefined): Input => {
    const showNotification: Input['notify'] = (tone, text) => void toast(text, { tone })
    let draftRev = 0
    return {
      state: createDerivedStore([root.get('composer')?.draft(sessionId) ?? EMPTY_DRAFT_STORE], ({ text }) => ({
        draft: text,
        draftRev: draftRev++,
        phase: 'plain',
        imageIds: [],
        occurrences: [],
        queue: [],
      })),
      setDraft: (text) => root.get('composer')?.setText(sessionId, String(text)),
      submit: () =>
        void root
          .get('composer')
          ?.submit(sessionId)
          .catch((error: unknown) => showNotification('error', getErrorMessage(error))),
      notify: showNotification,
    }
  }),
)

/** `ctx.conversation`. Its methods apply to the session of the calling context, from `sessions.scope(id)`. */
export class Conversation extends Service {
  static readonly inject = ['composer']

  readonly input: { for: (scope: Context) => Input }

  constructor(ctx: Context) {
    super(ctx, 'conversation')
    const { root } = ctx
    this.input = { for: (scope) => getInputFactory(root)(getCompatSessions(root).scopeOf(scope)) }
  }

  async send(text: string): Promise<void> {
    await this.ctx.root.sessions.send(this.getSessionId(), { text })
  }

  async cancel(): Promise<void> {
    const id = this.getSessionId()
    if (id !== undefined) unwrap(await this.ctx.root.remote.chat.stop(id))
  }

  async loadOlder(): Promise<void> {
    await this.ctx.root.sessions.loadEarlier(this.getSessionId() ?? '')
  }

  private getSessionId(): string | undefined {
    if (isScope(this.ctx)) return getCompatSessions(this.ctx).scopeOf(this.ctx)
    throw new CodedError('NO_SESSION', 'The context has no session. Use sessions.scope(id).conversation.')
  }
}
