import { RemoteClient, type RemoteResult, type Send } from '@dsh/typert-protocol'
import { CodedError, translateText } from '@dsh/util'
import type { Context } from 'cordis'

/** Returns the value of a remote call, or throws its error with `code` and `details`. */
export function unwrap<T>(result: RemoteResult<T>): T {
  if (result.ok) return result.value
  const { code, message, params, details } = result.error
  throw Object.assign(new CodedError(code, message, { params }), { details })
}

export const remote = {
  name: 'remote',
  inject: ['connection', 'locale'],
  async apply(ctx: Context): Promise<void> {
    const { connection, locale } = ctx
    // Translated on receipt, so that every feature can display `error.message` as it is.
    const translateFailure = (result: RemoteResult): RemoteResult =>
      result.ok
        ? result
        : { ...result, error: { ...result.error, message: translateText(result.error, locale.getSnapshot().active) } }
    const sendRequest: Send = async (endpoint, args, signal) => {
      const headers = { 'content-type': 'application/json' }
      const body = JSON.stringify({ args })
      const response = await connection.fetch(`/api/${endpoint}`, { method: 'POST', headers, body, signal })
      const type = response.headers.get('content-type') ?? ''
      if (type.includes('json')) return translateFailure((await response.json()) as RemoteResult)
      // dsh sends rejections as `text/plain`. Any other content type is a proxy's error page.
      const reason = type.startsWith('text/plain') ? (await response.text()).trim() : ''
      throw new Error(reason || `The server returned HTTP ${response.status}.`)
    }
    await ctx.plugin(RemoteClient, { send: sendRequest })
  },
}
