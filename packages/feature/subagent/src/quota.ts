import { setMaxListeners } from 'node:events'
import type { Agent } from '@dsh/agent'
import { position } from '@dsh/session'
import type { Context } from 'cordis'
import pLimit, { type LimitFunction } from 'p-limit'
import { SubagentError, type SubagentProvider, type SubagentRequest, type SubagentRun } from './index.ts'
import type { Limits } from './local.ts'

/** What all the descendants of one session share. */
interface Quota {
  turn: number
  /** One token for each started or queued child of this turn. A child that never starts releases its token. */
  reservations: Set<symbol>
  /** Indexed by depth. With one queue, parents that await their children could occupy every slot and deadlock. */
  queues: LimitFunction[]
}

const quotas = new WeakMap<Agent, Quota>()

/** Starts a child once a concurrency slot is free. The child holds the slot until its result settles. */
export function startWithQuota(
  ctx: Context,
  { maxDepth, maxConcurrent, maxTotal }: Limits,
  provider: SubagentProvider,
  request: SubagentRequest,
): Promise<SubagentRun> {
  const { parent, signal } = request
  const depth = parent.session.header.delegationDepth ?? 0
  if (depth >= maxDepth)
    throw new SubagentError(`Subagents may nest only ${maxDepth} deep. Do this work yourself.`, 'MAX_DEPTH')
  const { reservations, queues } = getQuota(getRootAgent(ctx, parent))
  if (reservations.size >= maxTotal)
    throw new SubagentError(`One turn may start only ${maxTotal} subagents. Do the rest yourself.`, 'MAX_TOTAL')

  const queue = (queues[depth] ??= pLimit(maxConcurrent))
  const reservation = Symbol()
  reservations.add(reservation)
  // Any number of children may share one signal.
  setMaxListeners(0, signal)
  const started = new Promise<SubagentRun>((resolve, reject) => {
    const handleAbort = (): void => reject(signal.reason)
    signal.addEventListener('abort', handleAbort)
    queue(async () => {
      signal.removeEventListener('abort', handleAbort)
      signal.throwIfAborted()
      const run = await provider.start(request)
      resolve(run)
      await run.result
    }).catch(reject)
  })
  started.catch(() => reservations.delete(reservation))
  return started
}

function getQuota(root: Agent): Quota {
  const { turn } = root.session.fold(position).stepRef
  const quota = quotas.get(root) ?? { turn, reservations: new Set(), queues: [] }
  quotas.set(root, quota)
  return quota.turn === turn ? quota : Object.assign(quota, { turn, counted: new Set() })
}

function getRootAgent(ctx: Context, agent: Agent): Agent {
  const { origin, parentSession = '' } = agent.session.header
  const parent = origin && ctx.agents.get(parentSession)
  return parent ? getRootAgent(ctx, parent) : agent
}
