import { expect, test } from 'vitest'
import { createApprovalText, translateText } from '../src/index.ts'

test('an approval text is rendered in each language', () => {
  const text = createApprovalText('SANDBOX_DIRECTORY', { path: '/srv' })
  expect(translateText(text, 'en')).toBe('Write access requested for /srv.')
  expect(translateText(text, 'zh')).toBe('请求 /srv 的写入权限。')
})

test('a parameter value is inserted literally', () => {
  expect(createApprovalText('SANDBOX_DIRECTORY', { path: '/$&/{path}' }).message).toContain('/$&/{path}')
})

test('the parameters select the variant of a code', () => {
  const text = { code: 'TOO_LARGE', params: { maxUploads: 20 }, message: 'English' }
  expect(translateText(text, 'zh')).toBe('一条消息最多包含 20 个图片或其他文件。')
})

test.each([
  ['an unknown code', { code: 'constructor' }],
  ['a stored failure without parameters', { code: 'AUTH' }],
  ['incomplete parameters', { code: 'WORKSPACE_MISSING', params: { path: '/srv' } }],
])('%s falls back to the English message', (_, text) => {
  expect(translateText({ ...text, message: 'English' }, 'zh')).toBe('English')
})
