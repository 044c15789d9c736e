import { mount, Remote, RemoteClient, RemoteScope, TypertRemoteService } from '@dsh/typert-protocol'
import TypertRegistry from '@dsh/typert-registry'
import * as gateway from '@dsh/typert-registry/gateway'
import { Context } from 'cordis'
import { waitUntil } from '@dsh/testkit'
import { expect, onTestFinished, test, vi } from 'vitest'
import { createProject } from '../../typert-generator/test/project.ts'

const NOTES = `import { Remote, RemoteScope, TypertRemoteService, type TypertLookup } from '@dsh/typert-protocol'
import type { Json } from '@dsh/util'
import type { Context } from 'cordis'
class Book { title = ''; ctx!: Context }
declare module '@dsh/typert-protocol' { interface TypertLookupMap { book: TypertLookup<Book, string> } }
declare module 'cordis' { interface Context { shelf: string } }

export default class Notes extends TypertRemoteService {
  static inject = ['shelf']
  signals: AbortSignal[] = []
  constructor(ctx: Context, private config = { label: 'root' }) { super(ctx, 'notesService', { namespace: 'notes' }) }
  @Remote('add') append(note: { text: string; tags?: string[] }, times?: number) { return note.text.repeat(times ?? 1) }
  @Remote echo(value: Json): Json { return value }
  @Remote title(book: Book): string { return book.title + ' on ' + this.ctx.shelf }
  @RemoteScope('book') label(): string { return this.config.label }
  @Remote async touch(): Promise<void> {}
  @Remote leak(): { id: number } { const row = { id: 1, secret: 'x' }; return row }
  @Remote fail(code?: string): never { throw Object.assign(new Error('no luck'), code && { code, details: [1] }) }
  @Remote hang(signal: AbortSignal): Promise<void> { this.signals.push(signal); return new Promise(() => {}) }
  hidden() {}
}`

async function startHost() {
  const ctx = new Context()
  onTestFinished(() => ctx.fiber.dispose())
  await ctx.plugin(TypertRegistry)
  const row = await ctx.plugin(gateway)
  const mountPlugin = (apply) => ctx.plugin({ inject: ['typert'], apply: (inner) => void apply(inner.typert) })
  const { typertGateway } = ctx
  return {
    ctx,
    row,
    within: mountPlugin,
    invoke: (endpoint, args = {}, signal?) => typertGateway.invoke(endpoint, args, signal),
  }
}

/** Starts a host with the generated descriptors, and a client whose calls are serialised as JSON. */
async function startGeneratedHost() {
  const fixture = createProject({ 'src/index.ts': NOTES })
  await fixture.generate()
  const tree = await startHost()
  const { default: Notes } = await fixture.load('src/index.ts')
  const { TYPERT } = await fixture.load('generated/typert.host.js')
  const { default: contribution } = await fixture.load('generated/typert.remote-client.js')
  await tree.ctx.plugin((ctx) => void ctx.provide('shelf', 'the shelf'))
  const service = await tree.ctx.plugin(Notes)
  const described = await tree.within((typert) => typert.register(TYPERT))
  const roundTripJson = (value) => JSON.parse(JSON.stringify(value))
  const send = async (endpoint, args, signal) => roundTripJson(await tree.invoke(endpoint, roundTripJson(args), signal))
  return { ...tree, Notes, TYPERT, contribution, service, described, send, notes: mount(contribution, send).notes }
}

const createExpectedFailure = (code, message = /./) => ({
  ok: false,
  error: { code, message: expect.stringMatching(message) },
})
const createBookLookup = (resolve) => (typert) =>
  typert.lookups.register('book', { parameter: 'book', wire: 'bookId', resolve })

test('results and error codes survive JSON serialisation', async () => {
  const { notes } = await startGeneratedHost()
  const protoKeyValue = JSON.parse('{"__proto__":{"a":[null]}}')
  expect(await notes.add({ text: 'a' }, 2)).toEqual({ ok: true, value: 'aa' })
  expect(await notes.add({ text: 'a', tags: undefined })).toEqual({ ok: true, value: 'a' })
  expect(JSON.stringify((await notes.echo(protoKeyValue)).value)).toBe(JSON.stringify(protoKeyValue))
  expect(await notes.touch()).toEqual({ ok: true, value: undefined })
  expect(await notes.fail('BUSY')).toEqual({ ok: false, error: { code: 'BUSY', message: 'no luck', details: [1] } })
  expect(await notes.fail()).toEqual(createExpectedFailure('internal', /no luck/))
  expect(await notes.leak()).toEqual(
    createExpectedFailure('invalid-result', /^result has the undeclared field "secret"$/),
  )
})

test('the gateway requires exactly the declared fields', async () => {
  const { invoke } = await startGeneratedHost()
  for (const [args, message] of [
    [{}, /^note is missing$/],
    [null, /must be an object/],
    [[], /must be an object/],
    [{ note: { text: 'a' }, count: 1 }, /no argument "count": the method takes note, times/],
    [JSON.parse('{"note":{"text":"a"},"__proto__":{}}'), /no argument "__proto__"/],
    [{ note: { text: 'a' }, times: null }, /^times must be of type number$/],
    [{ note: { text: 'a', tags: ['b', 1] } }, /^note.tags.1 must be of type string$/],
  ]) {
    expect(await invoke('notes/add', args)).toEqual(createExpectedFailure('invalid-arguments', message))
  }
  for (const endpoint of ['notes/append', 'notes/hidden', 'notes/constructor', 'typert/list', '']) {
    expect(await invoke(endpoint)).toEqual(createExpectedFailure('unknown-endpoint'))
  }
})

test('a lookup can be overridden, and its declaration outlives it', async () => {
  const { notes, within: mountPlugin } = await startGeneratedHost()
  const provider = await mountPlugin(createBookLookup((id) => (id === 'b1' ? { title: 'Emma' } : undefined)))
  expect(await notes.title('b2')).toEqual(createExpectedFailure('lookup-not-found', /no book "b2"/))
  const override = await mountPlugin((typert) => typert.lookups.configure('book', async (id) => ({ title: id })))
  expect((await notes.title('b2')).value).toBe('b2 on the shelf')
  await override.dispose()
  expect((await notes.title('b1')).value).toBe('Emma on the shelf')
  await provider.dispose()
  expect(await notes.title('b1')).toEqual(createExpectedFailure('lookup-unavailable'))
})

test("a scoped call runs on the service resolved from the host object's context", async () => {
  const { ctx, notes, within: mountPlugin, Notes } = await startGeneratedHost()
  const isolated = ctx.isolate('notesService')
  await isolated.plugin(Notes, { label: 'own' })
  await mountPlugin(createBookLookup((id) => ({ ctx: id === 'own' ? isolated : ctx })))
  expect([(await notes.label('own')).value, (await notes.label('other')).value]).toEqual(['own', 'root'])
})

test('a call ends when it is cancelled or the gateway unloads, even if its method does not', async () => {
  const { ctx, notes, row } = await startGeneratedHost()
  const { signals } = ctx.notesService
  expect(await notes.hang(AbortSignal.abort())).toEqual(createExpectedFailure('cancelled'))
  expect(signals).toEqual([])
  const controller = new AbortController()
  const calls = [notes.hang(controller.signal), notes.hang()]
  await waitUntil(() => expect(signals).toHaveLength(2))
  controller.abort()
  expect(await calls[0]).toEqual(createExpectedFailure('cancelled'))
  expect(signals.map(({ aborted }) => aborted)).toEqual([true, false])
  await row.dispose()
  expect(await calls[1]).toEqual(createExpectedFailure('cancelled'))
})

test('a method that was strict is never served without its descriptor', async () => {
  const { ctx, notes, described, service, TYPERT } = await startGeneratedHost()
  const duplicate = { ...TYPERT, invocations: TYPERT.invocations.map((descriptor) => ({ ...descriptor })) }
  expect(() => ctx.typert.register(duplicate)).toThrow(/declares notes\/add/)
  await described.dispose()
  expect([ctx.typert.list(), await notes.touch()]).toEqual([[], createExpectedFailure('unknown-endpoint')])
  ctx.typert.register(TYPERT)
  await service.dispose()
  expect(await notes.touch()).toEqual(createExpectedFailure('service-unavailable'))
})

test('the client reports validation, transport and codec errors', async () => {
  const { contribution } = await startGeneratedHost()
  const send = vi.fn().mockResolvedValueOnce({ ok: true, value: 1 }).mockRejectedValueOnce(new Error('offline'))
  const { notes } = mount(contribution, send)
  expect(await notes.add({ text: 1 })).toEqual(createExpectedFailure('invalid-arguments'))
  expect(await notes.add({ text: 'a' })).toEqual(createExpectedFailure('invalid-result'))
  expect(await notes.touch()).toEqual(createExpectedFailure('transport', /offline/))
  const descriptors = [{ ...contribution.descriptors[0], result: { mode: 'src-json' } }]
  expect(() => mount({ descriptors }, send)).toThrow(/no strict codec/)
})

test('ctx.remote has a namespace while the plugin that mounted it runs', async () => {
  const { contribution, send } = await startGeneratedHost()
  const ctx = new Context()
  const results = []
  await ctx.plugin(RemoteClient, { send })
  const callEcho = async (inner) => void results.push(await inner.remote.notes.echo(1))
  ctx.plugin({ inject: ['remote', 'remote.notes'], apply: callEcho })
  const mounter = await ctx.plugin({
    inject: ['remote'],
    apply: (inner) => inner.remote.$mount(contribution).then(() => callEcho(inner)),
  })
  await waitUntil(() => expect(results.map(({ value }) => value)).toEqual([1, 1]))
  await mounter.dispose()
  expect(ctx.get('remote.notes')).toBeUndefined()
})

test('without generated files, parameter names come from the source and values must be JSON', async () => {
  class Plain extends TypertRemoteService {
    constructor(ctx) {
      super(ctx, 'plain')
    }
    @Remote('pair')
    join(book, /* any (JSON) */ extra, signal) {
      return [book.title, extra, signal.aborted]
    }
    @RemoteScope('book')
    now() {
      return new Date()
    }
    @Remote
    spread(...all) {
      return all
    }
    hidden() {}
  }
  const { ctx, invoke, within: mountPlugin } = await startHost()
  await ctx.plugin(Plain)
  const provider = await mountPlugin(createBookLookup((title) => ({ title, ctx })))
  expect(await invoke('plain/pair', { bookId: 'Emma', extra: [1] })).toEqual({ ok: true, value: ['Emma', [1], false] })
  expect(await invoke('plain/pair', { bookId: 'Emma', extra: 1n })).toEqual(
    createExpectedFailure('invalid-arguments', /bigint/),
  )
  expect(await invoke('plain/now', { bookId: 'Emma' })).toEqual(createExpectedFailure('invalid-result', /Date/))
  expect(await invoke('plain/now')).toEqual(createExpectedFailure('invalid-arguments', /bookId is missing/))
  expect(await invoke('plain/spread')).toEqual(createExpectedFailure('invalid-signature'))
  expect(await invoke('plain/hidden')).toEqual(createExpectedFailure('unknown-endpoint'))
  await provider.dispose()
  expect(await invoke('plain/pair', { bookId: 'Emma', extra: 1 })).toEqual(createExpectedFailure('lookup-unavailable'))
  expect(await invoke('plain/pair', { book: { title: 'x' }, extra: 1 })).toEqual(
    createExpectedFailure('invalid-arguments'),
  )
})
