import { execFileSync } from 'node:child_process'
import { randomInt } from 'node:crypto'
import { join } from 'node:path'
import { createTempDirectory } from '@dsh/testkit'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { testShellContract } from '../../shell/test/contract.ts'
import { MarkedOutput } from '../src/linux/marked-output.ts'
import { BACKENDS, runGit, isInstalled, startSandboxFixture } from './fixture.ts'

const COMMIT = 'touch b && git add b && git -c user.name=t -c user.email=t@example.com commit -qm inside'
const isRunning = (command) => execFileSync('ps', ['-eo', 'args'], { encoding: 'utf8' }).split('\n').includes(command)

describe.each(BACKENDS)('development workflows under %s', (backend) => {
  testShellContract(async () => (await startSandboxFixture({ backend })).ctx)

  test.each(['work', 'work/sub', 'linked'])('git commit succeeds in %s', async (cwd) => {
    const { root, runBash } = await startSandboxFixture({ backend, cwd, files: { 'work/sub/a': '' } })
    runGit(join(root, 'work'), 'init')
    runGit(join(root, 'work'), 'commit', '--allow-empty', '-m', 'first')
    runGit(join(root, 'work'), 'worktree', 'add', '../linked')
    expect(await runBash(COMMIT)).toBe('(no output)')
    expect(runGit(join(root, cwd), 'log', '-1', '--format=%s')).toBe('inside\n')
  })

  test('a repository created in the session can be configured', async () => {
    const { runBash } = await startSandboxFixture({ backend })
    await runBash('git init -q')
    expect(await runBash('git config user.name t && git remote add origin url && git remote')).toBe('origin')
  })

  test('a program can open a terminal', async () => {
    expect(
      await (await startSandboxFixture({ backend })).runBash("script -qc 'test -t 1 && echo yes' /dev/null"),
    ).toContain('yes')
  })

  test('a timeout sends SIGTERM to all process groups of a command and retains its output', async () => {
    const { runBash } = await startSandboxFixture({ backend })
    const sleeper = `sleep ${randomInt(1e6, 1e7)}`
    await runBash('true')
    expect(await runBash(`trap 'echo cleaned' TERM; timeout 99 ${sleeper} & wait`, { timeoutMs: 500 })).toMatch(
      /^cleaned\n.*timed out/s,
    )
    expect([isRunning(sleeper), await runBash('echo next')]).toEqual([false, 'next'])
  })

  test('an NFD file name is identical for commands and file tools', async () => {
    const { runBash, callTool, writeFile } = await startSandboxFixture({ backend })
    await writeFile('e\u0301 一.txt')
    expect([await runBash('ls e*'), await callTool('glob', { pattern: 'e*' })]).toEqual([
      'e\u0301 一.txt',
      'e\u0301 一.txt',
    ])
  })

  test('a background server persists across calls until the session ends', async () => {
    const { runBash, dispose } = await startSandboxFixture({ backend })
    const sleeper = `sleep ${randomInt(1e6, 1e7)}`
    await runBash(`node -e 'http.createServer((_, r) => r.end("served")).listen(8080)' & setsid ${sleeper} &`)
    await expect
      .poll(() => runBash(`node -e 'fetch("http://127.0.0.1:8080").then((r) => r.text()).then(console.log)'`), {
        timeout: 20_000,
      })
      .toBe('served')
    expect(await runBash('sleep 60', { timeoutMs: 50 })).toContain('timed out')
    expect(isRunning(sleeper)).toBe(true)
    await dispose()
    await expect.poll(() => isRunning(sleeper)).toBe(false)
  })

  test('commands and file tools share /tmp with the user', async () => {
    const { runBash, callTool, writeFile, readFile } = await startSandboxFixture({ backend })
    const file = join(createTempDirectory(), 'shared')
    await writeFile(file, 'tool\n')
    await runBash(`echo shell >>${file}`)
    expect([await callTool('read', { file_path: file }), readFile(file)]).toEqual([
      '1\ttool\n2\tshell',
      'tool\nshell\n',
    ])
  })

  test("cache writes go to an overlay and leave the user's caches unchanged", async () => {
    const { runBash, hasFile, readFile } = await startSandboxFixture({
      backend,
      files: { 'home/.cache/tool/old': 'old' },
    })
    await runBash('echo +new >>~/.cache/tool/old; mkdir ~/.cache/other')
    expect(await runBash('cat ~/.cache/tool/old; mkdir -p "$npm_config_cache" && echo writable')).toBe(
      'old+new\nwritable',
    )
    expect([readFile('home/.cache/tool/old'), hasFile('home/.cache/other'), hasFile('home/.npm')]).toEqual([
      'old',
      false,
      false,
    ])
  })

  test.skipIf(!isInstalled('cc'))('a compiler, a test runner and npm run', async () => {
    const files = {
      'work/a.c': 'int main() { return 0; }',
      'work/a.test.js': "require('node:test')('runs', () => require('node:child_process').execSync('./a.out'))",
      'work/package.json': '{ "scripts": { "test": "cc a.c && node --test --test-reporter=tap" } }',
    }
    expect(await (await startSandboxFixture({ backend, files })).runBash('npm test')).toMatch(/# pass 1\n# fail 0/)
  })

  test('each command has a fresh shell, and its own output and status', async () => {
    const { root, runBash } = await startSandboxFixture({
      backend,
      cwd: "开发 it's",
      files: { "开发 it's/script": 'echo named >/dev/stderr' },
    })
    expect(await runBash('cd /; export A=1; f() { :; }; printf "\\1no newline"; exit 7')).toBe(
      '\x01no newline\n[exit code: 7]',
    )
    expect(await runBash('pwd; echo "a${A}b"; type -t f; sh script')).toBe(`${root}/开发 it's\nab\n[stderr]\nnamed`)
    expect(await runBash("cat <<'EOF'\n$x 'q'\nEOF\nif")).toMatch(/^\$x 'q'\n.*syntax error.*exit code: 2/s)
    expect(await runBash('kill -9 $$')).toContain('[exit code: 137]')
    expect(await runBash('kill -9 -1')).toContain('SIGKILL')
    expect(await runBash('(sleep 1; echo stray) & echo now')).toBe('now')
    expect(await runBash('sleep 1; seq 200000')).toMatch(/^1\n2\n.*bytes cut here.*\n200000$/s)
    expect(await Promise.all(['a', 'b', 'c'].map((word) => runBash(`echo ${word}`)))).toEqual(['a', 'b', 'c'])
  })
})

test('a stream is split at its marker, for any chunking', async () => {
  const marker = Buffer.from('\x01mark')
  const bytes = fc
    .array(fc.constantFrom('\x01', 'm', 'a', 'r', '\x01mar'), { maxLength: 20 })
    .map((parts) => parts.join(''))
  const property = fc.property(bytes, fc.integer({ min: 1, max: 12 }), async (text, size) => {
    const output = new MarkedOutput(marker)
    let collected = ''
    const trailer = output.collectUntilMarker({ push: (chunk) => (collected += chunk), end() {} })
    const stream = Buffer.from(`${text}\x01mark007idle`)
    for (let offset = 0; offset < stream.length; offset += size) output.push(stream.subarray(offset, offset + size))
    expect([await trailer, collected]).toEqual(['007idle', text])
  })
  await fc.assert(property, { seed: 1, numRuns: 300 })
})
