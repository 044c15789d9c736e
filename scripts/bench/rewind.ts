import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type {} from '../../packages/feature/rewind/src/index.ts'
import { getMedian, sampleMedian, reportResult, createTempDirectory, startBase, measureDuration } from './measure.ts'

const FILES_PER_DIRECTORY = 25
const RUNS = 7

/** Measures the checkpoint latency of tool calls, using trivial tools and the base bundle in this process. */
export async function benchRewind(): Promise<void> {
  for (const count of [5000, 50_000]) await benchWorkspace(count)
}

async function benchWorkspace(count: number): Promise<void> {
  const [home, cwd] = [createTempDirectory(), createTempDirectory()]
  for (let index = 0; index < count; index++) {
    const directory = join(cwd, `package-${index % 20}`, `module-${index % (count / FILES_PER_DIRECTORY)}`)
    mkdirSync(directory, { recursive: true })
    writeFileSync(join(directory, `file-${index}.ts`), `export const value = compute(${index})\n`.repeat(30))
  }
  writeFileSync(join(cwd, '.gitignore'), 'dist/\n*.log\n.env\n')
  const formatLabel = (label: string): string => `${count.toLocaleString('en')} files: ${label}`

  const first = await startTurns(home, cwd)
  reportResult(formatLabel('first checkpoint'), (await first.runTurn('touch')).callMs)
  const turns = []
  for (let run = 0; run < RUNS; run++) turns.push(await first.runTurn('touch'))
  reportResult(formatLabel('incremental checkpoint before a command'), getMedian(turns.map(({ callMs }) => callMs)))
  reportResult(formatLabel('diff after the turn'), getMedian(turns.map(({ diffMs }) => diffMs)))
  const measureCall = async (tool: string, args: object): Promise<number> => (await first.runTurn(tool, args)).callMs
  reportResult(
    formatLabel('write call, end to end'),
    await sampleMedian(RUNS, (run) => measureCall('write', { file_path: `${run}`, content: '' })),
  )
  reportResult(
    formatLabel('read call, end to end'),
    await sampleMedian(RUNS, () => measureCall('read', { file_path: '.gitignore' })),
  )
  reportResult(formatLabel('rewind of all turns'), await measureDuration(first.rewind))
  await first.stop()

  const measureColdStart = (modelMs: number): Promise<number> =>
    sampleMedian(3, async () => {
      const next = await startTurns(home, cwd, modelMs)
      const { callMs } = await next.runTurn('touch')
      await next.stop()
      return callMs
    })
  reportResult(formatLabel('checkpoint after startup'), await measureColdStart(0))
  reportResult(formatLabel('checkpoint after startup, 1 s model latency'), await measureColdStart(1000))
}

interface TurnRunner {
  /** Runs a turn with one tool call. Resolves to the durations of the call and of the end-of-turn diff. */
  runTurn(tool: string, args?: object): Promise<{ callMs: number; diffMs: number }>
  rewind: () => Promise<unknown>
  stop(): Promise<unknown>
}

async function startTurns(home: string, cwd: string, modelMs = 0): Promise<TurnRunner> {
  const tree = await startBase(home)
  const { ctx } = tree
  ctx.tools.register({
    name: 'touch',
    description: 'Simulates a command that changes a file',
    parameters: { type: 'object' },
    output: { schema: {}, render: () => [] },
    execute: () => (writeFileSync(join(cwd, 'package-0', 'touched'), String(Math.random())), null),
  })
  const { agent } = await ctx.agents.create({ meta: { cwd } })
  const { session } = agent
  let turn = 0
  return {
    async runTurn(name, args = {}) {
      // Simulate the delay between real turns, so that the timestamps of the last writes are old enough to be trusted.
      await sleep(50)
      session.append('turn/start', { turn: ++turn })
      const message = { id: `${turn}`, role: 'user' as const, content: [], source: { kind: 'user' as const } }
      session.append('user/message', message, { surfaceOp: 'append' })
      await ctx.sessions.flush(session)
      await sleep(modelMs)
      const call = { callId: `${turn}`, name, arguments: args, agent, signal: new AbortController().signal }
      const callMs = await measureDuration(async () => {
        const result = await ctx.tools.execute(call)
        if (result.isError) throw new Error(result.error.message)
      })
      session.append('turn/end', { turn, reason: { kind: 'completed' } })
      return { callMs, diffMs: await measureDuration(() => ctx.rewind.changes(agent.id)) }
    },
    rewind: () => ctx.rewind.apply(agent.id, 1),
    stop: () => tree.dispose(),
  }
}
