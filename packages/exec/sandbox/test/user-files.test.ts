import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { createTempDirectory, writeFiles } from '@dsh/testkit'
import { describe, expect, test, vi } from 'vitest'
import { CLOCK_RESOLUTION_MS } from '../src/paths.ts'
import { removeSecrets } from '../src/secret-filters.ts'
import { BACKENDS, startSandboxFixture } from './fixture.ts'

const NPMRC = 'ignore-scripts=true\n//example.invalid/:_authToken=dummy-secret\n'

describe.each(BACKENDS)("the user's files under %s", (backend) => {
  test('commands and file tools read ~/.npmrc without its token', async () => {
    const { runBash, callTool } = await startSandboxFixture({ backend, files: { 'home/.npmrc': NPMRC } })
    const results = [await runBash('cat ~/.npmrc'), await callTool('read', { file_path: '~/.npmrc' })]
    for (const result of results) expect(result).toMatch(/^(?!.*dummy-secret).*ignore-scripts=true.*secrets/s)
  })

  test('a token that the user adds later is removed too', async () => {
    const { root, runBash, callTool } = await startSandboxFixture({ backend, files: { 'home/.npmrc': 'fund=false\n' } })
    await runBash('true')
    writeFiles(root, { 'home/.npmrc': NPMRC })
    expect(await runBash('cat ~/.npmrc')).toBe('ignore-scripts=true')
    expect(await callTool('read', { file_path: '~/.npmrc' })).not.toContain('dummy-secret')
  })

  test('earlier files in /tmp are read-only, even beside a workspace', async () => {
    const directory = createTempDirectory({ notes: 'mine' }, '/tmp')
    await setTimeout(2 * CLOCK_RESOLUTION_MS)
    const { runBash, writeFile, readFile, hasFile } = await startSandboxFixture({ backend, parent: '/tmp' })
    expect(await runBash(`rm -rf ${directory}; touch ../outside inside "$TMPDIR/."`)).toContain('before this session')
    expect(await writeFile(join(directory, 'new'))).toContain('--add-dir')
    expect([readFile(join(directory, 'notes')), hasFile('outside'), hasFile('work/inside')]).toEqual([
      'mine',
      false,
      true,
    ])
  })

  test.each([
    ['ls ~/.config/sops', /\.config\/sops exists, but is hidden.*danger-full-access/],
    ['touch ../outside; true', /read-only path.*writable_dir/],
    ['echo "$EXAMPLE_TOKEN"', /removes EXAMPLE_TOKEN.*allowEnv/],
    ['touch ~/.cache/tool', /\.cache\/tool went to a temporary layer.*writable_dir/],
    [
      'git init -q; git -c user.name=t -c user.email=t@example.com -c gpg.program=false commit -S -m a --allow-empty; true',
      /signing keys.*danger-full-access/,
    ],
  ])('%s succeeds and reports its denial', async (command, expected) => {
    const files = { 'home/.config/sops/age/keys.txt': 'dummy-secret', 'home/.cache/old': '' }
    const { runBash } = await startSandboxFixture({ backend, files })
    vi.stubEnv('EXAMPLE_TOKEN', 'dummy-secret')
    expect(await runBash(command)).toMatch(expected)
  })
})

test.each([
  [
    'npm',
    'always-auth=true\n//a.invalid:8080/b/:_password=x\n; _auth = x\n@a:registry=https://a.invalid/',
    'always-auth=true\n@a:registry=https://a.invalid/',
  ],
  ['pip', '[global]\nindex-url = https://user:x@a.invalid/simple', '[global]\nindex-url = https://a.invalid/simple'],
  ['an npm scope', '@auth0:registry=https://a.invalid/\n@a:_authToken=x', '@auth0:registry=https://a.invalid/'],
  ['a Yarn scope', 'npmScopes:\n  auth:\n    npmAuthIdent: x\n    a: b', 'npmScopes:\n  auth:\n    a: b'],
  [
    'JVM arguments',
    'org.gradle.jvmargs=-Dhttp.proxyPassword=x -Xmx1g',
    'org.gradle.jvmargs=-Dhttp.proxyPassword="" -Xmx1g',
  ],
  ['Maven', '<server><id>a</id><password>\nx</password></server>', '<server><id>a</id></server>'],
  ['Gradle', 'signing.password=x\\\ny\norg.gradle.caching=true', 'org.gradle.caching=true'],
  ['Yarn 1', '"//a.invalid/:_authToken" "x"\nignore-scripts true', 'ignore-scripts true'],
  [
    'Yarn',
    'npmRegistries:\n  //a.invalid:\n    npmAuthToken: >\n      x\n    npmAlwaysAuth: true',
    'npmRegistries:\n  //a.invalid:\n    npmAlwaysAuth: true',
  ],
  [
    'Cargo',
    '[registry]\ntoken = """\nx\n"""\na = { index = "b", token = "x" }',
    '[registry]\na = { index = "b", token = "" }',
  ],
])('removeSecrets preserves only the settings of %s', (_, text, expected) => {
  expect(removeSecrets(text)).toBe(expected)
})
