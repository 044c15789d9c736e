import { join } from 'node:path'
import { writeFiles } from '@dsh/testkit'
import * as fc from 'fast-check'
import { API } from 'typescript/sync'
import { expect, test } from 'vitest'
import { createProject, createServiceSource } from './project.ts'

const DECLARATIONS = `
export enum Colour { Red = 'red', Green = 'green' }
export enum Level { Low, High = 5 }
export type Id = string & { readonly __brand: 'Id' }
declare const cents: unique symbol
export type Cents = number & { [cents]: true }
export interface Tree { value: number; children?: readonly Tree[] }
export interface Base { a: number }
export interface Derived extends Base { b?: string }
export interface Page<T> { items: T[]; next: Page<T> | null }
export type Expression = { kind: 'a'; a: number } | { kind: 'b'; next?: Expression | { kind: 'c' } }
export type Nested = number | Nested[]
export interface Link { kind: 'a'; next: Link | { kind: 'b' } }
export type Loose = { a: Loose | number } | { b: Loose | string }
export type Getters<T> = { [K in keyof T as \`get\${Capitalize<K & string>}\`]: T[K] }
export type { Json }`

const TYPES = String.raw`
string
number
boolean
null
never
'a' | 1 | -1.5 | true | null
string | undefined
number[]
readonly (string | null)[]
[]
[string, number]
readonly [string, number?]
[string, ...number[]]
[string?, ...number[]]
{ a: number }
{ a?: number }
{ a?: number | undefined; b: string }
{ a?: never }
{ a: number } & { b: string }
{ a: number } | { b: string }
{ a: number; b?: never } | { a?: never; b: string }
{ a: number } | { a: string; b: string }
{ kind: 'a'; a: number } | { kind: 'b'; b: string }
{ kind: 'a' | 'c' } | { kind: 'b'; b?: string } | string | null
{ kind: 'a'; a: number } | { kind: 'a'; b: string } | { kind: 'b' }
{ kind?: 'a'; a: number } | { kind: 'b'; b: string }
({ kind: 'a' } | { kind: 'b' }) & { kind: 'a'; a?: number }
Record<string, number>
Record<string, never>
Record<string, number | undefined>
Record<number, string>
Record<'a' | 'b', number>
Partial<Record<'a' | 'b', number>>
Record<~a-#{string}~, number>
{ a: number; [key: string]: number | string }
{ a: number } & Record<string, number>
Derived
Required<Derived>
Readonly<Omit<Derived, 'a'>>
Getters<Base>
Page<string>
Tree
Expression
Nested
Link
Loose
Json
Json[]
{ a?: Json }
Record<string, Json>
~a-#{string}~
~#{number}px~
~#{string}-#{number}~
~#{number}.#{number}~
~a#{string}a~
~#{'a' | 'b'}-#{boolean}~
'a' | (string & {})`
  .trim()
  .replaceAll('~', '`')
  .replaceAll('#', '$')
  .split('\n')

/** Source text, which both the compiler and JavaScript read. */
const VALUES = String.raw`
undefined; null; true; false; 0; 1; -1.5; ''; 'a'; 'aa'; 'a-'; 'a-1'; 'a-b-1'; 'a-true'; 'a-\n'; '1px'; 'px'; ' px'
'1e3px'; '0x1fpx'; 'Infinitypx'; '-1.5px'; '1.2'; '1.2.3'; '1.2.3.4'; 1n; () => 1
[]; [1]; [1, 2]; ['a']; ['a', 1]; ['a', 1, 2]; ['a', undefined]; ['a', null]; [undefined]; [[1], [[2]]]; [[['a']]]; [1n]
{}; { a: 1 }; { a: 'x' }; { a: undefined }; { a: null }; { b: 'x' }; { b: 1 }; { a: 1, b: 'x' }; { a: 1, b: 2 }
{ a: 1, b: undefined }; { a: undefined, b: 'x' }; { a: 'x', b: 'x' }; { a: 1, extra: true }; { a: { b: 'x' } }
{ a: { b: { a: true } } }; { a: [{ b: null }] }; { a: [() => 1] }; { getA: 1 }; { 1: 'x' }; { 1: 1 }; { '01': 'x' }; { 'a-x': 1 }
{ ['__proto__']: 1 }; { ['__proto__']: 'x' }; { a: 1, ['__proto__']: { b: 'x' } }; { ['__proto__']: 1n }; { constructor: 1 }
{ kind: 'a' }; { kind: 'b' }; { kind: 'c' }; { kind: 'a', a: 1 }; { kind: 'b', b: 'x' }; { kind: 'a', b: 'x' }
{ kind: 'a', a: 1, b: 'x' }; { kind: 'b', a: 1, b: 'x' }; { kind: 'b', next: { kind: 'b', next: { kind: 'c' } } }
{ kind: 'b', next: { kind: 'a' } }; { kind: 'a', next: { kind: 'a', next: { kind: 'b' } } }
{ items: ['a'], next: { items: [], next: null } }; { items: [], next: { items: [1], next: null } }; { items: [] }
{ value: 1 }; { value: 1, children: [{ value: 2, children: [] }] }; { value: 1, children: [{ value: 2, extra: 1 }] }`
  .trim()
  .split(/; |\n/)

/** Cases where the compiler accepts a value that the type does not describe, and that a codec must reject. */
function isUnsoundAssignment(type, value) {
  if (type === 'Record<number, string>') return typeof value === 'string' || Array.isArray(value)
  // It stops looking for excess properties when the discriminant is left out.
  return type.startsWith("{ kind?: 'a'") && value?.a === 1 && !value.kind && 'b' in value
}

async function generateCodecs(types, options) {
  const aliases = types.map((type, index) => `export type T${index} = ${type}`).join('\n')
  const methods = types.map((_, index) => `@Remote m${index}(value: T${index}): void {}`).join('\n')
  const fixture = createProject(
    { 'src/index.ts': createServiceSource(methods, `${DECLARATIONS}\n${aliases}`) },
    options,
  )
  await fixture.generate()
  const { descriptors } = (await fixture.load('generated/typert.remote-client.js')).default
  const schemas = types.map(
    (_, index) => descriptors.find(({ method }) => method === `m${index}`).parameters[0].codec.schema,
  )
  return { dir: fixture.dir, schemas }
}

/** Compiles an assignment of each value to each type, one per line, and returns whether each was accepted. */
function checkAssignments(dir, name, prelude, formatType) {
  const lines = TYPES.flatMap((_, index) => VALUES.map((value) => `{ const _: ${formatType(index)} = ${value} }`))
  const text = [prelude, ...lines].join('\n')
  writeFiles(dir, { [name]: text })
  const api = new API()
  try {
    const program = api.createProgram([join(dir, name)], api.parseConfigFile(join(dir, 'tsconfig.json')).options)
    const source = program.getSourceFile(join(dir, name))
    const diagnostics = program.getSemanticDiagnostics(join(dir, name))
    const rejectedLines = new Set(diagnostics.map(({ pos }) => source.getLineAndCharacterOfPosition(pos).line - 1))
    expect(rejectedLines.has(-1)).toBe(false)
    return lines.map((_, line) => !rejectedLines.has(line))
  } finally {
    api.close()
  }
}

test.each([false, true])('codecs and client types agree with the compiler (exact optionals: %s)', async (exact) => {
  const { dir, schemas } = await generateCodecs(TYPES, { exactOptionalPropertyTypes: exact })
  const host = checkAssignments(dir, 'host.ts', "import type * as H from './src/index.ts'", (index) => `H.T${index}`)
  const prelude = "import 'notes/remote'; import type { TypertRemoteMap as M } from '@dsh/typert-protocol'"
  const client = checkAssignments(dir, 'client.ts', prelude, (index) => `Parameters<M['notes']['m${index}']>[0]`)
  // oxlint-disable-next-line typescript/no-implied-eval
  const values = VALUES.map((text) => new Function(`return ${text}`)())

  const disagreements = TYPES.flatMap((type, t) =>
    VALUES.flatMap((text, v) => {
      const index = t * VALUES.length + v
      const parsed = schemas[t].safeParse(values[v])
      if (parsed.success) expect(parsed.data).toEqual(values[v])
      if (isUnsoundAssignment(type, values[v])) return parsed.success ? `${text} as ${type} was accepted` : []
      const results = { compiler: host[index], client: client[index], codec: parsed.success }
      return new Set(Object.values(results)).size === 1 ? [] : `${text} as ${type}: ${JSON.stringify(results)}`
    }),
  )
  expect(disagreements).toEqual([])
  expect(host.filter(Boolean).length).toBeGreaterThan(300)
})

test('enums and brands are validated as their run-time values', async () => {
  const { schemas } = await generateCodecs(['Colour', 'Level', 'Colour.Red', 'Id', 'Cents', 'Record<Id, Level>'])
  const values = ['red', 'green', 'Red', 0, 1, 5, NaN, { x: 5 }, { x: 1 }]
  expect(schemas.map((schema) => values.filter((value) => schema.safeParse(value).success))).toEqual([
    ['red', 'green'],
    [0, 5],
    ['red'],
    ['red', 'green', 'Red'],
    [0, 1, 5],
    [{ x: 5 }],
  ])
})

test('Json accepts every JSON value without copying, up to the depth limit', async () => {
  const [json, nested, loose] = (await generateCodecs(['Json', 'Nested', 'Loose'])).schemas
  await fc.assert(
    fc.property(fc.jsonValue(), (value) => Object.is(json.parse(value), value)),
    { seed: 1 },
  )
  const nonJsonValues = [NaN, new Date(), [new Map()], Array(1)]
  expect(nonJsonValues.filter((value) => json.safeParse(value).success)).toEqual([])

  const deep = JSON.parse(`${'['.repeat(3000)}1${']'.repeat(3000)}`)
  for (const schema of [json, nested]) expect(schema.safeParse(deep).success).toBe(false)
  // Both members of this union validate `a`, at every level.
  const createNestedObject = (leaf) => JSON.parse(`${'{"a":'.repeat(150)}${leaf}${'}'.repeat(150)}`)
  expect([
    loose.safeParse(createNestedObject('1')).success,
    loose.safeParse(createNestedObject('true')).success,
  ]).toEqual([true, false])
})
