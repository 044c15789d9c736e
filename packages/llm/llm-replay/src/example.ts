import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Reply } from './script.ts'

const BUG = '[...numbers].sort()'
const FIX = '[...numbers].sort((a, b) => a - b)'

const SOURCE = `export function median(numbers) {
  const sorted = ${BUG}
  const middle = Math.floor(sorted.length / 2)
  return sorted.length % 2 ? sorted[middle] : (sorted[middle - 1] + sorted[middle]) / 2
}
`

const TEST = `import assert from 'node:assert/strict'
import { test } from 'node:test'
import { median } from './median.mjs'

test('an even count', () => assert.equal(median([4, 1, 3, 2]), 2.5))
test('numbers of different lengths', () => assert.equal(median([9, 100, 10]), 10))
`

/** Returns a directory name that is unused in `cwd`, so that no run overwrites existing files. */
export function findUnusedDirectory(cwd: string): string {
  let directory = 'dsh-example'
  for (let n = 2; existsSync(join(cwd, directory)); n++) directory = `dsh-example-${n}`
  return directory
}

/** Returns a script that creates a project with a bug and then fixes it. */
export function createExampleScript(directory: string): Reply[] {
  const file_path = `${directory}/median.mjs`
  const createWriteCall = (name: string, content: string) => ({
    name: 'write',
    args: { file_path: `${directory}/${name}`, content },
  })
  const runTests = { name: 'bash', args: { command: `node --test ${directory}/median.test.mjs` } }
  return [
    {
      text: `I will make a small project with a bug in ${directory}/.`,
      calls: [
        createWriteCall('.gitignore', '*\n'),
        createWriteCall('median.mjs', SOURCE),
        createWriteCall('median.test.mjs', TEST),
      ],
    },
    { text: 'Running its tests.', calls: [runTests] },
    { expect: ['pass 1', 'fail 1'], text: 'One test fails.', calls: [{ name: 'read', args: { file_path } }] },
    {
      expect: [BUG],
      text: 'With no comparator, sort() orders numbers as text, so 100 comes before 9.',
      calls: [{ name: 'edit', args: { file_path, old_string: BUG, new_string: FIX } }],
    },
    { text: 'Running the tests again.', calls: [runTests] },
    {
      expect: ['pass 2', 'fail 0'],
      text:
        `Fixed ${file_path}: it sorted numbers as text. Both tests now pass.\n` +
        `These replies were scripted, and the tools were real. You can delete ${directory}/.`,
    },
  ]
}
