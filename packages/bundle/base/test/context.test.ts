import { expect, test } from 'vitest'
import { recordEvents, startHost } from './host.ts'

test('the base bundle provides every non-server service that bundles expect', async () => {
  const { root } = await startHost()
  const names = `tools systemPrompt commands agents llm sessions settings credentials attachments fs sessionProjections
    sessionPersistence typert storageDomain approval subprocess shell web agentPresets agentDefaultModel sessionTitle
    sessionQuery userQuestions loader`
  expect(names.split(/\s+/).filter((name) => !root.get(name))).toEqual([])
})

test('a service is accessed by inject or by get, and the logger needs neither', async () => {
  const { mountPlugin, warnings } = await startHost()
  const { ctx } = await mountPlugin({ llm: {} })
  expect(() => ctx.tools).toThrow('without inject')
  expect([ctx.llm.name, ctx.get('tools').name, ctx.reflect.get('tools').name]).toEqual(['llm', 'tools', 'tools'])
  expect([ctx.get('absent'), ctx.fiber.state, ctx.root.fiber.uid]).toEqual([undefined, 2, 0])
  ctx.logger('mine').warn('%s of %d', 'one', 2)
  expect(warnings).toEqual([expect.stringContaining('one of 2')])
})

test('the disposers of an effect run on unload, in reverse order', async () => {
  const { mountPlugin } = await startHost()
  const disposed = []
  const { unloadPlugin } = await mountPlugin([], (ctx) => {
    ctx.effect(async () => async () => void disposed.push('promised'), 'a label')
    ctx.effect(function* () {
      yield () => disposed.push('first')
      yield () => disposed.push('second')
    })
  })
  await unloadPlugin()
  expect(disposed).toEqual(['second', 'first', 'promised'])
})

test('a ctx.inject callback is active while its service exists', async () => {
  const { mountPlugin } = await startHost()
  const steps = []
  const { ctx } = await mountPlugin([])
  const receivedEvents = recordEvents(ctx, 'internal/service', 'internal/plugin')
  const fiber = ctx.inject(['extra'], (child) => {
    steps.push(child.extra.value)
    return () => steps.push('gone')
  })
  const provider = await mountPlugin([], (pluginCtx) => pluginCtx.provide('extra', { value: 1 }))
  await fiber
  await provider.unloadPlugin()
  expect(steps).toEqual([1, 'gone'])
  expect(receivedEvents).toContainEqual(['internal/service', 'extra', { value: 1 }])
  expect(receivedEvents[0][0]).toBe('internal/plugin')
})

test.each([
  ['web', '{ searchProvider: mine }'],
  ['attachment-local', '{}'],
  ['system-prompt', '{ persona: Brief. }'],
  ['agent-loop', '{}'],
  ['approval', '{ policy: never }'],
  ['tool-bash', '{}'],
  ['tool-fs', '{}'],
])('a patch can replace the config of the row %s', async (id, config) => {
  const { warnings } = await startHost({ patch: `- { id: ${id}, config: ${config} }` })
  expect(warnings).toEqual([])
})
