import { mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { browserTest, Machine, openPage, startWeb, waitUntil } from '@dsh/testkit'
import { expect, test } from 'vitest'

const HOME = '../home/.dsh'
const PATCH = `${HOME}/cordis.patch.yml`
const BASE_PATCH = '- { id: session-title-model, disabled: true }\n- { id: session-projection-cache, disabled: true }\n'
const createPatch = (...rows) => `${BASE_PATCH}- insert: ${JSON.stringify(rows)}\n`
const createBashCall = (command) => ({ name: 'bash', args: { command } })

/** Returns the source of a plugin that logs when it starts and stops. */
const createLoggingPlugin = (label, preamble = '') => `${preamble}
export const apply = (ctx, config) => {
  console.log('start', ${label}, ...Object.values(config ?? {}))
  return () => console.log('stop', ${label})
}`

async function createFixture(files, { script = [], args = [], prepareEnvironment = (_testEnvironment) => {} } = {}) {
  const testEnvironment = new Machine({ [PATCH]: BASE_PATCH, ...files })
  prepareEnvironment(testEnvironment)
  await testEnvironment.play(script)
  const web = await startWeb(testEnvironment, args)
  const { run } = web
  async function callApi(endpoint, args = {}) {
    const headers = { authorization: `Bearer ${web.token}`, 'content-type': 'application/json' }
    const response = await fetch(`${web.url}/api/${endpoint}`, {
      method: 'POST',
      headers,
      body: JSON.stringify({ args }),
    })
    const result = await response.json()
    expect(result).toMatchObject({ ok: true })
    return result.value
  }
  /** Applies `change`, waits for `notice` on stderr, and returns the new stdout lines. */
  async function applyChange(change, notice) {
    const [stdoutOffset, stderrOffset] = [run.stdout.length, run.stderr.length]
    if (typeof change === 'function') await change()
    else testEnvironment.write(change)
    await waitUntil(() => expect(run.stderr.slice(stderrOffset)).toMatch(notice))
    await callApi('plugins/lag')
    return run.stdout.slice(stdoutOffset).split('\n').filter(Boolean)
  }
  const sendMessage = (id, text) => callApi('chat/send', { id, prompt: { text } })
  const waitForStatus = (id, status) =>
    waitUntil(async () => expect((await callApi('chat/open', { id })).state.status).toBe(status))
  const createSession = (cwd = testEnvironment.cwd) => callApi('sessions/create', { cwd })
  return { testEnvironment, web, run, callApi, applyChange, sendMessage, waitForStatus, createSession }
}

test('only changed rows restart, including after a save by rename', async () => {
  const [a, b] = ['a', 'b'].map((id) => ({ id, name: `./${id}.mjs` }))
  const createGroup = (...config) => ({ id: 'own', group: true, isolate: { store: true }, config })
  const { testEnvironment, applyChange } = await createFixture({
    [PATCH]: createPatch(createGroup(a, b)),
    [`${HOME}/a.mjs`]: createLoggingPlugin('"a"'),
    [`${HOME}/b.mjs`]: createLoggingPlugin('"b"'),
  })
  const saveByRename = (text) => () => {
    testEnvironment.write({ [`${PATCH}.new`]: text })
    renameSync(join(testEnvironment.cwd, `${PATCH}.new`), join(testEnvironment.cwd, PATCH))
  }
  expect(
    await applyChange(saveByRename(createPatch(createGroup(a, { ...b, config: { n: 1 } }))), 'Reloaded b.'),
  ).toEqual(['stop b', 'start b 1'])
  expect(await applyChange(saveByRename(`# moved\n${createPatch(createGroup(a))}`), 'Reloaded b.')).toEqual(['stop b'])
  const added = '- insert: [{ id: c, name: ../../b.mjs, config: { n: 2 } }]'
  expect(await applyChange({ [`${HOME}/profiles/web/cordis.patch.yml`]: added }, 'Reloaded c.')).toEqual(['start b 2'])
})

test('a plugin reloads with the files that it imports, as ES modules or CommonJS', async () => {
  const row = { id: 'p', name: './p.mjs' }
  const { applyChange } = await createFixture({
    [PATCH]: createPatch(row),
    [`${HOME}/p.mjs`]: createLoggingPlugin(
      'word + old',
      "import '@dsh/tools'; import { word } from './lib/a.mjs'; import old from './old.cjs'",
    ),
    [`${HOME}/lib/a.mjs`]: "export * from './b.mjs'",
    [`${HOME}/lib/b.mjs`]: 'export const word = "one"',
    [`${HOME}/old.cjs`]: "module.exports = require('./older')",
    [`${HOME}/older.js`]: 'module.exports = 1',
  })
  expect(await applyChange({ [`${HOME}/lib/b.mjs`]: 'export const word = "two"' }, 'Reloaded p.')).toEqual([
    'stop one1',
    'start two1',
  ])
  expect(await applyChange({ [`${HOME}/older.js`]: 'module.exports = 2' }, 'Reloaded p.')).toEqual([
    'stop two1',
    'start two2',
  ])
  expect(await applyChange({ [PATCH]: createPatch({ ...row, config: { n: 3 } }) }, 'Reloaded p.')).toEqual([
    'stop two2',
    'start two2 3',
  ])
  expect(await applyChange({ [`${HOME}/lib/a.mjs`]: "export * from './c.mjs'" }, /Not reloaded.*c\.mjs/)).toEqual([])
  expect(await applyChange({ [`${HOME}/lib/c.mjs`]: 'export const word = "new"' }, 'Reloaded p.')).toEqual([
    'stop two2',
    'start new2 3',
  ])
})

test('a linked bundle reloads after a patch edit and after a rebuild', async () => {
  const manifest = {
    name: 'mine',
    type: 'module',
    exports: './dist/index.js',
    dsh: { bundle: { patch: './patch.yml' } },
  }
  const { testEnvironment, applyChange } = await createFixture(
    {
      '../mine/package.json': JSON.stringify(manifest),
      '../mine/patch.yml': '- insert: [{ id: mine, name: mine }]',
      '../mine/dist/index.js': createLoggingPlugin(1),
      [`${HOME}/profiles/web/package.json`]: '{"dsh":{"profile":{"bundles":["@dsh/base","@dsh/web-app","mine"]}}}',
    },
    {
      prepareEnvironment({ dshHome, root }) {
        mkdirSync(join(dshHome, 'profiles/web/node_modules'))
        symlinkSync(join(root, 'mine'), join(dshHome, 'profiles/web/node_modules/mine'))
      },
    },
  )
  const patch = { '../mine/patch.yml': '- insert: [{ id: mine, name: mine, config: { n: x } }]' }
  expect(await applyChange(patch, 'Reloaded mine.')).toEqual(['stop 1', 'start 1 x'])
  rmSync(join(testEnvironment.root, 'mine/dist'), { recursive: true })
  expect(await applyChange({ '../mine/dist/index.js': createLoggingPlugin(2) }, 'Reloaded mine.')).toEqual([
    'stop 1',
    'start 2 x',
  ])
})

test('an invalid edit is reported and keeps the last valid tree until it is fixed', async () => {
  const validPatch = createPatch({ id: 'p', name: './p.mjs', optional: true })
  const { applyChange, callApi } = await createFixture({
    [PATCH]: validPatch,
    [`${HOME}/p.mjs`]: createLoggingPlugin(1),
  })
  for (const [edit, expectedError] of [
    ['- id: [', /cordis.patch.yml:\d+: invalid YAML/],
    ['- id: tool-bsah', /Did you mean "tool-bash"/],
    ['- { id: agent-loop, config: { maxParallel: 1 } }', /unknown config key "maxParallel"/],
    ['- { id: webserver, config: { port: 1 } }', /would stop "web-app". Restart dsh/],
    ['- { id: hmr, disabled: true }', /"hmr": it cannot change while dsh runs/],
    ['- { id: fs, disabled: true }', /nothing else provides the service "fs"/],
  ] as const)
    expect(await applyChange({ [PATCH]: validPatch + edit }, expectedError)).toEqual([])
  expect(await applyChange({ [PATCH]: validPatch, [`${HOME}/p.mjs`]: 'export const = 1' }, /cannot load/)).toEqual([])
  const throwing = 'export function apply() { throw new Error("boom") }'
  expect(await applyChange({ [`${HOME}/p.mjs`]: throwing }, /last good.*boom/)).toEqual(['stop 1', 'start 1'])
  expect(await callApi('plugins/lag')).toMatchObject({ kind: 'failed', text: expect.stringContaining('boom') })
  const states = (await callApi('plugins/list')).map(({ state }) => state)
  expect(new Set(states)).toEqual(new Set(['active', 'disabled']))

  expect(await applyChange({ [`${HOME}/p.mjs`]: createLoggingPlugin(2) }, 'Reloaded p.')).toEqual(['stop 1', 'start 2'])
  expect(await callApi('plugins/lag')).toBeNull()
})

test('agent-writable files require /reload, even together with a trusted edit', async () => {
  const { testEnvironment, run, applyChange, callApi, createSession } = await createFixture(
    {
      'p.yml': '- insert: [{ id: p, name: ./p.mjs }]',
      'p.mjs': createLoggingPlugin(1),
      '../other/q.mjs': createLoggingPlugin('"q"'),
    },
    { args: ['--patch', 'p.yml'] },
  )
  const id = await createSession()
  const runReloadCommand = () => callApi('chat/runCommand', { id, line: '/reload' })
  expect(
    await applyChange({ 'p.mjs': createLoggingPlugin(2, 'console.log("imported")') }, /may have written \S+p\.mjs/),
  ).toEqual([])
  const edits = {
    'p.yml': '- insert: [{ id: p, name: ./p.mjs, disabled: !!js console.log("evaluated") }]',
    [PATCH]: createPatch({ id: 'q', name: '../../other/q.mjs' }),
  }
  expect(await applyChange(edits, /may have written \S+p\.yml/)).toEqual([])
  expect(await applyChange(runReloadCommand, 'Reloaded p, q.')).toEqual([
    'evaluated',
    'imported',
    'stop 1',
    'start q',
    'start 2',
  ])

  // A directory is agent-writable once a session uses it as its working directory.
  await applyChange({ '../other/q.mjs': createLoggingPlugin('"r"') }, 'Reloaded q.')
  await createSession(join(testEnvironment.root, 'other'))
  await applyChange({ '../other/q.mjs': createLoggingPlugin('"s"') }, /may have written \S+q\.mjs/)
  expect(run.stdout).not.toContain('start s')
})

test('an agent-writable linked bundle cannot drop its patch or link to other code without confirmation', async () => {
  const createManifest = (patch) => ({
    'mine/package.json': JSON.stringify({ name: 'mine', type: 'module', main: 'index.js', dsh: { bundle: { patch } } }),
  })
  const { testEnvironment, run, applyChange } = await createFixture(
    {
      ...createManifest('patch.yml'),
      'mine/patch.yml': '- insert: [{ id: mine, name: mine }]',
      'mine/index.js': createLoggingPlugin(1),
      '../other.mjs': createLoggingPlugin(2),
      [`${HOME}/profiles/web/package.json`]: '{"dsh":{"profile":{"bundles":["@dsh/base","@dsh/web-app","mine"]}}}',
    },
    {
      prepareEnvironment({ dshHome, cwd }) {
        mkdirSync(join(dshHome, 'profiles/web/node_modules'))
        symlinkSync(join(cwd, 'mine'), join(dshHome, 'profiles/web/node_modules/mine'))
      },
    },
  )
  const touched = { 'mine/patch.yml': testEnvironment.read('mine/patch.yml') }
  await applyChange({ ...createManifest([]), ...touched }, /may have written \S+package\.json/)
  rmSync(join(testEnvironment.cwd, 'mine/index.js'))
  symlinkSync(join(testEnvironment.root, 'other.mjs'), join(testEnvironment.cwd, 'mine/index.js'))
  await applyChange(createManifest('patch.yml'), /may have written \S+index\.js/)
  expect(run.stdout).not.toMatch(/stop 1|start 2/)
})

test('a config change runs the confirmed code, even if its name now resolves elsewhere', async () => {
  const row = { id: 'p', name: '../../work/p.mjs' }
  const files = {
    [PATCH]: createPatch(row),
    'p.mjs': createLoggingPlugin(1),
    'node_modules/other.mjs': createLoggingPlugin(2),
  }
  const { testEnvironment, applyChange } = await createFixture(files)
  rmSync(join(testEnvironment.cwd, 'p.mjs'))
  symlinkSync('node_modules/other.mjs', join(testEnvironment.cwd, 'p.mjs'))
  const edit = { [PATCH]: createPatch({ ...row, config: { n: 'x' } }) }
  expect(await applyChange(edit, 'Reloaded p.')).toEqual(['stop 1', 'start 1 x'])
})

test('a patch read from a pipe stays applied', async () => {
  const testEnvironment = new Machine({ [PATCH]: BASE_PATCH, [`${HOME}/p.mjs`]: createLoggingPlugin(1) })
  const script = '"$@" --patch <(echo "- { id: tool-bash, disabled: true }") --no-open --port 0'
  const run = testEnvironment.start(['web'], ['bash', '-c', `exec ${script}`, 'bash'])
  await waitUntil(() => run.stdout.includes('is running'))
  testEnvironment.write({ [PATCH]: createPatch({ id: 'p', name: './p.mjs' }) })
  await waitUntil(() => run.stderr.endsWith('\n'))
  expect(run.stderr).toBe('dsh: Reloaded p.\n')
})

test('a trusted directory reloads without confirmation', async () => {
  const { applyChange } = await createFixture(
    {
      'p.yml': '- insert: [{ id: p, name: ./p.mjs }]\n- { id: hmr, config: { trust: [!!js process.cwd()] } }',
      'p.mjs': createLoggingPlugin(1),
    },
    { args: ['--patch', 'p.yml'] },
  )
  expect(await applyChange({ 'p.mjs': createLoggingPlugin(2) }, 'Reloaded p.')).toEqual(['stop 1', 'start 2'])
})

/** Denies `touch`, but only once the file `go` exists in the home. */
const createSlowGuard = (label) => `import { existsSync } from 'node:fs'
import { setTimeout } from 'node:timers/promises'
export const inject = ['tools', 'launch']
export async function apply(ctx) {
  console.log('starting ${label}')
  while (!existsSync(ctx.launch.home + '/go-${label}')) await setTimeout(10)
  ctx.tools.guard((exec) => (exec.arguments.command.includes('touch') ? 'guard ${label}' : undefined))
}`

test('a reload waits for running turns, and new turns wait for the reload', async () => {
  const { testEnvironment, run, applyChange, sendMessage, waitForStatus, createSession } = await createFixture(
    {
      [PATCH]: createPatch({ id: 'g', name: './g.mjs' }),
      [`${HOME}/g.mjs`]: createSlowGuard('old'),
      [`${HOME}/go-old`]: '',
    },
    {
      script: ({ messages }) =>
        messages.at(-1).role === 'tool' ? undefined : { calls: [createBashCall(messages.at(-1).content)] },
    },
  )
  const [old, fresh] = [await createSession(), await createSession()]
  await sendMessage(old, 'until [ -e done ]; do sleep 0.05; done')
  await waitForStatus(old, 'running')
  expect(
    await applyChange({ [`${HOME}/g.mjs`]: createSlowGuard('new') }, 'Reloading g once the running turns'),
  ).toEqual([])
  testEnvironment.write({ done: '' })
  await waitUntil(() => expect(run.stdout).toContain('starting new'))

  const ids = [old, fresh, await createSession()]
  for (const id of ids) await sendMessage(id, 'touch leak')
  const requestCount = testEnvironment.model.requests.length
  await applyChange({ [`${HOME}/go-new`]: '' }, 'Reloaded g.')
  for (const id of ids) await waitForStatus(id, 'idle')
  const answers = testEnvironment.model.requests
    .slice(requestCount)
    .flatMap(({ messages }) => (messages.at(-1).role === 'tool' ? messages.at(-1).content : []))
  expect(answers).toEqual(ids.map(() => expect.stringContaining('guard new')))
})

test('tool calls are denied if the rollback also fails', async () => {
  const once = 'let runs = 0; export function apply() { if (runs++) throw new Error("only once") }'
  const { testEnvironment, applyChange, sendMessage, waitForStatus, createSession } = await createFixture(
    { [PATCH]: createPatch({ id: 'g', name: './g.mjs' }), [`${HOME}/g.mjs`]: once },
    {
      script: ({ messages }) => (messages.at(-1).role === 'tool' ? undefined : { calls: [createBashCall('echo ran')] }),
    },
  )
  const id = await createSession()
  const runTurn = async () => (
    await sendMessage(id, 'go'),
    await waitForStatus(id, 'idle'),
    testEnvironment.results.at(-1)
  )
  await applyChange(
    { [`${HOME}/g.mjs`]: 'export function apply() { throw new Error("boom") }' },
    /every tool call is denied.*boom/,
  )
  expect(await runTurn()).toContain('a plugin is missing')
  await applyChange({ [`${HOME}/g.mjs`]: createLoggingPlugin(1) }, 'Reloaded g.')
  expect(await runTurn()).toContain('ran')
})

test('a session keeps its history and its mode when the loop or the policy restarts', async () => {
  const { testEnvironment, applyChange, callApi, sendMessage, waitForStatus, createSession } = await createFixture(
    { 'p.yml': '' },
    { script: () => ({ text: 'ok' }), args: ['--patch', 'p.yml'] },
  )
  const id = await createSession()
  const { choices } = (await callApi('chat/open', { id })).state
  await callApi('chat/choose', { id, choices: { ...choices, mode: 'read-only' } })
  const edits = [
    '- { id: agent-loop, config: { maxParallelCalls: 2 } }',
    '- { id: sandbox-policy, config: { network: true } }',
  ]
  for (const [index, edit] of edits.entries()) {
    await sendMessage(id, `message ${index}`)
    await waitForStatus(id, 'idle')
    await applyChange({ 'p.yml': edit }, 'type /reload')
    await applyChange(() => callApi('chat/runCommand', { id, line: '/reload' }), 'Reloaded')
  }
  await sendMessage(id, 'message 2')
  await waitForStatus(id, 'idle')
  expect(JSON.stringify(testEnvironment.model.requests.at(-1).messages)).toMatch(/message 0.*message 1.*message 2/)
  expect((await callApi('chat/open', { id })).state.choices.mode).toBe('read-only')
})

browserTest('the plugin tree shows why an edit was rejected, and then the new row', async () => {
  const { testEnvironment, web } = await createFixture({ [`${HOME}/p.mjs`]: createLoggingPlugin(1) })
  const { page, errors } = await openPage(web.link)
  await page.getByRole('textbox').first().waitFor()
  await page.goto(`${web.url}/settings/tree`)
  await page.getByText('agent-loop', { exact: true }).waitFor()
  testEnvironment.write({ [PATCH]: '- id: tool-bsah' })
  const notice = page.getByText(/Not reloaded.*Did you mean "tool-bash"/)
  await notice.waitFor()
  testEnvironment.write({ [PATCH]: createPatch({ id: 'brand-new', name: './p.mjs' }) })
  await page.getByText('brand-new', { exact: true }).waitFor()
  await notice.waitFor({ state: 'detached' })
  expect(errors).toEqual([])
})
