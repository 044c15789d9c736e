import { execFileSync } from 'node:child_process'
import { hash } from 'node:crypto'
import { createServer } from 'node:http'
import { listenOnLoopback, createTempDirectory, writeFiles } from '@dsh/testkit'
import { onTestFinished } from 'vitest'

type Files = Record<string, string>

/** The files of a bundle whose one row adds "<name> <version> is on" to the prompt. */
export function createBundleFiles(name: string, version = '1.0.0', manifest = {}): Files {
  const dsh = { bundle: { patch: './cordis.patch.yml' } }
  return {
    'package.json': JSON.stringify({ name, version, type: 'module', main: 'index.js', dsh, ...manifest }),
    'cordis.patch.yml': `- insert: [{ id: '${name}', name: '${name}' }]`,
    'index.js': `export const inject = ['systemPrompt']
      export const apply = (ctx) => void ctx.systemPrompt.section({ name: '${name}', order: 1, text: '${name} ${version} is on' })`,
  }
}

export function packTarball(files: Files): Buffer {
  const dir = createTempDirectory()
  writeFiles(`${dir}/package`, files)
  return execFileSync('tar', ['-cz', '-C', dir, 'package'])
}

/** An npm registry on loopback. */
export class Registry {
  readonly requests: string[] = []
  url = ''
  /** Tarball responses are delayed until this promise settles. */
  gate: Promise<unknown> = Promise.resolve()
  private readonly bodies = new Map<string, string | Buffer>()
  private readonly versions = new Map<string, object>()

  async start(): Promise<this> {
    const server = await listenOnLoopback(
      createServer(async (request, response) => {
        const path = decodeURIComponent(request.url!)
        this.requests.push(path)
        if (path.endsWith('.tgz')) await this.gate
        const body = this.bodies.get(path)
        response.writeHead(body ? 200 : 404, { 'cache-control': 'max-age=300' }).end(body ?? '{}')
      }),
    )
    onTestFinished(() => server.close())
    this.url = server.url
    return this
  }

  publish(files: Files): void {
    const manifest = JSON.parse(files['package.json']!)
    const { name, version, scripts } = manifest
    const [path, tarball] = [`/${name}/-/${version}.tgz`, packTarball(files)]
    const dist = {
      tarball: this.url + path,
      integrity: `sha512-${hash('sha512', tarball, 'base64')}`,
    }
    const versions = { ...this.versions.get(name), [version]: { ...manifest, dist, hasInstallScript: !!scripts } }
    this.versions.set(name, versions)
    this.bodies.set(path, tarball).set(`/${name}`, JSON.stringify({ name, versions, 'dist-tags': { latest: version } }))
  }
}
