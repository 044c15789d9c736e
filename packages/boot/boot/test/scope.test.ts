import { Context } from 'cordis'
import { expect, test } from 'vitest'
import { createEventFilter, createScope, createNotifier, ScopedMap, setScopeParent } from '../src/index.ts'

function createScopeTree() {
  const ctx = new Context()
  const [parent, child, sibling] = [{}, {}, {}]
  setScopeParent(child, parent)
  setScopeParent(sibling, parent)
  const scopes = new Map([parent, child, sibling].map((key) => [key, createScope(ctx, key)]))
  return { ctx, parent, child, sibling, scopes }
}

test('an entry shadows outer layers until its scope is disposed', async () => {
  const { ctx, parent, child, sibling, scopes } = createScopeTree()
  const map = new ScopedMap('thing')
  map.add(ctx, 'a', 'global')
  map.add(scopes.get(parent).ctx, 'a', 'parent')
  map.add(scopes.get(child).ctx, 'a', 'child')
  const getVisibleValues = () => [undefined, child, sibling].map((key) => map.getView(key).get('a'))
  expect(getVisibleValues()).toEqual(['global', 'child', 'parent'])
  expect(map.getView(child)).toBe(map.getView(child))
  expect(() => map.add(ctx, 'a', 'again')).toThrow('The thing "a" is already registered')

  await scopes.get(child).dispose()
  expect(getVisibleValues()).toEqual(['global', 'parent', 'parent'])
})

test('an event reaches unscoped listeners, its scope and ancestors, but no sibling', () => {
  const { ctx, parent, child, sibling, scopes } = createScopeTree()
  const received = []
  ctx.on('ping', () => received.push('global'))
  for (const [name, key] of Object.entries({ parent, child, sibling }))
    scopes.get(key).ctx.on('ping', () => received.push(name))
  ctx.emit(createEventFilter(child), 'ping')
  expect(received).toEqual(['global', 'parent', 'child'])
})

test('a scope cannot be its own ancestor', () => {
  const { parent, child } = createScopeTree()
  expect(() => setScopeParent(parent, child)).toThrow('own ancestor')
})

test('a throwing listener does not stop a notification', () => {
  const ctx = new Context()
  let received = false
  ctx.on('ping', () => {
    throw new Error('broken')
  })
  ctx.on('ping', () => void (received = true))
  createNotifier(ctx)(undefined, 'ping')
  expect(received).toBe(true)
})

test.each(['disposed', 'unloaded'])('a scope that is %s drains first, then cleans up, once', async (disposalMode) => {
  const steps = []
  let scope
  const fiber = await new Context().plugin((ctx) => {
    scope = createScope(ctx, {}, async () => void steps.push(await new Promise((done) => setImmediate(done, 'drain'))))
    scope.ctx.effect(() => async () => void steps.push('clean up'))
  })
  await (disposalMode === 'disposed' ? Promise.all([scope.dispose(), scope.dispose()]) : fiber.dispose())
  expect(steps).toEqual(['drain', 'clean up'])
  expect(fiber.getEffects()).toEqual([])
})
