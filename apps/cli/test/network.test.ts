import { execFileSync } from 'node:child_process'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { Machine } from '@dsh/testkit'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { Registry } from './registry.ts'

const { start } = createRequire(import.meta.url)('../dist/embed.cjs')
const createCall = (name, args) => ({ calls: [{ name, args }] })
const GIT = 'git -c user.name=t -c user.email=t@example.com'

async function createMonorepo() {
  const registry = await new Registry().start()
  registry.publish({ 'package.json': '{"name":"greeting","version":"1.0.0"}', 'index.js': 'module.exports = "hello"' })
  const testEnvironment = new Machine({
    'package.json': JSON.stringify({ private: true, workspaces: ['packages/*'] }),
    '.npmrc': `registry=${registry.url}\naudit=false\nupdate-notifier=false\n`,
    '.gitignore': 'node_modules\n',
    'packages/app/package.json': JSON.stringify({
      name: 'app',
      scripts: { test: 'node --test', dev: 'node server.js' },
    }),
    'packages/app/app.test.js': `require('node:assert').equal(require('greeting'), 'hello')`,
    'packages/app/server.js': `require('node:http').createServer((_, r) => r.end(require('greeting'))).listen(0)`,
  })
  const runShell = (command) => execFileSync('sh', ['-c', command], { cwd: testEnvironment.cwd, encoding: 'utf8' })
  runShell(`git init -q && git add -A && ${GIT} commit -qm first`)
  return { registry, testEnvironment, runShell }
}

describe.skipIf(process.platform !== 'linux')('on Linux', () => {
  test('installing, testing, serving and committing in a monorepo package takes one approval', async () => {
    const { testEnvironment, runShell } = await createMonorepo()
    const steps = [
      createCall('bash', { command: 'npm install greeting' }),
      createCall('bash', { command: 'npm test' }),
      createCall('bash', { command: 'npm run dev', run_in_background: true }),
    ]
    const commit = createCall('bash', { command: `git switch -c feature && git add -A && ${GIT} commit -m greeting` })
    let page
    await testEnvironment.play(async ({ messages }) => {
      if (steps.length) return steps.shift()
      if (page) return undefined
      const url = /http:\/\/localhost:\d+/.exec(JSON.stringify(messages))?.[0]
      if (!url) return createCall('job_output', { job_id: 'job-1', waitMs: 500 })
      page = await (await fetch(url)).text()
      return commit
    })
    for (const [name, value] of Object.entries(testEnvironment.env)) vi.stubEnv(name, value)
    const dsh = await start({ home: testEnvironment.dshHome })
    onTestFinished(() => dsh.close().finally(vi.unstubAllEnvs))
    const approve = vi.fn(() => true)
    const outputs = []
    await dsh.run('task', {
      cwd: join(testEnvironment.cwd, 'packages/app'),
      approve,
      limits: { maxSteps: 40 },
      onEvent: (event) => event.type === 'tool-result' && outputs.push(event.output),
    })
    expect(outputs.join('\n')).not.toMatch(/exit code|denied/)
    expect(page).toBe('hello')
    expect(runShell('git log -1 --format=%D:%s; git status --short')).toBe('HEAD -> feature:greeting\n')
    expect(approve).toHaveBeenCalledOnce()
  }, 90_000)

  test('a headless denial names the --allow-host flag, which grants the host', async () => {
    const { registry, testEnvironment } = await createMonorepo()
    const host = `localhost:${new URL(registry.url).port}`
    await testEnvironment.play(({ messages }) =>
      messages.at(-1).role === 'tool' ? undefined : createCall('bash', { command: 'npm view greeting' }),
    )
    expect((await testEnvironment.headless('task')).stderr).toContain(`add --allow-host ${host}.`)
    expect(registry.requests).toEqual([])
    expect(await testEnvironment.headless('--allow-host', host, 'task')).toMatchObject({ code: 0, stderr: '' })
    expect(registry.requests).toContain('/greeting')
  })
})
