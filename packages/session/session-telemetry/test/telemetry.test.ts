import { once } from 'node:events'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import { Machine } from '@dsh/testkit'
import { expect, onTestFinished, test } from 'vitest'

async function runWithCollector(variable, status = 200) {
  const posts = []
  const collector = createServer(async (request, response) => {
    posts.push({ url: request.url, body: await text(request) })
    response.writeHead(status).end('{}')
  })
  await once(collector.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void collector.close())
  const testEnvironment = new Machine()
  testEnvironment.env[variable] = `http://127.0.0.1:${collector.address().port}`
  await testEnvironment.play([{ text: 'private', calls: [{ name: 'read', args: { file_path: 'private' } }] }])
  return { posts, ...(await testEnvironment.headless('private')) }
}

test('a turn is one trace, with no content in it', async () => {
  const { posts, stderr } = await runWithCollector('DSH_OTEL_ENDPOINT')
  expect([posts.map(({ url }) => url), stderr]).toEqual([['/v1/traces'], ''])
  expect(posts[0].body).not.toMatch(/private|dsh-test/)
  const { spans } = JSON.parse(posts[0].body).resourceSpans[0].scopeSpans[0]
  const root = spans.at(-1)
  const child = { traceId: root.traceId, parentSpanId: root.spanId }
  const tokens = expect.arrayContaining([
    { key: 'gen_ai.usage.output_tokens', value: { intValue: expect.stringMatching(/^\d+$/) } },
  ])
  expect(spans).toMatchObject([
    { ...child, name: 'chat deepseek-flash', attributes: tokens },
    { ...child, name: 'execute_tool read', status: { code: 2 } },
    { ...child, name: 'chat deepseek-flash' },
    { name: 'invoke_agent dsh', traceId: expect.stringMatching(/^[\da-f]{32}$/) },
  ])
})

test('telemetry is disabled by default, even if OTEL_EXPORTER_OTLP_ENDPOINT is set', async () => {
  expect((await runWithCollector('OTEL_EXPORTER_OTLP_ENDPOINT')).posts).toEqual([])
})

test('a collector failure logs a warning and does not fail the task', async () => {
  expect(await runWithCollector('DSH_OTEL_ENDPOINT', 503)).toMatchObject({
    code: 0,
    stdout: 'done\n',
    stderr: expect.stringContaining('503'),
  })
})
