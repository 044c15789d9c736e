import { isReachable } from '@dsh/sandbox/addresses'
import { WebError } from './service.ts'

export function assertReachable(url: URL, addresses: readonly string[], allowed: readonly string[]): void {
  const blockedAddress = addresses.find((address) => !isReachable(address, allowed))
  if (!blockedAddress) return
  throw new WebError(
    'WEB_PRIVATE_ADDRESS',
    `${url.host} resolves to ${blockedAddress}, which is not a public address. Only the user can allow it, with privateRanges in the row "web-providers".`,
  )
}

/** Returns the URL's IP address if it needs no DNS lookup. `URL` has already normalised octal and similar forms. */
export function getLiteralAddress({ hostname }: URL): string | undefined {
  if (/(^|\.)localhost\.?$/.test(hostname)) return '127.0.0.1'
  return /^\[(.+)]$/.exec(hostname)?.[1] ?? /^[\d.]+$/.exec(hostname)?.[0]
}
