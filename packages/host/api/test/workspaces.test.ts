import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { rankFiles } from '@dsh/chat'

const rankPaths = (paths: string[], query: string) =>
  rankFiles(
    paths.map((path) => ({ path, key: path.toLowerCase() })),
    query,
  )

test('a file name match ranks above a path match, which ranks above a subsequence match', () => {
  const expected = ['src/Chat.ts', 'src/ui/chat.tsx', 'a/wechat.ts', 'chat/a.ts', 'c/hat.ts']
  expect(rankPaths(['other.ts', ...expected.toReversed()], 'chat')).toEqual(expected)
})

test('the ranking does not depend on the input order', async () => {
  const paths = fc.uniqueArray(fc.stringMatching(/^[ab/]{1,8}$/), { maxLength: 80, size: 'max' })
  await fc.assert(
    fc.property(paths, fc.stringMatching(/^[ab]{0,2}$/), (listed, query) => {
      expect(rankPaths(listed.toReversed(), query)).toEqual(rankPaths(listed, query))
    }),
    { seed: 1 },
  )
})
