import { hash, createHmac, randomBytes, timingSafeEqual } from 'node:crypto'
import { chmodSync, existsSync, readFileSync } from 'node:fs'
import type { IncomingHttpHeaders } from 'node:http'
import { EXIT, ExitError } from '@dsh/boot'
import { replaceFile } from '@dsh/files'
import { parseHost } from './hosts.ts'

const COOKIE_SECONDS = 365 * 24 * 60 * 60

const generateToken = (): string => randomBytes(32).toString('base64url')
const computeDigest = (text: string): Buffer => hash('sha256', text, 'buffer')
const isTimingSafeEqual = (candidate: string, expected: string): boolean =>
  timingSafeEqual(computeDigest(candidate), computeDigest(expected))

/**
 * The token authorises every path. The cookie is derived from it and authorises every path except `/api`, because a
 * browser also sends the cookie to other ports on the same host.
 */
export class Secret {
  readonly token: string
  private readonly cookie: string
  private readonly tickets = new Set<string>()

  constructor(file: string) {
    if (!existsSync(file)) replaceFile(file, `${generateToken()}\n`)
    chmodSync(file, 0o600)
    this.token = readFileSync(file, 'utf8').trim()
    if (!/^[\w-]{32,}$/.test(this.token)) {
      throw new ExitError(EXIT.usage, `${file} does not contain a valid secret. Delete it to generate a new one.`)
    }
    this.cookie = createHmac('sha256', this.token).update('cookie').digest('base64url')
  }

  /** Creates a single-use substitute for the token. */
  createTicket(): string {
    const ticket = generateToken()
    this.tickets.add(ticket)
    return ticket
  }

  /** Whether `candidate` is the token or an unused ticket. A ticket is consumed. */
  redeemToken(candidate: string): boolean {
    return isTimingSafeEqual(candidate, this.token) || this.tickets.delete(candidate)
  }

  hasToken({ authorization = '', 'sec-websocket-protocol': protocols = '' }: IncomingHttpHeaders): boolean {
    const candidate = /^Bearer +(\S+)$/i.exec(authorization) ?? /(?:^|,) *token\.([\w-]+)/.exec(protocols)
    return isTimingSafeEqual(candidate?.[1] ?? '', this.token)
  }

  hasCookie(headers: IncomingHttpHeaders): boolean {
    const expected = this.formatCookiePair(headers)
    return (headers.cookie ?? '').split(';').some((pair) => isTimingSafeEqual(pair.trim(), expected))
  }

  /** SameSite=Lax, because a Strict cookie is omitted from the redirect when the link is opened from another site. */
  formatSetCookie(headers: IncomingHttpHeaders): string {
    const secure = headers['x-forwarded-proto'] === 'https' ? '; Secure' : ''
    return `${this.formatCookiePair(headers)}; Path=/; Max-Age=${COOKIE_SECONDS}; HttpOnly; SameSite=Lax${secure}`
  }

  /** The name includes the port in `host`, so that two servers or tunnels do not overwrite each other's cookie. */
  private formatCookiePair({ host = '' }: IncomingHttpHeaders): string {
    return `dsh-${parseHost(host)?.port || 'default'}=${this.cookie}`
  }
}
