import type { Agent } from '@dsh/agent'
import type { Confinement } from '@dsh/code-runtime'
import type {} from '@dsh/session'
import type { Json } from '@dsh/util'
import type {} from 'cordis'

export interface AgentStart {
  /** Counts a run's agents from 0. */
  index: number
  /** The id of the agent's session. */
  childId: string
  label: string
  phase?: string
}

export interface AgentEnd {
  index: number
  /** `completed`, or why it returned no result. */
  stopReason: string
}

export interface WorkflowRequest extends Confinement {
  /** The body of an async function. */
  script: string
  /** The script's global `args`. */
  args?: unknown
  parent: Agent
  /** Aborting it ends the script and every agent. */
  signal: AbortSignal
  /** Each start is followed by exactly one end, before the run resolves. */
  onAgentStart?: (agent: AgentStart) => void
  onAgentEnd?: (agent: AgentEnd) => void
  /** Called periodically with the tail of the script's output. */
  onOutput?: (text: string) => void
}

export interface WorkflowResult {
  stopReason: 'completed' | 'cancelled' | 'error'
  value?: Json
  error?: string
  /** The script's log output, and the reasons why agents and items returned `null`. */
  output: string
  agentsStarted: number
}

/** Runs scripts that start agents. */
export interface WorkflowEngine {
  /** Resolves once no agent of the run is left. Rejects only if the script did not start, as `codeRuntime.run` does. */
  run(request: WorkflowRequest): Promise<WorkflowResult>
}

declare module 'cordis' {
  interface Context {
    workflowEngine: WorkflowEngine
  }
}

declare module '@dsh/session' {
  interface SessionEventMap {
    /** These four events are for user interfaces. `runId` is the id of the tool call. */
    'tool-workflow/run-start': { runId: string; name: string }
    'tool-workflow/agent-start': { runId: string } & AgentStart
    'tool-workflow/agent-end': { runId: string } & AgentEnd
    'tool-workflow/run-end': { runId: string; stopReason: WorkflowResult['stopReason'] }
  }
}
