import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { createTempDirectory } from '@dsh/testkit'
import { Ajv } from 'ajv'
import { expect, test } from 'vitest'
import { createUnit } from '../docs/modules.ts'
import { classifyServices } from '../docs/seams.ts'
import { getSource } from '../docs/source.ts'
import { readBuiltins, ROOT } from '../workspace.ts'

const createDeclaration = (doc = '') => `declare module 'cordis' { interface Context { ${doc} lsp: Lsp } }\n`
const PROVIDER = "class Local extends Service { constructor(ctx) { super(ctx, 'lsp') } }\nctx.plugin(Local)"
const CONSUMER = "export const inject = ['lsp']"

/** Treats each file as a separate module. */
function classifyFiles(files: Record<string, string>) {
  const directory = createTempDirectory(files)
  const units = Object.keys(files).map((name) => createUnit(name, [getSource(join(directory, name))], [], []))
  return classifyServices(
    units.flatMap(({ sources }) => sources[0].keys),
    units,
  )
}

test('classifies a key defined separately from its provider as a seam, unless it is tagged @core', () => {
  expect(classifyFiles({ 'd.ts': createDeclaration(), 'p.ts': PROVIDER, 'c.ts': CONSUMER })).toMatchObject({
    keys: [{ name: 'lsp', kind: 'seam', providers: ['p.ts'], consumers: ['c.ts'] }],
    errors: [],
  })
  for (const files of [
    { 'p.ts': createDeclaration() + PROVIDER },
    { 'd.ts': createDeclaration('/** @core */'), 'p.ts': PROVIDER },
  ])
    expect(classifyFiles(files)).toMatchObject({ keys: [{ kind: 'core' }], errors: [] })
})

test.each([
  [/Cannot classify ctx.lsp/, { 'p.ts': PROVIDER, 'c.ts': CONSUMER }],
  [/seam ctx.lsp has no provider/, { 'd.ts': createDeclaration(), 'c.ts': CONSUMER }],
  [/seam ctx.lsp has no consumer/, { 'd.ts': createDeclaration(), 'p.ts': PROVIDER }],
  [/seam ctx.lsp has no consumer/, { 'p.ts': createDeclaration('/** @seam */') + PROVIDER }],
])('the generator fails with %s', (expectedError, files) => {
  expect(classifyFiles(files).errors).toEqual([expect.stringMatching(expectedError)])
})

test('the patch schema accepts built-in patches and external rows, and rejects a misspelt field or key', async () => {
  const schema = JSON.parse(readFileSync(join(ROOT, 'docs/reference/cordis.patch.schema.json'), 'utf8'))
  const validateSchema = new Ajv({ strict: false, validateFormats: false }).compile(schema)
  // An editor parses an expression as a string.
  const isValidPatch = (patch) =>
    validateSchema(JSON.parse(JSON.stringify(patch), (_key, value) => value?.['!!js'] ?? value))
  for (const { value } of Object.values((await readBuiltins()).bundles).flat())
    expect(isValidPatch(value) || validateSchema.errors).toBe(true)
  expect(isValidPatch([{ id: 'theirs', config: { any: 1 } }, { insert: [{ id: 'mine', name: './x.mjs' }] }])).toBe(true)
  const loop = { id: 'x', name: '@dsh/agent-loop', config: { maxParallelCalls: true } }
  for (const entry of [
    { id: 'x', disable: true },
    { id: 'agent-loop', config: { maxParallel: 1 } },
    { insert: [{ id: 'g', group: true, config: [loop] }] },
  ])
    expect(isValidPatch([entry])).toBe(false)
})
