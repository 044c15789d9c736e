import { hash } from 'node:crypto'
import type {} from 'cordis'

/** A value on `window`, set before the page's scripts run, or markup for the end of `<head>`. */
export type IndexItem = { kind: 'global'; name: string; value: unknown } | { kind: 'html'; html: string }

declare module 'cordis' {
  interface Events {
    /** The page is about to be served. Listeners push items, and may be async. */
    'webserver/index-inject'(items: IndexItem[]): void | Promise<void>
  }
}

/** JSON that cannot close the script element around it. */
const toScriptJson = (value: unknown): string => JSON.stringify(value ?? null).replaceAll('<', '\\u003c')

export function injectItems(html: string, items: readonly IndexItem[]): string {
  const markup = items.map((item) =>
    item.kind === 'global'
      ? `<script>window[${toScriptJson(item.name)}]=${toScriptJson(item.value)}</script>`
      : item.html,
  )
  return html.replace('</head>', () => `${markup.join('\n')}\n</head>`)
}

/** Creates a CSP that allows the inline scripts in `html`, and blocks any that are inserted later. */
export function createContentSecurityPolicy(html: string, host: string): string {
  const scripts = [...html.replace(/\r\n?/g, '\n').matchAll(/<script\b[^>]*>(.*?)<\/script>/gis)]
  const hashes = scripts.flatMap(([, code]) => (code ? `'sha256-${hash('sha256', code, 'base64')}'` : []))
  return [
    "default-src 'self'",
    `script-src 'self' ${hashes.join(' ')}`,
    // Plugins inline their CSS. No remote resource can be loaded, so a style cannot exfiltrate data.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data: blob:",
    // Safari does not count a socket as 'self'.
    `connect-src 'self'${/^[\w.:-]+$/.test(host) ? ` ws://${host} wss://${host}` : ''}`,
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join('; ')
}
