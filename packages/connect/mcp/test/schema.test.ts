import { Ajv2020 } from 'ajv/dist/2020.js'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { createToolName } from '../src/names.ts'
import { repairSchema } from '../src/schema.ts'

test('tool names are valid and unique for each server and tool pair', async () => {
  const part = fc.oneof(
    fc.string({ unit: fc.constantFrom('a', '_', '.'), maxLength: 4 }),
    fc.string({ unit: 'binary', maxLength: 90 }),
  )
  const pairs = fc.uniqueArray(fc.tuple(part, part), { selector: (pair) => JSON.stringify(pair), minLength: 50 })
  await fc.assert(
    fc.property(pairs, (all) => {
      const names = all.map(([server, tool]) => createToolName(server, tool))
      expect(names.filter((name) => !/^[\w-]{1,64}$/.test(name))).toEqual([])
      expect(new Set(names).size).toBe(all.length)
    }),
    { seed: 1, numRuns: 30 },
  )
})

test('converts any input to a valid plain object schema', async () => {
  const key = fc.constantFrom(
    ...'properties items required anyOf oneOf allOf $ref $defs enum pattern minimum minItems additionalProperties description x'.split(
      ' ',
    ),
  )
  const { node } = fc.letrec((tie) => ({
    node: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom(null, true, -1.5, 'x', '#', '#/$defs/x', '(', { type: 'Array' }, { type: ['string', 'any'] }),
      fc.array(tie('node'), { maxLength: 3 }),
      fc.dictionary(key, tie('node'), { maxKeys: 4 }),
    ),
  }))
  const ajv = new Ajv2020()
  await fc.assert(
    fc.property(fc.dictionary(key, node), (input) => {
      let schema
      try {
        schema = repairSchema(input)
      } catch (error) {
        expect(String(error)).toContain('providers reject the parameter name')
        return
      }
      expect(ajv.validateSchema(schema), ajv.errorsText()).toBe(true)
      expect(schema.type).toBe('object')
      expect(schema.anyOf ?? schema.oneOf ?? schema.allOf ?? schema.$ref ?? schema.enum).toBeUndefined()
    }),
    { seed: 1, numRuns: 500 },
  )
})

test('merges a top-level union or reference into one object schema', () => {
  const $defs = { base: { properties: { id: { type: 'string' } }, required: ['id'] } }
  const createVariant = (kind) => ({ properties: { kind: { const: kind } }, required: ['kind'] })
  expect(repairSchema({ $defs, $ref: '#/$defs/base', oneOf: [createVariant('a'), createVariant('b')] })).toEqual({
    $defs,
    type: 'object',
    properties: { id: { type: 'string' }, kind: { anyOf: [{ const: 'a' }, { const: 'b' }] } },
    required: ['id'],
  })
})
