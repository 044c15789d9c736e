import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import * as commandJobs from '@dsh/interaction/jobs'
import Commands from '@dsh/interaction/commands'
import { createForkOptions } from '@dsh/session'
import { ask, eventsOf, Machine } from '@dsh/testkit'
import { expect, test } from 'vitest'
import * as planMode from '../../../feature/planning/src/plan-mode.ts'
import { startJobs, createUniqueSleep } from './fixture.ts'

const WAIT_FOR_FILE = 'until [ -e go ]; do sleep 0.02; done'
const getNotices = ({ session }) =>
  eventsOf(session, 'user/message').flatMap(({ source }) =>
    source.kind === 'plugin' && source.plugin === 'jobs' ? [source.summary] : [],
  )

test('job_output consumes output in order, and an awaited exit produces no notice', async () => {
  const { startJob, callTool, waitForOutput, getJob, root, agent } = await startJobs()
  expect(await startJob(`echo 1; echo 2 >&2; echo 3; ${WAIT_FOR_FILE}; echo 4; exit 7`)).toBe('Started job-1.')
  await expect.poll(() => getJob().work.peek()).toContain('3')
  expect(await callTool('job_output', { job_id: 'job-1', waitMs: 1 })).toBe('1\n2\n3\n[job-1 running]')
  const waiting = getJob().wait(new AbortController().signal)
  writeFileSync(join(root, 'work/go'), '')
  await waiting
  expect(await waitForOutput()).toBe('4\n[job-1 failed: exit code 7]')
  expect(await waitForOutput()).toBe('(no new output)\n[job-1 failed: exit code 7]')
  expect(getJob().work.peek()).toBe('1\n2\n3\n4\n')
  expect([getNotices(agent), agent.inbox.nextStep]).toEqual([[], []])
})

test('long output is truncated and saved in full to a spill file', async () => {
  const { startJob, waitForOutput, runBash } = await startJobs()
  await startJob('seq 500000')
  const text = await waitForOutput()
  expect(text.length).toBeLessThan(31_000)
  expect(await runBash(`wc -l <${/The whole is in (\S+)\]/.exec(text)![1]}`)).toBe('500000')
})

test('a job exit wakes an idle agent at most maxWakes times', async () => {
  const { startJob, getJob, agent, countTurns } = await startJobs({ limits: { maxWakes: 1 } })
  await startJob('true')
  await expect.poll(countTurns).toBe(1)
  expect(getNotices(agent)).toEqual(['job-1 completed'])
  await startJob('true')
  await expect.poll(() => getJob('job-2').info.status).toBe('completed')
  expect([agent.status, agent.inbox.nextStep.length]).toEqual(['idle', 1])
})

test('the job limit, job ids and job lifetime are scoped to the session', async () => {
  const { ctx, startJob, callTool, dispose } = await startJobs({ limits: { maxRunning: 1 } })
  const [first, second] = [createUniqueSleep(), createUniqueSleep()]
  await startJob(`${first.command} & wait`)
  expect(await startJob('true')).toContain('At most 1 jobs may run at once. Kill one of: job-1.')
  const other = await ctx.agents.create()
  expect(() => ctx.jobs.get(other.agent.id, 'job-1')).toThrow('no job "job-1". It has: none.')
  await expect.poll(first.isAlive).toBe(true)
  expect(await callTool('job_kill', { job_id: 'job-1' })).toContain('[job-1 killed]')
  await expect.poll(first.isAlive).toBe(false)
  expect(await startJob(second.command)).toBe('Started job-2.')
  await expect.poll(second.isAlive).toBe(true)
  await dispose()
  await expect.poll(second.isAlive).toBe(false)
})

test('narrowing the policy kills only the jobs that exceed it', async () => {
  const { ctx, agent, startJob, runBash, getJob, approvalOutcomes, approvalReasons } = await startJobs()
  const [plain, online, orphan] = [createUniqueSleep(), createUniqueSleep(), createUniqueSleep()]
  const setPermissions = (change) => ctx.sandboxPolicy.set(agent.session, change)
  await startJob(plain.command)
  approvalOutcomes.push('allowed-once')
  await startJob(online.command, { sandbox_permissions: 'network' })
  expect(approvalReasons[0]).toContain('as long as this background job runs')
  await runBash(`${orphan.command} >/dev/null 2>&1 &`)
  setPermissions({ folders: ['/nowhere'] })
  await expect.poll(() => [plain, online, orphan].every((sleeper) => sleeper.isAlive())).toBe(true)

  setPermissions({ mode: 'danger-full-access' })
  await startJob('sleep 600')
  setPermissions({ mode: 'workspace-write' })
  await expect.poll(() => getJob('job-3').info.detail).toBe("the session's permissions were narrowed")
  await expect.poll(online.isAlive).toBe(false)
  expect([plain.isAlive(), orphan.isAlive()]).toEqual([true, true])
  setPermissions({ mode: 'read-only' })
  await expect.poll(() => [plain.isAlive(), orphan.isAlive(), getJob().info.status]).toEqual([false, false, 'killed'])
})

test('plan mode kills jobs, subagent jobs, running commands and orphan processes', async () => {
  const { ctx, agent, startJob, runBash, getJob, root } = await startJobs()
  await ctx.plugin(planMode)
  const sleeps = [createUniqueSleep(), createUniqueSleep(), createUniqueSleep(), createUniqueSleep()]
  const [parentCommand, childCommand, orphan, current] = sleeps.map(({ command }) => command)
  const meta = { cwd: join(root, 'work'), origin: 'subagent', parentSession: agent.id }
  const { agent: child } = await ctx.agents.create({ meta })
  const call = { callId: 'c', name: 'bash', agent: child, signal: new AbortController().signal }
  await ctx.tools.execute({ ...call, arguments: { command: childCommand, run_in_background: true } })
  await startJob(parentCommand)
  await runBash(`${orphan} >/dev/null 2>&1 &`)
  const pendingCall = runBash(current)
  await expect.poll(() => sleeps.every(({ isAlive }) => isAlive())).toBe(true)
  ctx.planMode.set(agent, true)
  await expect.poll(() => sleeps.some(({ isAlive }) => isAlive())).toBe(false)
  await expect
    .poll(() => [getJob(), ctx.jobs.get(child.id, 'job-1')].map(({ info }) => info.detail))
    .toEqual(Array(2).fill("the session's permissions were narrowed"))
  expect(await pendingCall).toMatch(/killed|exit code/)
})

test('plan mode in a read-only session kills only the processes with one-time grants', async () => {
  const { ctx, agent, startJob, runBash, getJob, approvalOutcomes } = await startJobs({ config: { mode: 'read-only' } })
  await ctx.plugin(planMode)
  await startJob('echo up >/dev/shm/mark; echo ready; sleep 600')
  await expect.poll(() => getJob().work.peek()).toContain('ready')
  approvalOutcomes.push('allowed-once', 'allowed-once', 'allowed-once')
  await startJob('sleep 600', { sandbox_permissions: 'workspace-write' })
  await startJob('sleep 600', { sandbox_permissions: 'danger-full-access' })
  const current = createUniqueSleep()
  const pendingCall = runBash(current.command, { sandbox_permissions: 'workspace-write' })
  await expect.poll(current.isAlive).toBe(true)
  ctx.sandboxPolicy.set(agent.session, { mode: 'read-only' })
  ctx.planMode.set(agent, true)
  await pendingCall
  await expect
    .poll(() => ctx.jobs.list(agent.id).map(({ info }) => info.status))
    .toEqual(['running', 'killed', 'killed'])
  expect(await runBash('cat /dev/shm/mark')).toBe('up')
})

test('a fork is notified once that a job belongs to its parent', async () => {
  const { ctx, agent, startJob } = await startJobs()
  await startJob('sleep 600')
  const { agent: fork } = await ctx.agents.create(createForkOptions(agent.session.header, agent.session.events))
  ctx.emit('agent/session-start', { agent: fork, source: 'resume' })
  fork.inbox.clear()
  await ask(fork)
  await ask(fork)
  expect(getNotices(fork)).toEqual(['job-1 stayed with the session that this one was forked from'])
})

test('a job exit is delivered in the current turn after a cancelled turn', async () => {
  const { ctx, agent, startJob, getJob } = await startJobs()
  ctx.on('agent/turn-stopping', async ({ turn }) => {
    if (turn === 1) return agent.cancel({ kind: 'user' })
    if (ctx.jobs.list(agent.id).length) return
    await startJob('true')
    await expect.poll(() => getJob().info.status).toBe('completed')
  })
  await ask(agent)
  await ask(agent)
  expect(getNotices(agent)).toEqual(['job-1 completed'])
})

test('a job reports sandbox denials and spawn failures', async () => {
  const { startJob, waitForOutput, hasFile } = await startJobs()
  await startJob('touch ../outside')
  expect([await waitForOutput(), hasFile('outside')]).toEqual([expect.stringContaining('Read-only file system'), false])
  await startJob('true', { workdir: 'missing' })
  expect(await waitForOutput('job-2')).toMatch(/missing does not exist.*\n\[job-2 failed/)
  expect(await (await startJobs({ backend: undefined })).startJob('true')).toContain('--permission danger-full-access')
})

test('/jobs lists, displays and kills jobs', async () => {
  const { ctx, agent, startJob } = await startJobs()
  for (const plugin of [Commands, commandJobs]) await ctx.plugin(plugin)
  const runCommand = async (line) => (await ctx.commands.execute(agent, line))?.text
  await expect.poll(() => runCommand('/jobs')).toBe('This session has no background jobs.')
  await startJob('echo up; sleep 600')
  await expect.poll(() => runCommand('/jobs job-1')).toBe('job-1 running\nup\n')
  expect(await runCommand('/jobs kill')).toContain('Usage: /jobs')
  expect(await runCommand('/jobs kill all')).toBe('job-1 killed: the user stopped it (echo up; sleep 600)')
  expect([agent.status, agent.inbox.nextStep.length]).toEqual(['idle', 1])
})

const createBackgroundStep = (command) => ({ calls: [{ name: 'bash', args: { command, run_in_background: true } }] })

test('headless kills its jobs on exit, and reports them on stderr and on resume', async () => {
  const [testEnvironment, server] = [new Machine(), createUniqueSleep()]
  const wait = { calls: [{ name: 'job_output', args: { job_id: 'job-2', waitMs: 60_000 } }] }
  await testEnvironment.play([
    createBackgroundStep(server.command),
    { text: 'Up.' },
    createBackgroundStep('echo built'),
    wait,
    { text: 'Done.' },
  ])
  const { code, stderr } = await testEnvironment.headless('Serve.')
  expect([code, stderr]).toEqual([0, expect.stringContaining('Ending job-1, which was still running: sleep')])
  expect(server.isAlive()).toBe(false)
  await testEnvironment.headless('--continue', 'Build.')
  expect(JSON.stringify(testEnvironment.model.requests[2])).toContain('job-1 killed: the run ended')
  expect(testEnvironment.results.at(-1)).toBe('built\n[job-2 completed]')
})

test('SIGKILL of dsh terminates its jobs, which are reported on resume', async () => {
  const [testEnvironment, server] = [new Machine(), createUniqueSleep()]
  const wait = { calls: [{ name: 'job_output', args: { job_id: 'job-1', waitMs: 60_000 } }] }
  await testEnvironment.play([createBackgroundStep(server.command), wait, { text: 'Back.' }])
  const run = testEnvironment.start(['--profile', 'headless', 'Serve.'])
  run.child.stdin.end()
  await expect.poll(() => server.isAlive() && testEnvironment.model.requests.length).toBe(2)
  run.child.kill('SIGKILL')
  await expect.poll(server.isAlive).toBe(false)
  await testEnvironment.headless('--continue', 'Again.')
  expect(JSON.stringify(testEnvironment.model.requests[2])).toContain(
    'job-1 killed: the session that ran it was closed',
  )
})

test('a forked subagent does not inherit or kill its parent’s job', async () => {
  const testEnvironment = new Machine()
  const createCallStep = (name, args) => ({ calls: [{ name, args }] })
  const fork = createCallStep('subagent', { prompt: 'Look.', fork: true })
  await testEnvironment.play([
    createBackgroundStep('sleep 600'),
    fork,
    { text: 'Looked.' },
    createCallStep('job_output', { job_id: 'job-1' }),
  ])
  await testEnvironment.headless('Serve.')
  expect(testEnvironment.model.requests[2].raw).toContain('job-1 stayed with the session')
  expect(testEnvironment.results.at(-1)).toContain('[job-1 running]')
})

test('the minimal preset is offered no jobs', async () => {
  const testEnvironment = new Machine()
  await testEnvironment.play([{ text: 'Hello.' }])
  await testEnvironment.headless('--preset', 'minimal', 'Hello.')
  expect(JSON.stringify(testEnvironment.model.requests[0])).not.toMatch(/job|background/)
})
