import type { IncomingMessage } from 'node:http'
import { pipeline, type Readable, type Transform } from 'node:stream'
import { createBrotliDecompress, createUnzip } from 'node:zlib'
import { toSingleLine } from '@dsh/util'
import { WebError } from './service.ts'

const DECOMPRESSORS = new Map<string, () => Transform>([
  ['gzip', createUnzip],
  ['deflate', createUnzip],
  ['br', createBrotliDecompress],
])

/** Reads the response body. `maxBytes` limits the decompressed size, and reading stops when it is exceeded. */
export async function readBody(response: IncomingMessage, maxBytes: number): Promise<Buffer> {
  const chunks: Buffer[] = []
  let size = 0
  for await (const chunk of decompressResponse(response) as AsyncIterable<Buffer>) {
    size += chunk.length
    if (size > maxBytes) throw new WebError('WEB_LIMIT', `The response exceeds the limit of ${maxBytes} bytes.`)
    chunks.push(chunk)
  }
  return Buffer.concat(chunks)
}

function decompressResponse(response: IncomingMessage): Readable {
  const encoding = response.headers['content-encoding']?.toLowerCase() || 'identity'
  if (encoding === 'identity') return response
  const decompressor = DECOMPRESSORS.get(encoding)
  if (!decompressor)
    throw new WebError(
      'WEB_UNREADABLE',
      `The response has the unsupported Content-Encoding "${toSingleLine(encoding, 40)}".`,
    )
  // Errors propagate to the reader of the returned stream.
  return pipeline(response, decompressor(), () => {})
}
