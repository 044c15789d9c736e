import { join } from 'node:path'
import { createTempDirectory, writeFiles } from '@dsh/testkit'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { composeLayers } from '../src/compose.ts'
import { composeProfile, dumpRows, resolveDshHome } from '../src/index.ts'
import { readPatch } from '../src/profile.ts'

const createLayer = (name, value) => ({ name, kind: 'overlay', patch: { file: name, value } })
const toPlainRows = (rows) =>
  rows.map(({ fields, children }) => (children ? { ...fields, config: toPlainRows(children) } : fields))
const BASE = [{ insert: [{ id: 'tool-bash', name: 'bash', config: { a: 1, b: 1 } }] }]
const bundles = { '@dsh/base': [{ file: '@dsh/base/patch.yml', value: BASE }], '@dsh/headless': [] }
const createManifest = (...names) => JSON.stringify({ dsh: { profile: { bundles: names } } })

function composeTestProfile(files, options = {}) {
  const home = createTempDirectory(files)
  const warnings = []
  const patches = 'a.yml' in files ? [join(home, 'a.yml')] : []
  const warn = (text) => warnings.push(text)
  return { home, warnings, rows: composeProfile({ home, profile: 'headless', bundles, patches, warn, ...options }) }
}

test('the home is the argument, else a DSH_HOME that is not blank, else ~/.dsh', () => {
  expect(resolveDshHome('/a', { DSH_HOME: '/b' })).toBe('/a')
  expect(resolveDshHome(undefined, { DSH_HOME: '/b' })).toBe('/b')
  expect(resolveDshHome(undefined, { DSH_HOME: ' ' })).toBe(resolveDshHome('~/.dsh'))
})

test('layers apply in order and replace fields without merging', async () => {
  const { rows } = composeTestProfile({
    'profiles/headless/cordis.patch.yml': '- { id: tool-bash, disabled: true, optional: true, config: { a: 2 } }',
    'cordis.patch.yml': '- { id: tool-bash, disabled: false, config: { a: 3 } }',
    'a.yml': '\uFEFF- id: tool-bash\r\n  config: { c: 4 }\r\n',
  })
  expect(toPlainRows(await rows)).toEqual([
    { id: 'tool-bash', name: 'bash', disabled: false, optional: true, config: { c: 4 } },
  ])
  expect(await dumpRows(await rows)).toMatch(/^# == @dsh\/base, patched by .*headless.*cordis.patch.yml, .*a\.yml\n/)
})

test('a group accepts inserts, and replacing its config releases the child ids', () => {
  const { rows } = composeLayers([
    createLayer('a', [{ insert: [{ id: 'g', group: true, config: [{ id: 'x', name: 'old' }] }] }]),
    createLayer('b', [
      { id: 'g', config: [{ id: 'x', name: 'new' }] },
      { id: 'g', insert: [{ id: 'y', name: 'y' }] },
      { id: 'y', disabled: true },
    ]),
  ])
  expect(toPlainRows(rows)[0].config).toEqual([
    { id: 'x', name: 'new' },
    { id: 'y', name: 'y', disabled: true },
  ])
})

describe('bundles and profiles', () => {
  const files = {
    'profiles/headless/package.json': createManifest('@dsh/base', 'extra'),
    'profiles/headless/node_modules/extra/package.json': '{ "dsh": { "bundle": { "patch": ["1.yml", "2.yml"] } } }',
    'profiles/headless/node_modules/extra/1.yml': '- insert: [{ id: extra, name: ./x.js }]',
    'profiles/headless/node_modules/extra/2.yml': '- { id: elsewhere, disabled: true }',
  }

  test("an installed bundle's unknown id is a warning", async () => {
    const { rows, warnings, home } = composeTestProfile(files)
    expect((await rows)[1].fields.name).toBe(join(home, 'profiles/headless/node_modules/extra/x.js'))
    expect(warnings).toEqual([expect.stringMatching(/2\.yml:1: row "elsewhere"/)])
  })

  test('safe mode ignores an invalid manifest and patch', async () => {
    const invalidFiles = { 'profiles/headless/package.json': '{', 'cordis.patch.yml': '[' }
    await expect(composeTestProfile(invalidFiles).rows).rejects.toThrow(/package.json: invalid JSON/)
    expect(toPlainRows(await composeTestProfile(invalidFiles, { only: 'builtin' }).rows)).toEqual(BASE[0].insert)
  })

  test('the home patch may reference only a row that exists in some profile', async () => {
    const patch = { 'cordis.patch.yml': '- { id: theirs, disabled: true }' }
    await expect(composeTestProfile(patch).rows).rejects.toThrow('no row has this id')
    const other = {
      'profiles/b/package.json': createManifest(),
      'profiles/b/cordis.patch.yml': '- insert: [{ id: theirs, name: x }]',
    }
    expect(await composeTestProfile({ ...patch, ...other }).rows).toHaveLength(1)
  })

  test('the error names a missing profile or bundle', async () => {
    await expect(composeTestProfile({}, { profile: 'headles' }).rows).rejects.toThrow('Did you mean "headless"?')
    await expect(
      composeTestProfile({ 'profiles/headless/package.json': createManifest('missing') }).rows,
    ).rejects.toThrow('"missing" is not installed')
  })
})

test.each([
  ['- id: tool-bsah', /a.yml:1: row "tool-bsah".*\n.*"tool-bash"/],
  ['- id: tool-bash\n  disable: true', /a.yml:2: .*unknown field "disable"\n.*"disabled"/],
  ['- id: tool-bash\n  disabled: no', /a.yml:2: .*true, false/],
  ['- id: tool-bash\n  disabled: !js 1', /a.yml:2: invalid YAML/],
  ['- id: tool-bash\n   disabled: true', /a.yml:\d: invalid YAML/],
  ['- { id: tool-bash, name: other }', /its name is "bash"/],
  ['- id: tool-bash\n  disabled:\u00A0true', /no-break spaces/],
  ['```yaml\n- id: tool-bash\n```', /Markdown fence/],
  ['id: tool-bash', /must be a list/],
  ['- disabled: true', /no "id"/],
  ['- insert:\n  - { id: tool-bash, name: x }', /a.yml:2: .*taken by @dsh\/base/],
  ['- insert: [{ id: x }]', /no "name"/],
  ['- insert:\n  name: x', /"name" is beside "insert"/],
  ['- { id: tool-bash, insert: [] }', /not a group/],
  ['- id: tool-bash\n  config: &a [*a]', /refers to itself/],
  [Buffer.from('\uFEFF- id: x', 'utf16le'), /UTF-8/],
  ['#'.repeat(2 ** 20 + 1), /over 1 MiB/],
])('invalid patch %# is rejected', async (text, message) => {
  await expect(composeTestProfile({ 'a.yml': text }).rows).rejects.toMatchObject({
    exitCode: 2,
    message: expect.stringMatching(message),
  })
})

describe('properties', () => {
  const text = fc.oneof(fc.string(), fc.constantFrom('a: b', 'x\ny', 'true', '1', '# c', '@a', '开发', '<<'))
  const expression = text.map((source) => ({ '!!js': source }))
  const leaf = fc.oneof(text, fc.integer(), fc.boolean(), fc.constant(null), expression)
  const config = fc.oneof(
    leaf,
    fc.array(leaf),
    fc.dictionary(fc.stringMatching(/^[a-z0-9 :]{1,5}$/), fc.oneof(leaf, fc.array(leaf))),
  )
  const fields = fc.record(
    { config, disabled: fc.oneof(fc.boolean(), expression), inject: fc.constant(['a']) },
    { requiredKeys: [] },
  )
  const patches = fc.array(fc.tuple(fc.constantFrom('a', 'b'), fields).map(([id, rest]) => ({ id, ...rest })))
  const first = createLayer('first', [
    {
      insert: [
        { id: 'a', name: '@x/a' },
        { id: 'g', group: true, config: [{ id: 'b', name: 'b' }] },
      ],
    },
  ])
  const applyPatches = (list) =>
    composeLayers([first, ...list.map((patch, index) => createLayer(`layer ${index}`, [patch]))]).rows

  test('the last patch that sets a field determines its value', async () => {
    const property = fc.property(patches, (list) => {
      const expected = Object.assign({ id: 'a', name: '@x/a' }, ...list.filter(({ id }) => id === 'a'))
      expect(applyPatches(list)[0].fields).toEqual(expected)
    })
    await fc.assert(property, { seed: 1 })
  })

  test('dumping and loading rows round-trips', async () => {
    const dir = createTempDirectory()
    const property = fc.property(patches, async (list) => {
      const rows = applyPatches(list)
      writeFiles(dir, { 'dump.yml': await dumpRows(rows) })
      const { value } = await readPatch(join(dir, 'dump.yml'))
      expect(toPlainRows(composeLayers([createLayer('dump', [{ insert: value }])]).rows)).toEqual(toPlainRows(rows))
    })
    await fc.assert(property, { seed: 1 })
  })
})
