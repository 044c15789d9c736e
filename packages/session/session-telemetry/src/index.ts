import type { Session } from '@dsh/session'
import { errorChain } from '@dsh/util'
import type { Context } from 'cordis'
import * as z from 'zod'
import { encodeSpans } from './otlp.ts'
import { Tracer, type Span } from './spans.ts'

declare module 'cordis' {
  interface Context {
    /** `flush` resolves when the finished spans have been sent or the request has failed. */
    sessionTelemetry: { flush(): Promise<void> }
  }
}

export const name = 'session-telemetry'

export const Config = z.strictObject({
  /** The base address of an OTLP/HTTP collector. */
  endpoint: z.url({ protocol: /^https?$/ }),
  headers: z.record(z.string(), z.string()).default({}),
})

const BATCH_MS = 5000
/** Request timeout. An unreachable collector delays exit by at most this duration. */
const TIMEOUT_MS = 2000

/** Sends timings, token counts and names to the user's collector. No prompt, reply, argument or path is sent. */
export function apply(ctx: Context, { endpoint, headers }: z.output<typeof Config>): void {
  const url = endpoint.replace(/(\/v1\/traces)?\/*$/, '/v1/traces')
  const tracers = new WeakMap<Session, Tracer>()
  const finished: Span[] = []
  let timer: NodeJS.Timeout | undefined
  let sending: Promise<unknown> = Promise.resolve()
  let hasWarned = false

  async function sendSpans(spans: Span[]): Promise<void> {
    try {
      const request = {
        method: 'POST',
        headers: { ...headers, 'content-type': 'application/json' },
        body: encodeSpans(spans),
      }
      const response = await fetch(url, { ...request, redirect: 'error', signal: AbortSignal.timeout(TIMEOUT_MS) })
      await response.body?.cancel()
      if (!response.ok) throw new Error(`the collector returned HTTP ${response.status}`)
    } catch (error) {
      if (!hasWarned) ctx.logger.warn('Telemetry could not be sent to %s: %s', new URL(url).host, errorChain(error))
      hasWarned = true
    }
  }

  async function flushSpans(): Promise<void> {
    clearTimeout(timer)
    timer = undefined
    if (finished.length) sending = Promise.all([sending, sendSpans(finished.splice(0))]).then(() => {})
    await sending
  }

  function collectSpan(span: Span): void {
    finished.push(span)
    timer ??= setTimeout(() => void flushSpans(), BATCH_MS).unref()
  }

  ctx.on(
    'session/event',
    (session, event) => {
      if (!tracers.has(session)) tracers.set(session, new Tracer(session, collectSpan))
      tracers.get(session)!.handleEvent(event)
    },
    { global: true },
  )
  ctx.effect(() => flushSpans)
  ctx.provide('sessionTelemetry', { flush: flushSpans })
}
