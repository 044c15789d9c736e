import type { Session } from '@dsh/session'
import type {} from '@dsh/session-projection'
import { CodedError } from '@dsh/util'
import { type Context, Service } from 'cordis'
import { cleanTitle, titleProjection, type Title } from './projection.ts'

export * from './projection.ts'

declare module 'cordis' {
  interface Context {
    sessionTitle: SessionTitle
  }
}

/** Derives a title from the first prompt. A model title overrides it, and a user title overrides both. */
export default class SessionTitle extends Service {
  static readonly inject = ['sessionProjections']

  constructor(ctx: Context) {
    super(ctx, 'sessionTitle')
    ctx.sessionProjections.register(titleProjection)
  }

  get(session: Session): Title | undefined {
    return session.fold(titleProjection) ?? undefined
  }

  rename(session: Session, text: string): void {
    const title = cleanTitle(text)
    if (!title) throw new CodedError('INVALID_TITLE', 'A title cannot be empty.')
    session.append('session/title', { title, source: 'user' })
  }
}
