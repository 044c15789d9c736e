import type { Readable } from 'node:stream'
import { type Policy, spawnWithPolicy } from '@dsh/sandbox'
import type { Exit, OutputCollector, ProcessHandle } from '@dsh/subprocess'
import type { Context } from 'cordis'
import { type HostCalls, OUTPUTS, type WirePolicy, type WorkerCalls } from './protocol.ts'

const SYNC_INTERVAL_MS = 100

type ProcessCalls = Pick<
  WorkerCalls,
  'resolveExecutable' | 'spawn' | 'write' | 'terminate' | 'waitForExit' | 'waitForGroupExit'
>

export function createProcessCalls(
  ctx: Context,
  getHost: () => HostCalls,
  deserializePolicy: (wire: WirePolicy) => Policy,
): ProcessCalls {
  const children = new Map<number, { child: ProcessHandle; done: Promise<Exit>; notices: string[] }>()

  /** Output is collected on the worker and only the retained bytes are sent, which bounds the traffic. */
  function syncCollectedOutput(id: number, child: ProcessHandle): Promise<Exit> {
    const sentBytes = { stdout: 0, stderr: 0 }
    const sendState = (isLast: boolean): void => {
      for (const name of OUTPUTS) {
        const state = (child.collected[name] as OutputCollector | undefined)?.getState()
        if (!state || (state.total === sentBytes[name] && !isLast)) continue
        sentBytes[name] = state.total
        void getHost().updateCollector(id, name, state)
      }
    }
    const timer = setInterval(sendState, SYNC_INTERVAL_MS, false)
    return child.done.finally(() => {
      clearInterval(timer)
      sendState(true)
    })
  }

  async function forwardStream(stream: Readable, send: (bytes: Buffer | null) => Promise<void>): Promise<void> {
    try {
      for await (const bytes of stream) await send(bytes as Buffer)
    } finally {
      await send(null)
    }
  }

  return {
    resolveExecutable: (command, env) => ctx.subprocess.resolveExecutable(command, env),
    async spawn(id, spec, policy, readsNotices) {
      const notices: string[] = []
      const sink = readsNotices ? { addNotice: (text: string) => void notices.push(text) } : undefined
      const child = await spawnWithPolicy(ctx, policy && deserializePolicy(policy), spec, undefined, sink)
      const done = syncCollectedOutput(id, child)
      done.catch(() => {})
      children.set(id, { child, done, notices })
      for (const name of OUTPUTS) {
        if (child[name]) forwardStream(child[name], (bytes) => getHost().writeOutput(id, name, bytes)).catch(() => {})
      }
      return child.pid
    },
    write(id, bytes) {
      const stdin = children.get(id)?.child.stdin
      return new Promise((resolve) => {
        if (stdin && bytes) return void stdin.write(bytes, () => resolve())
        stdin?.end()
        resolve()
      })
    },
    terminate: (id) => children.get(id)?.child.terminate(),
    async waitForExit(id) {
      const { done, notices } = children.get(id)!
      return { exit: await done, notices }
    },
    async waitForGroupExit(id) {
      await children.get(id)?.child.waitForExit()
      children.delete(id)
    },
  }
}
