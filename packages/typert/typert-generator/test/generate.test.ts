import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { tempDir, writeFiles } from '@dsh/testkit'
import { generate } from '@dsh/typert-generator'
import { expect, test } from 'vitest'
import { manifest, MODULES, project, service } from './project.ts'

const returning = (type) => `@Remote get(): ${type} { throw 0 }`
const RESULT = 'Notes.get(): result'

test.each([
  ['any', '@Remote get(\nid: any) {}', 'Notes.get(): id', 6],
  ['unknown', returning('Promise<Record<string, unknown>>'), `${RESULT}[string]`, 5],
  ['object', returning('[1, object]'), `${RESULT}[1]`, 5],
  ['a symbol', returning('symbol[]'), `${RESULT}[]`, 5],
  ['a symbol key', returning('{ [Symbol.toStringTag]: 1 }'), `${RESULT}[toStringTag]`, 5],
  ['a function', returning('{ run(): void }'), `${RESULT}.run`, 5],
  ['an instance of Date', returning('{ at?: Date }'), `${RESULT}.at`, 5],
  ['an instance of Map', returning('Map<string, 1>'), RESULT, 5],
  ['an instance of Point', '@Remote get(at: Point) {}', 'Notes.get(): at', 5, 'class Point { x = 0 }'],
  ['the empty type {}', returning('{}'), RESULT, 5],
  ['an unresolved type', returning('Missing'), RESULT, 5],
  ['undefined in an array', returning('(1 | undefined)[]'), `${RESULT}[]`, 5],
  ['undefined in a required property', returning('{ a: 1 | undefined }'), `${RESULT}.a`, 5],
  ['a property named __proto__', returning('{ __proto__: 1 }'), `${RESULT}.__proto__`, 5],
  ['a tuple whose rest is not last', returning('[...1[], 2]'), RESULT, 5],
  ['Uppercase<string>', returning('Uppercase<string>'), RESULT, 5],
  ['the template `${bigint}n`', returning('`${bigint}n`'), RESULT, 5],
  ['a computed enum', returning('E'), RESULT, 5, "enum E { A = 'a'.length }"],
  ['a type that expands without end', returning('G<1>'), expect.any(String), 7, 'interface G<T> { next: G<T[]> }'],
  ['a generic method', '@Remote get<T>(a: T) {}', 'Notes.get', 5],
  ['an overloaded method', 'get(a: 1): void\nget(a: 2): void\n@Remote get(a: 1 | 2) {}', 'Notes.get', 7],
  ['a method that is not public', '@Remote private get() {}', 'Notes.get', 5],
  ['a member that is not a method', '@Remote get = () => 1', 'Notes.get', 5],
  ['a default value', '@Remote get(a = 1) {}', 'Notes.get(): a', 5],
  ['a rest parameter', '@Remote get(...a: 1[]) {}', 'Notes.get(): a', 5],
  ['a destructured parameter', '@Remote get([a]: [1]) {}', 'Notes.get(): [a]', 5],
  ['an AbortSignal', '@Remote get(signal: AbortSignal, a: 1) {}', 'Notes.get(): signal', 5],
  ['the name "a/b"', "@Remote('a/b') get() {}", 'Notes.get', 5],
  ['a name that is computed', '@Remote(String(1)) get() {}', '@Remote', 5],
  ['two methods of one name', "@Remote get() {}\n@Remote('get') other() {}", 'notes/get', 6],
  ['the scope "agent"', "@RemoteScope('agent') get() {}", 'Notes.get', 5],
  ['a method outside a remote service', '', 'Plain.get', 7, 'class Plain { @Remote get() {} }'],
])('rejects %s', async (construct, members, path, line, rest = '') => {
  const { dir, generate } = project({ 'src/index.ts': service(members, rest) })
  const file = join(dir, 'src/index.ts')
  await expect(generate()).rejects.toMatchObject({ name: 'TypertEmitError', construct, path, file, line })
  expect(existsSync(join(dir, 'generated'))).toBe(false)
})

test('an error names the file and line that declare the construct', async () => {
  const { dir, generate } = project({
    'src/index.ts': service(returning("import('./page.ts').Page")),
    'src/page.ts': '\uFEFF// 页\r\nexport interface Page {\r\n  rows: {\r\n    size: bigint\r\n  }[]\r\n}',
  })
  await expect(generate()).rejects.toThrow(
    `${dir}/src/page.ts:4: Typert cannot represent bigint at ${RESULT}.rows[].size.`,
  )
})

const exporting = (exports) => JSON.stringify({ ...manifest, exports: { ...manifest.exports, ...exports } })

test.each([
  [{ 'package.json': exporting({ './remote': undefined }) }, /index.ts:5: .* notes does not export/],
  [{ 'package.json': exporting({ './typert': '../out.js' }) }, /inside the package/],
  [{ 'package.json': '{' }, /cannot read .*package.json/],
  [{ 'generated/typert.host.js': 'mine' }, /was not made by Typert/],
  [{ 'tsconfig.json': '{ "compilerOptions": { "strict": false } }' }, /strictNullChecks/],
  [{ 'src/index.ts': service('@Remote get( {}') }, /index.ts.*error TS/],
  [{ 'client/index.ts': service('@Remote get() {}') }, /client.index.ts:5: .* in client code/],
])('rejects a project with %o', async (files, message) => {
  await expect(project({ 'src/index.ts': service('@Remote get() {}'), ...files }).generate()).rejects.toThrow(message)
})

test('with no contributor, no compiler is needed', async () => {
  const dir = tempDir({ 'package.json': '{ "name": "plain" }', 'src/index.ts': 'export {}' })
  expect(await generate({ packages: [dir], host: join(dir, 'tsconfig.json') })).toEqual([])
})

test('output is independent of the directory, declaration order and earlier runs', async () => {
  const brand = 'declare const id: unique symbol; type Id = string & { [id]: true }'
  const outputs = []
  for (const members of [
    "@Remote a(x: 'p' | 'q' | Id[]) {}; @Remote b(y: { k: 1; j: Json } | { k: 2 }) {}",
    "@Remote b(y: { k: 2 } | { j: Json; k: 1 }) {}; @Remote a(x: Id[] | 'q' | 'p') {}",
  ]) {
    const { generate } = project({ 'src/index.ts': service(members, brand) })
    const read = async () => (await generate())[0].files.map((file) => readFileSync(file, 'utf8'))
    outputs.push(await read(), await read())
  }
  for (const output of outputs) expect(output).toEqual(outputs[0])
})

test('the client is typed without the host', async () => {
  const host = service(
    `@Remote('find') search(id: Id, limit?: number, signal?: AbortSignal): Promise<readonly Note[]> { throw 0 }
     @Remote touch(book: Book): void {}`,
    `type Id = string & { __brand: 'Id' }
     interface Note { readonly id: Id }
     class Book { pages = 1 }
     declare module '@dsh/typert-protocol' { interface TypertLookupMap { book: TypertLookup<Book, number> } }
     declare module 'cordis' { interface Context { notes: Notes } }`,
  )
  const { dir, generate } = project({ 'src/index.ts': host })
  await generate()
  writeFiles(dir, {
    'client/index.ts': `import type { Context } from 'cordis'
      import contribution, { type Id, type Note } from 'notes/remote'
      export async function use(ctx: Context, id: Id): Promise<readonly Note[] | string> {
        await ctx.remote.$mount(contribution)
        await ctx.remote.notes.touch(7)
        // @ts-expect-error
        await ctx.remote.notes.find('unbranded')
        // @ts-expect-error
        ctx.notes
        const result = await ctx.remote.notes.find(id, undefined, AbortSignal.abort())
        return result.ok ? result.value : result.error.code
      }`,
  })
  const tsc = [join(MODULES, 'typescript/bin/tsc'), '-p', join(dir, 'tsconfig.client.json')]
  expect(spawnSync(process.execPath, tsc, { encoding: 'utf8' })).toMatchObject({ status: 0, stdout: '' })
})
