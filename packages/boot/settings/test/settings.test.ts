import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createTempDirectory } from '@dsh/testkit'
import { Context } from 'cordis'
import { expect, test } from 'vitest'
import * as z from 'zod'
import FileSettings from '../src/file.ts'

const Editor = z.strictObject({
  theme: z.string().default('light'),
  font: z.strictObject({ size: z.number().default(12), names: z.array(z.string()).default([]) }).prefault({}),
})

async function startSettings(
  text,
  file = join(createTempDirectory(text === undefined ? {} : { 'settings.yaml': text }), 'settings.yaml'),
) {
  const ctx = new Context()
  const warnings = []
  ctx.logger.exporter({ export: ({ args }) => warnings.push(args.join(' ')) })
  await ctx.plugin(FileSettings, { file })
  return { ctx, settings: ctx.settings, file, warnings }
}

test('a value merges the defaults, the base and the user section in that order', async () => {
  const { settings } = await startSettings('\uFEFFeditor:\r\n  font:\r\n    names: [mine]\r\n')
  settings.register('editor', Editor, { base: { font: { size: 14, names: ['a', 'b'] } } })
  expect(settings.get('editor')).toEqual({ theme: 'light', font: { size: 14, names: ['mine'] } })
})

test('a misspelled key or section is reported', async () => {
  const { settings, warnings } = await startSettings('editor:\n  font:\n    sise: 3\nproveders: {}\n')
  expect(() => settings.register('editor', Editor)).toThrow(/settings.yaml:3: unknown editor key "font.sise"\n.*"size"/)
  settings.register('providers', z.object({}))
  expect(warnings).toEqual([expect.stringContaining('proveders')])
})

test.each([
  [undefined, 'editor:\n  font:\n    size: 9\n'],
  ['# Mine\neditor:\n', '# Mine\neditor:\n  font:\n    size: 9\n'],
  [
    'editor:\n  theme: dark # at night\nother: 1\n',
    'editor:\n  theme: dark # at night\n  font:\n    size: 9\nother: 1\n',
  ],
])('a write to %j preserves other content and notifies watchers', async (before, after) => {
  const { settings, file } = await startSettings(before)
  const editor = settings.register('editor', Editor)
  const sizes = []
  editor.watch((next, previous) => sizes.push([previous.font.size, next.font.size]))
  await editor.update({ font: { size: 9 } })
  expect(readFileSync(file, 'utf8')).toBe(after)
  await settings.mutate('editor', [{ op: 'unset', path: ['font', 'size'] }])
  expect(sizes).toEqual([
    [12, 9],
    [9, 12],
  ])
})

test('a write that is invalid or stale stores nothing', async () => {
  const { settings, file } = await startSettings('')
  settings.register('editor', Editor)
  const [{ revision }] = settings.describe()
  await expect(settings.update('editor', { theme: 1 })).rejects.toThrow('editor.theme')
  writeFileSync(file, 'editor: { theme: dark }\n')
  await expect(settings.replace('editor', {}, revision)).rejects.toMatchObject({
    code: 'SETTINGS_CONFLICT',
    actual: revision + 1,
  })
  expect([readFileSync(file, 'utf8'), settings.get('editor').theme]).toEqual(['editor: { theme: dark }\n', 'dark'])
})

test('concurrent writers of one file lose no update', async () => {
  const first = await startSettings()
  const writers = [first, await startSettings(undefined, first.file)].map(({ settings }) =>
    settings.register('any', z.looseObject({})),
  )
  await Promise.all('abcdef'.split('').map((key, index) => writers[index % 2].update({ [key]: index })))
  expect((await startSettings(undefined, first.file)).settings.register('any', z.looseObject({})).get()).toEqual({
    a: 0,
    b: 1,
    c: 2,
    d: 3,
    e: 4,
    f: 5,
  })
})

test('a namespace is removed when its plugin unloads', async () => {
  const { ctx, settings } = await startSettings()
  const fiber = await ctx.inject(['settings'], (inner) => void inner.settings.register('editor', Editor))
  await fiber.dispose()
  expect(settings.get('editor')).toBeUndefined()
})

test('unchanged list items keep their comments', async () => {
  const list = 'editor:\n  font:\n    names:\n      # Best first\n      - a # mine\n'
  const { settings, file } = await startSettings(`${list}      - b\n`)
  await settings.register('editor', Editor).update({ font: { names: ['a', 'c'] } })
  expect(readFileSync(file, 'utf8')).toBe(`${list}      - c\n`)
})

test.each([
  'other: &a { theme: dark, font: { size: 3 } }\neditor: *a\n',
  'editor: &a { font: { size: 3 } }\nother: *a\n',
  'other: &a { font: { names: [a] } }\neditor: { <<: *a }\n',
])('a write that would change other values through an alias is rejected: %j', async (text) => {
  const { settings, file } = await startSettings(text)
  await expect(settings.register('editor', Editor).update({ font: { size: 9 } })).rejects.toThrow('in the file')
  expect(readFileSync(file, 'utf8')).toBe(text)
})
