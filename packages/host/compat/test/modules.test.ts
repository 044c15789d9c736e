import { expect, test } from 'vitest'
import { evaluateInBundle, createBundleEnvironment } from './bundle.ts'

/** Imports `names` from one of the original's modules in a bundle, and resolves to the return value of `body`. */
const evaluateWithImport = (module, names, body, files) =>
  evaluateInBundle(`import ${names} from '@deepseek-ai/${module}'`, body, files)

test('schemastery', async () => {
  const body = `const schema = Schema.object({ n: Schema.natural().default(2), key: Schema.string().role('secret') })
    return [schema(), schema['~standard'].validate({ n: -1 }).issues.length, typeof schema.toJSON()]`
  expect(await evaluateWithImport('schemastery', 'Schema', body)).toEqual([{ n: 2 }, 1, 'object'])
})

test('cordis', async () => {
  const body = `class Notes extends Service {
      constructor(ctx) { super(ctx, 'notes') }
      [Service.init]() { this.text = 'ready' }
    }
    await ctx.plugin(Notes)
    return [ctx.get('notes', false).text, Context.is(ctx), ctx.fiber instanceof Fiber]`
  expect(await evaluateWithImport('cordis', '{ Context, Fiber, Service }', body)).toEqual(['ready', true, true])
})

test('dsh-llm: messages, ids and predicates', async () => {
  const body = `const content = [{ type: 'text', text: 'a' }]
    const user = llm.createUserMessage({ content, source: { kind: 'mine' } })
    const image = [{ type: 'tool-result', content: [{ type: 'image' }] }]
    return {
      user: [user.role, user.id.length, user.source.kind, Object.isFrozen(user.content[0]), Object.isFrozen(content)],
      assistant: llm.createAssistantMessage({ content, source: { provider: 'p', model: 'm' } }).source.kind,
      ids: [llm.CallId('a'), llm.MessageId('b'), llm.ReasoningEffortId('c')],
      codes: [llm.QUOTA_EXCEEDED_CODE, llm.CONTEXT_WINDOW_EXCEEDED_CODE, llm.EMPTY_RESPONSE_CODE, llm.INVALID_CREDENTIAL_CODE],
      quota: ['Insufficient Balance', 'slow down'].map(llm.isQuotaExceededError),
      overflow: ['maximum context length is 5', 'slow down'].map(llm.isContextWindowExceededError),
      image: [image, content].map(llm.contentHasImage),
      delta: ['a', ''].map((text) => llm.isTokenDelta({ type: 'text-delta', text })),
      key: [llm.assertUsableApiKey(' sk-1\\n', 'p', 'K'), catchErrorCode(() => llm.assertUsableApiKey('sk 1', 'p', 'K'))],
      summary: llm.boundContextSummary('x'.repeat(121)),
      headers: Object.keys(llm.attributionHeaders()),
    }`
  expect(await evaluateWithImport('dsh-llm', '* as llm', body)).toEqual({
    user: ['user', 36, 'mine', true, false],
    assistant: 'model',
    ids: ['a', 'b', 'c'],
    codes: ['QUOTA', 'CONTEXT_WINDOW_EXCEEDED', 'EMPTY_RESPONSE', 'INVALID_CREDENTIAL'],
    quota: [true, false],
    overflow: [true, false],
    image: [true, false],
    delta: [true, false],
    key: ['sk-1', 'INVALID_CREDENTIAL'],
    summary: `${'x'.repeat(119)}…`,
    headers: ['user-agent'],
  })
})

test('dsh-llm: adapters', async () => {
  const body = `const adapter = new (class extends LlmAdapter {})()
    const assembler = new BlockAssembler()
    for (const text of 'ab') assembler.push({ type: 'text-delta', index: 0, text })
    const error = new LlmError('no', 'SERVER', { status: 500, cause: new Error('why') })
    return [await adapter.resolveModel('p', 'm'), assembler.blocks(), error.failure, errorChain(error)]`
  expect(await evaluateWithImport('dsh-llm', '{ BlockAssembler, errorChain, LlmAdapter, LlmError }', body)).toEqual([
    { provider: 'p', id: 'm', name: 'm' },
    [{ type: 'text', text: 'ab' }],
    { message: 'no', code: 'SERVER', status: 500 },
    'no: why',
  ])
})

test('dsh-llm: retry policies', async () => {
  const body = `const { maxRetries, initialDelayMs, maxDelayMs } = resolveRetryPolicy({ maxRetries: 1, backoff: { initialDelayMs: 2 } }, 'p')
    return [resolveRetryPolicy(undefined, 'p').maxRetries, maxRetries, initialDelayMs, maxDelayMs, catchErrorCode(() => resolveRetryPolicy({ maxRetries: -1 }, 'p'))]`
  expect(await evaluateWithImport('dsh-llm', '{ resolveRetryPolicy }', body)).toEqual([5, 1, 2, 10_000, 'TypeError'])
})

test('dsh-skill', async () => {
  const body = `const skill = { name: 'a-b', content: 'Do it', provider: 'p', invocation: { userInvocable: false } }
    return [BUNDLED_SKILL_RANK, ['a-b', 'A b'].map(isSkillName), isUserInvocable(skill), renderSkillContent(skill)]`
  const names = '{ BUNDLED_SKILL_RANK, isSkillName, isUserInvocable, renderSkillContent }'
  const content = expect.stringMatching(/^<skill_content name="a-b">.*<skill_instructions>\s*Do it/s)
  expect(await evaluateWithImport('dsh-skill', names, body)).toEqual([600, [true, false], false, content])
})

test('dsh-settings', async () => {
  const imports = `import Schema from '@deepseek-ai/schemastery'
    import { installSettingsSection, settingsNamespace, SettingsConflictError } from '@deepseek-ai/dsh-settings'`
  const body = `const seen = []
    let source
    const schema = Schema.object({ a: Schema.number().default(1), b: Schema.number() })
    const hooks = { setSource: (get) => (source = get), onChange: () => (seen.push(source()), wake()) }
    let wake
    await new Promise((done) => ((wake = done), installSettingsSection(ctx, settingsNamespace('mine'), schema, { b: 2 }, hooks)))
    await ctx.get('settings').update('mine', { a: 5 })
    const stale = await ctx.get('settings').update('mine', { a: 6 }, 99).catch((error) => error)
    return [seen, stale instanceof SettingsConflictError, catchErrorCode(() => settingsNamespace('Mine'))]`
  const seen = [
    { a: 1, b: 2 },
    { a: 5, b: 2 },
  ]
  expect(await evaluateInBundle(imports, body)).toEqual([seen, true, 'TypeError'])
})

test('dsh-session', async () => {
  const body = `const log = Session.create(SessionId('s'))
    const appendMessage = (id, surfaceOp) => log.append('user/message', { id, role: 'user', content: [], source: { kind: 'user' } }, { surfaceOp })
    const start = log.append('turn/start', { turn: 1 })
    appendMessage('a', 'append'); appendMessage('b', 'append')
    const last = appendMessage('c', { op: 'replace', start: 1, end: 2 })
    KNOWN_SESSION_EVENT_TYPES.add('mine/event')
    return [foldSurface(log.events), [start, last].map(isSurfaceEvent), deriveEventMessage(start), deriveEventMessage(last).id,
      ['mine/event', 'tool/call'].every((type) => KNOWN_SESSION_EVENT_TYPES.has(type))]`
  const names = '{ deriveEventMessage, foldSurface, isSurfaceEvent, KNOWN_SESSION_EVENT_TYPES, Session, SessionId }'
  const surface = { nodes: [3], replacements: [{ seq: 3, start: 1, end: 2, shadowedSeqs: [1, 2] }] }
  expect(await evaluateWithImport('dsh-session', names, body)).toEqual([surface, [false, true], null, 'c', true])
})

test('dsh-typert-protocol', async () => {
  const body = `const initializers = []
    Remote('alias')(() => {}, { kind: 'method', name: 'list', addInitializer: (run) => initializers.push(run) })
    await ctx.plugin(class extends TypertRemoteService {
      constructor(ctx) { super(ctx, 'notes'); initializers.forEach((run) => run.call(this)) }
    })
    return [...ctx.get('notes', false).typertRemote.methods.keys()]`
  expect(await evaluateWithImport('dsh-typert-protocol', '{ Remote, TypertRemoteService }', body)).toEqual(['alias'])
})

test('dsh-credentials', async () => {
  const body = `return [credentialRef('MY_KEY'), catchErrorCode(() => credentialRef('my key'))]`
  expect(await evaluateWithImport('dsh-credentials', '{ credentialRef }', body)).toEqual(['MY_KEY', 'TypeError'])
})

test('dsh-storage-domain', async () => {
  const body = `const { z } = await import('zod')
    const spec = defineDomain({ name: 'notes', version: 1, tables: { all: domainTable(z.string()) } })
    const domains = await new Promise((done) => ctx.inject(['storageDomain'], (child) => done(child.storageDomain)))
    const domain = await domains.open(spec)
    await domain.table('all').put('a', 'b')
    return [domain.table('all').get('a'), await domain.close()]`
  expect(await evaluateWithImport('dsh-storage-domain', '{ defineDomain, domainTable }', body)).toEqual(['b', null])
})

test('dsh-home-paths', async () => {
  const body = `return [dshHomePath('a'), resolveDshHome(' ', { DSH_HOME: '~/b' }), process.env.HOME]`
  const [inside, other, home] = await evaluateWithImport('dsh-home-paths', '{ dshHomePath, resolveDshHome }', body)
  expect([inside, other]).toEqual([`${home}/.dsh/a`, `${home}/b`])
})

test('dsh-agent', async () => {
  const testEnvironment = createBundleEnvironment({
    'index.js': `import { installModelSelection } from '@deepseek-ai/dsh-agent'
      export const apply = (ctx) => ctx.on('agent/created', ({ agent }) => {
        const ref = { current: { provider: 'deepseek-official', model: 'first' } }
        installModelSelection(agent.ctx, ref)
        agent.ctx.on('tools/result', () => (ref.current = { ...ref.current, model: 'second' }))
      })`,
  })
  const model = await testEnvironment.play([{ calls: [{ name: 'glob', args: { pattern: '*' } }] }])
  expect((await testEnvironment.headless('Go')).code).toBe(0)
  expect(model.requests.map((request) => request.model)).toEqual(['first', 'second'])
})

test('dsh-timeout', async () => {
  const body = `const late = deadline(undefined, 1, 'SLOW')
    await new Promise((done) => late.signal.addEventListener('abort', done))
    const cancelled = deadline(AbortSignal.abort(), MAX_TIMER_DELAY_MS, 'SLOW')
    cancelled[Symbol.dispose]()
    return [timeoutOf(late.signal, 'SLOW').timeoutMs, !timeoutOf(late.signal, 'OTHER'), cancelled.signal.aborted, !timeoutOf(cancelled.signal)]`
  expect(await evaluateWithImport('dsh-timeout', '{ deadline, MAX_TIMER_DELAY_MS, timeoutOf }', body)).toEqual([
    1,
    true,
    true,
    true,
  ])
})

test('dsh-subagent', async () => {
  const body = `const data = snapshotSubagentDescriptor({ provider: 'spawn', label: 'a' })
    return [foldSubagentDescriptor([{ type: 'turn/start' }, { type: 'subagent/descriptor', data }]).label,
      !foldSubagentDescriptor([]), new SubagentError('no', 'LIMIT').code]`
  const names = '{ foldSubagentDescriptor, snapshotSubagentDescriptor, SubagentError }'
  expect(await evaluateWithImport('dsh-subagent', names, body)).toEqual(['a', true, 'LIMIT'])
})

test('dsh-attachment', async () => {
  expect(await evaluateWithImport('dsh-attachment', '{ AttachmentId }', `return AttachmentId('a')`)).toBe('a')
})

test('dsh-launch-environment', async () => {
  const files = { '../../../../.env': 'MINE=home\nHOME=shadowed', '../../../../../../work/.env': 'THEIRS=workspace' }
  const body = `return ['MINE', 'HOME', 'THEIRS'].map((name) => launchEnvironmentOf(ctx).get(name)?.source)`
  const sources = await evaluateWithImport('dsh-launch-environment', '{ launchEnvironmentOf }', body, files)
  expect(sources).toEqual(['user-env', 'process', null])
})
