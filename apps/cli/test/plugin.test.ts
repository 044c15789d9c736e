import { execFileSync } from 'node:child_process'
import { existsSync, lstatSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { Machine, writeFiles } from '@dsh/testkit'
import { expect, test } from 'vitest'
import { createBundleFiles, packTarball, Registry } from './registry.ts'

async function createFixture() {
  const testEnvironment = new Machine()
  const registry = await new Registry().start()
  testEnvironment.env.npm_config_registry = registry.url
  const model = await testEnvironment.play(() => ({ text: 'ok' }))
  const profiles = join(testEnvironment.dshHome, 'profiles')
  const dir = join(profiles, 'headless')
  const tryPlugin = (...args) => testEnvironment.dsh(['plugin', ...args])
  async function runPlugin(...args) {
    const run = await tryPlugin(...args)
    expect(run.code, run.stderr).toBe(0)
    return run.stdout
  }
  /** Runs a task, and returns the bundles whose prompt sections were sent to the model. */
  async function getActiveBundles(profile = 'headless') {
    expect(await testEnvironment.dsh(['--profile', profile, 'task'])).toMatchObject({ code: 0, stderr: '' })
    return String(model.requests.at(-1).messages[0].content).match(/\S+ \S+(?= is on)/g) ?? []
  }
  const takeSnapshot = () =>
    readdirSync(profiles, { recursive: true, encoding: 'utf8' })
      .filter((path) => lstatSync(join(profiles, path)).isFile())
      .sort()
      .map((path) => [path, readFileSync(join(profiles, path), 'utf8')])
  const writeDirectory = (name, files) => writeFiles(join(testEnvironment.cwd, name), files)
  return {
    testEnvironment,
    registry,
    profiles,
    dir,
    tryPlugin,
    runPlugin,
    getActiveBundles,
    takeSnapshot,
    writeDirectory,
  }
}

const createMarkerCommand = (testEnvironment, markerName) => `touch ${join(testEnvironment.cwd, markerName)}`
const listMarkers = (testEnvironment) => readdirSync(testEnvironment.cwd).filter((name) => name.startsWith('ran-'))

test('a bundle from the registry is added without its peers, updated and removed', async () => {
  const { registry, dir, runPlugin, getActiveBundles } = await createFixture()
  registry.publish(createBundleFiles('helper'))
  const requirements = { dependencies: { helper: '1' }, peerDependencies: { '@deepseek-ai/cordis': '*' } }
  registry.publish(createBundleFiles('@me/a', '1.0.0', requirements))
  expect(await runPlugin('add', '@me/a')).toBe('Added @me/a 1.0.0 to the profile headless.\n')
  expect(await getActiveBundles()).toEqual(['@me/a 1.0.0'])
  expect(registry.requests.join()).not.toContain('deepseek')

  for (const version of ['1.1.0', '2.0.0']) registry.publish(createBundleFiles('@me/a', version, requirements))
  expect(await runPlugin('update')).toContain('from 1.0.0 to 1.1.0')
  expect(await runPlugin('update', '@me/a', '--latest')).toContain('from 1.1.0 to 2.0.0')
  const listed = JSON.parse(await runPlugin('list', '--json'))
  expect(listed.at(-1)).toEqual({ name: '@me/a', version: '2.0.0', source: '^2.0.0', state: 'on' })

  await runPlugin('remove', '@me/a')
  expect([await getActiveBundles(), existsSync(join(dir, 'node_modules/@me/a'))]).toEqual([[], false])
})

test('a directory is linked without npm into a new profile, and removal keeps its files', async () => {
  const { testEnvironment, runPlugin, getActiveBundles, writeDirectory } = await createFixture()
  writeDirectory('my bundle', createBundleFiles('a', '1.0.0', { dependencies: { '@deepseek-ai/schemastery': '^3' } }))
  testEnvironment.env.PATH = ''
  await runPlugin('add', '@dsh/headless', './my bundle', '--profile', 'work')
  writeDirectory('my bundle', createBundleFiles('a', '2.0.0'))
  expect(await getActiveBundles('work')).toEqual(['a 2.0.0'])
  await runPlugin('--profile', 'work', 'remove', 'a')
  expect([await getActiveBundles('work'), readdirSync(join(testEnvironment.cwd, 'my bundle')).length]).toEqual([[], 3])
})

test('built-in bundles precede installed ones, which may patch their rows', async () => {
  const { runPlugin, writeDirectory } = await createFixture()
  writeDirectory('a', createBundleFiles('a', '1.0.0', { dependencies: null }))
  await runPlugin('--profile', 'work', 'add', './a', '@dsh/headless')
  await runPlugin('--profile', 'work', 'remove', '@dsh/base')
  await runPlugin('--profile', 'work', 'add', '@dsh/base')
  const listed = JSON.parse(await runPlugin('--profile', 'work', 'list', '--json'))
  expect(listed.map(({ name }) => name)).toEqual(['@dsh/base', '@dsh/headless', 'a'])
})

test('a linked directory gets its dependencies, and neither it nor a deleted tarball breaks later changes', async () => {
  const { testEnvironment, registry, dir, runPlugin, getActiveBundles, writeDirectory } = await createFixture()
  registry.publish(createBundleFiles('c'))
  const scripts = { prepare: createMarkerCommand(testEnvironment, 'ran-prepare') }
  writeDirectory(
    'a',
    createBundleFiles('a', '1.0.0', { scripts, dependencies: { c: '1' }, devDependencies: { unpublished: '1' } }),
  )
  testEnvironment.write({ 'b.tgz': packTarball(createBundleFiles('b', '0.1.0')) })
  await runPlugin('add', './a', 'b.tgz')
  testEnvironment.write({ 'b.tgz': packTarball(createBundleFiles('b')) })
  await runPlugin('add', 'b.tgz')
  rmSync(join(testEnvironment.cwd, 'b.tgz'))
  await runPlugin('add', 'c', '--allow-scripts')
  expect(await getActiveBundles()).toEqual(['a 1.0.0', 'b 1.0.0', 'c 1.0.0'])
  expect([listMarkers(testEnvironment), readdirSync(join(dir, 'tarballs')).length]).toEqual([[], 1])
  expect(existsSync(join(testEnvironment.cwd, 'a/node_modules/c/index.js'))).toBe(true)
})

test('install scripts run only with --allow-scripts, and only for the named package', async () => {
  const { testEnvironment, registry, runPlugin } = await createFixture()
  const createScriptedBundle = (name, manifest = {}) =>
    createBundleFiles(name, '1.0.0', {
      scripts: { postinstall: createMarkerCommand(testEnvironment, `ran-${name}`) },
      ...manifest,
    })
  for (const files of [
    createScriptedBundle('a', { dependencies: { native: '1' } }),
    createScriptedBundle('native'),
    createScriptedBundle('b'),
  ])
    registry.publish(files)
  expect(await runPlugin('add', 'a', 'b')).toContain('scripts of a, b, native were not run')
  expect(listMarkers(testEnvironment)).toEqual([])
  await runPlugin('add', 'a', '--allow-scripts')
  expect(listMarkers(testEnvironment)).toEqual(['ran-a', 'ran-native'])
})

test('a git repository is built only with --allow-scripts, and tracks its branch', async () => {
  const { testEnvironment, tryPlugin, runPlugin, getActiveBundles, writeDirectory } = await createFixture()
  const runGit = (...args) =>
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@t', ...args], {
      cwd: join(testEnvironment.cwd, 'repo'),
    })
  function commitVersion(version) {
    const prepare = `${createMarkerCommand(testEnvironment, 'ran-prepare')} && cp source.js index.js`
    const { 'index.js': source, ...files } = createBundleFiles('a', version, { scripts: { prepare } })
    writeDirectory('repo', { ...files, 'source.js': source })
    for (const args of [
      ['-c', 'init.defaultBranch=main', 'init', '-q'],
      ['add', '.'],
      ['commit', '-qm', version],
    ])
      runGit(...args)
  }
  commitVersion('1.0.0')
  const url = `git+file://${testEnvironment.cwd}/repo`
  expect(await tryPlugin('add', url)).toMatchObject({ code: 2, stderr: expect.stringContaining('--allow-scripts') })
  expect(listMarkers(testEnvironment)).toEqual([])
  await runPlugin('add', url, '--allow-scripts')
  await runPlugin('add', url, '--allow-scripts')
  commitVersion('1.1.0')
  await runPlugin('update', '--allow-scripts')
  expect(await getActiveBundles()).toEqual(['a 1.1.0'])
})

test("a git repository's .npmrc runs nothing, and its development dependencies are not fetched", async () => {
  const { testEnvironment, registry, runPlugin, getActiveBundles, writeDirectory } = await createFixture()
  const repo = join(testEnvironment.cwd, 'repo')
  const devDependencies = { unpublished: '1', other: `git+file://${repo}` }
  writeDirectory('repo', {
    ...createBundleFiles('a', '1.0.0', { scripts: { build: 'true' }, devDependencies }),
    '.npmrc': `git=${repo}/git.sh`,
    'git.sh': `#!/bin/sh\n${createMarkerCommand(testEnvironment, 'ran-git')}\nexec git "$@"`,
  })
  const commit =
    'chmod +x git.sh && git init -qb main && git add . && git -c user.name=t -c user.email=t@t commit -qm a'
  execFileSync('sh', ['-c', commit], { cwd: repo })
  await runPlugin('add', `git+file://${repo}`)
  expect([listMarkers(testEnvironment), registry.requests, await getActiveBundles()]).toEqual([[], [], ['a 1.0.0']])
})

test("one bundle's zod does not shadow the zod that dsh supplies to another", async () => {
  const { testEnvironment, registry, runPlugin, getActiveBundles } = await createFixture()
  registry.publish(createBundleFiles('zod', '3.0.0'))
  registry.publish(createBundleFiles('a', '1.0.0', { dependencies: { zod: '3' } }))
  const files = createBundleFiles('b')
  testEnvironment.write({
    'b.tgz': packTarball({ ...files, 'index.js': `import { iso } from 'zod'\n${files['index.js']}` }),
  })
  await runPlugin('add', 'a', 'b.tgz')
  expect(await getActiveBundles()).toEqual(['a 1.0.0', 'b 1.0.0'])
})

test('a rejected change reports its cause and modifies no profile', async () => {
  const { testEnvironment, registry, tryPlugin, runPlugin, takeSnapshot, writeDirectory } = await createFixture()
  writeDirectory('good', createBundleFiles('good'))
  writeDirectory('other', createBundleFiles('other'))
  writeDirectory('plain', { 'package.json': '{ "name": "plain" }' })
  writeDirectory('clash', {
    ...createBundleFiles('clash'),
    'cordis.patch.yml': '- insert: [{ id: a, name: clash }, { id: a, name: clash }]',
  })
  writeDirectory('escape', createBundleFiles('../escape'))
  writeDirectory('unbuilt', createBundleFiles('unbuilt', '1.0.0', { exports: './dist/index.js' }))
  testEnvironment.write({ 'cut.tgz': packTarball(createBundleFiles('cut')).subarray(0, 60) })
  registry.publish({ ...createBundleFiles('good', '2.0.0'), 'cordis.patch.yml': '- insert: [' })
  await runPlugin('add', './good')
  const before = takeSnapshot()

  for (const [args, reason] of [
    ['add ./other ./plain', 'plain is not a bundle'],
    ['add ./plain --profile fresh', '--no-bundle'],
    ['add ./clash', 'dsh: clash/cordis.patch.yml:1: row "a": the id is taken'],
    ['add good@2', 'dsh: good/cordis.patch.yml:1: invalid YAML'],
    ['add ./unbuilt', 'not in the package'],
    ['add ./escape', 'needs a "name"'],
    ['add ./absent', 'no file or directory'],
    ['add ', 'a blank name'],
    ['add absent', 'Not Found'],
    ['add cut.tgz', 'npm install failed'],
    ['add other', 'Write ./other for the directory'],
    ['add ./other --profile ../up', 'cannot name a profile'],
    ['add ./other --allow-scripts=false', 'does not take an argument'],
    ['remove good goof', 'Did you mean "good"?'],
    ['remove good --profile headles', 'Did you mean "headless"?'],
    ['ad x', 'Did you mean "add"?'],
  ]) {
    expect(await tryPlugin(...args.split(' ')), args).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(reason),
    })
    expect(takeSnapshot(), args).toEqual(before)
  }
  await runPlugin('add', './plain', '--no-bundle')
  expect(await runPlugin('list')).toMatch(/plain +- +no layer/)
})

test('a bundle with a missing directory can be removed, and a patch that references it is reported', async () => {
  const { testEnvironment, dir, tryPlugin, runPlugin, writeDirectory } = await createFixture()
  for (const name of ['a', 'b']) writeDirectory(name, createBundleFiles(name))
  await runPlugin('add', './a')
  rmSync(join(testEnvironment.cwd, 'a'), { recursive: true })
  expect(await runPlugin('list')).toMatch(/a +- +missing/)
  await runPlugin('add', './b')
  writeFiles(dir, { 'cordis.patch.yml': '- { id: a, disabled: true }' })
  const stderr = expect.stringContaining('cordis.patch.yml:1: row "a": no row has this id')
  expect(await tryPlugin('remove', 'a')).toMatchObject({ code: 0, stderr })
})

test('concurrent commands all take effect, and keep a manually installed bundle', async () => {
  const { registry, dir, runPlugin, getActiveBundles, writeDirectory } = await createFixture()
  writeFiles(join(dir, 'node_modules/d'), createBundleFiles('d'))
  const bundles = ['@dsh/base', '@dsh/headless', 'd']
  writeFiles(dir, { 'package.json': JSON.stringify({ dsh: { profile: { bundles } } }) })
  registry.publish(createBundleFiles('a'))
  for (const name of ['b', 'c']) writeDirectory(name, createBundleFiles(name))
  await Promise.all(['a', './b', './c'].map((specifier) => runPlugin('add', specifier)))
  expect(await getActiveBundles()).toEqual(['a 1.0.0', 'b 1.0.0', 'c 1.0.0', 'd 1.0.0'])
})

test.each(['SIGINT', 'SIGKILL'] as const)(
  '%s during a download changes nothing, and blocks no later command',
  async (signal) => {
    const { testEnvironment, registry, profiles, runPlugin, getActiveBundles, writeDirectory } = await createFixture()
    registry.publish(createBundleFiles('a'))
    writeDirectory('b', createBundleFiles('b'))
    const run = testEnvironment.start(['plugin', 'add', 'a'])
    registry.gate = run.ended
    await expect.poll(() => registry.requests.join()).toContain('.tgz')
    run.child.kill(signal)
    await run.ended
    expect(await getActiveBundles()).toEqual([])
    await runPlugin('add', 'a', './b')
    expect(await getActiveBundles()).toEqual(['a 1.0.0', 'b 1.0.0'])
    expect(readdirSync(profiles).sort()).toEqual(['.locks', 'headless'])
  },
)

test.each([0, 1, 2])(
  'a change that was interrupted after %i of its renames is completed by the next start',
  async (renameCount) => {
    const { profiles, dir, runPlugin, getActiveBundles, writeDirectory } = await createFixture()
    for (const name of ['old', 'new']) writeDirectory(name, createBundleFiles(name))
    await runPlugin('add', './old')
    await runPlugin('add', '@dsh/headless', './new', '--profile', 'next')
    const pending = join(profiles, '.pending-headless')
    renameSync(join(profiles, 'next'), pending)
    if (renameCount > 0) renameSync(join(dir, 'node_modules'), join(pending, 'old-node_modules'))
    if (renameCount > 1) renameSync(join(pending, 'node_modules'), join(dir, 'node_modules'))
    expect([await getActiveBundles(), existsSync(pending)]).toEqual([['new 1.0.0'], false])
  },
)
