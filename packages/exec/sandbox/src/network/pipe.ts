import type { Duplex } from 'node:stream'

/** Copies data in both directions. One direction may end before the other. */
export function pipeSockets(left: Duplex, right: Duplex): void {
  for (const [source, destination] of [
    [left, right],
    [right, left],
  ] as const) {
    source.allowHalfOpen = true
    source.on('error', () => destination.destroy())
    source.on('close', () => source.readableEnded || destination.destroy())
    if (source.destroyed) destination.destroy()
    source.pipe(destination)
  }
}
