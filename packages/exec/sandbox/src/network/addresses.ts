import { lookup } from 'node:dns/promises'
import ipaddr from 'ipaddr.js'

/** Resolves `hostname` to all of its IP addresses. */
export type Resolver = (hostname: string) => Promise<string[]>

export const resolveHostname: Resolver = async (hostname) =>
  (await lookup(hostname, { all: true })).map(({ address }) => address)

const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3')
const NAT64 = ipaddr.parseCIDR('64:ff9b::/96')

/** Whether an address is on the public internet, or in one of the `allowed` ranges. */
export function isReachable(address: string, allowed: readonly string[]): boolean {
  let ip = ipaddr.process(address)
  const isInRange = (range: typeof NAT64): boolean => ip.kind() === range[0].kind() && ip.match(range)
  // On an IPv6-only network, every IPv4 host has a NAT64 address. Check the embedded IPv4 address.
  if (isInRange(NAT64)) ip = ipaddr.fromByteArray(ip.toByteArray().slice(-4))
  if (allowed.some((range) => isInRange(ipaddr.parseCIDR(range)))) return true
  return ip.range() === 'unicast' && (ip.kind() === 'ipv4' || isInRange(GLOBAL_IPV6))
}
