import { parseJson } from '@dsh/util'
import type { Readable } from 'node:stream'
import * as z from 'zod'
import { MESSAGE_PREFIX } from './guest.ts'

const Message = z.discriminatedUnion('type', [
  z.object({ type: z.literal('print'), text: z.string() }),
  z.object({ type: z.literal('call'), id: z.int(), name: z.string().max(200), argument: z.unknown().optional() }),
  z.object({ type: z.literal('return'), value: z.unknown().optional() }),
  z.object({ type: z.literal('fail'), message: z.string() }),
  z.object({ type: z.literal('limit'), of: z.enum(['busy', 'memory', 'output']) }),
])

export type GuestMessage = z.output<typeof Message>

/** Parses the guest's untrusted stdout. `onMessage` receives each message and its size in bytes. */
export function readMessages(
  stream: Readable,
  maxBytes: number,
  onMessage: (message: GuestMessage, bytes: number) => void,
): void {
  let line = ''
  let bytes = 0

  function endLine(): void {
    const prefixIndex = line.indexOf(MESSAGE_PREFIX)
    // A child process of the program may write to the same stdout.
    if (prefixIndex !== 0)
      onMessage({ type: 'print', text: prefixIndex < 0 ? `${line}\n` : line.slice(0, prefixIndex) }, bytes)
    if (prefixIndex >= 0) {
      const { data } = Message.safeParse(parseJson(line.slice(prefixIndex + MESSAGE_PREFIX.length)))
      onMessage(data ?? { type: 'fail', message: 'the program sent a malformed message to dsh' }, bytes)
    }
    line = ''
    bytes = 0
  }

  stream.setEncoding('utf8').on('data', (chunk: string) => {
    for (const [index, part] of chunk.split('\n').entries()) {
      if (bytes > maxBytes) return
      if (index) endLine()
      line += part
      bytes += Buffer.byteLength(part)
      if (bytes > maxBytes) onMessage({ type: 'limit', of: 'output' }, 0)
    }
  })
}
