import { translateText } from '@dsh/util'
import { expect, test } from 'vitest'
import { createRequestSizeError } from '../src/budget.ts'

const SIZE = { totalTokens: 9500, requestTokens: 9000, fixedTokens: 9500, scale: 1 }

test.each([8192, 'Prompt too long'])('a request size error with the limit %j has a Chinese text', (limit) => {
  const text = translateText(createRequestSizeError(SIZE, limit).failure, 'zh')
  expect(text).toMatch(new RegExp(`^请求超出.*9000.*500.*${limit}`))
})
