import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseExactJson, freezeJson } from '../src/index.ts'

test('every 64-bit integer survives parsing, freezing and serialisation', async () => {
  const property = fc.property(fc.bigInt({ min: -(2n ** 63n), max: 2n ** 64n }), (integer) => {
    const json = `{"ids":[${integer}],"text":"${integer}"}`
    expect(JSON.stringify(freezeJson(parseExactJson(json)))).toBe(json)
  })
  await fc.assert(property, { seed: 1 })
})

test('safe integers and fractions stay numbers', () => {
  const json = '[9007199254740991,0.12345678901234567890,1e30]'
  expect(parseExactJson(json)).toEqual(JSON.parse(json))
})
