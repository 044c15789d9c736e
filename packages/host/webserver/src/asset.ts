import type { IncomingMessage, ServerResponse } from 'node:http'
import { promisify } from 'node:util'
import { lookup } from 'mrmime'

/** Compression blocks the first page load, and the maximum quality takes seconds. */
const BROTLI_QUALITY = 6

/** A file whose URL contains its hash. It is compressed once, on the first request. */
export class Asset {
  private readonly encoded = new Map<string, Promise<Buffer>>()

  constructor(
    private readonly name: string,
    private readonly content: Buffer,
  ) {}

  async send(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const type = lookup(this.name) ?? 'application/octet-stream'
    const isText = type.startsWith('text/')
    const accepted = String(request.headers['accept-encoding']).split(/\s*,\s*/)
    const encoding = isText ? ['br', 'gzip'].find((name) => accepted.includes(name)) : undefined
    if (encoding && !this.encoded.has(encoding)) this.encoded.set(encoding, compressContent(this.content, encoding))
    const body = encoding ? await this.encoded.get(encoding)! : this.content
    response.writeHead(200, {
      'content-type': isText ? `${type}; charset=utf-8` : type,
      'content-length': body.length,
      'cache-control': 'private, max-age=31536000, immutable',
      vary: 'accept-encoding',
      ...(encoding && { 'content-encoding': encoding }),
    })
    response.end(body)
  }
}

async function compressContent(content: Buffer, encoding: string): Promise<Buffer> {
  const { brotliCompress, constants, gzip } = await import('node:zlib')
  if (encoding === 'gzip') return promisify(gzip)(content)
  return promisify(brotliCompress)(content, { params: { [constants.BROTLI_PARAM_QUALITY]: BROTLI_QUALITY } })
}
