import { expect, test } from 'vitest'
import { parseYaml } from '../src/yaml.ts'

const doubling = Array.from({ length: 40 }, (_, level) => `- &a${level + 1} [*a${level}, *a${level}]`).join('\n')

test.each([
  ['aliases that multiply an empty list', `- &a0 []\n${doubling}`, 'over a million values'],
  ['many aliases', '- &a x\n- *a\n'.repeat(1001), 'over 1000 aliases'],
  ['deep nesting', '['.repeat(5000) + ']'.repeat(5000), 'nested over 64 deep'],
  ['a repeated key', 'a: 1\nb: 2\na: 3', 'file.yml:3: invalid YAML: Map keys must be unique'],
])('YAML with %s is rejected', (_what, text, reason) => expect(parseYaml('file.yml', text)).rejects.toThrow(reason))
