import { Machine, writeFiles } from '@dsh/testkit'
import { expect, test } from 'vitest'

async function runWithSettings(settings) {
  const testEnvironment = new Machine()
  writeFiles(testEnvironment.dshHome, { 'settings.yaml': settings })
  await testEnvironment.play([{ text: 'ok' }])
  return (await testEnvironment.headless('task')).stderr
}

test.each([
  ['permissions:\nmode: read-only', /read-only until .*:2: "mode" must be indented under "permissions"/],
  ['permissions:\n\u00A0\u00A0mode: read-only', /:2: .*not indented with ordinary spaces/],
  ['permissions\uFF1A\n  mode: read-only', /full-width colon/],
  ['permissions:\n  # mode: read-only\nother: {}', /^$/],
])('settings of %j give %s', async (settings, message) => expect(await runWithSettings(settings)).toMatch(message))
