import { readdirSync, readFileSync } from 'node:fs'
import { eventsOf } from '@dsh/testkit'
import { startSandboxFixture } from '../../sandbox/test/fixture.ts'
import * as jobs from '../src/local.ts'
import * as terminals from '../src/terminals.ts'
import * as toolTerminal from '../src/tool-terminal.ts'
import * as tools from '../src/tools.ts'

/** The sandboxed tools, with jobs and terminals. */
export async function startJobs({ limits, ...options } = {}) {
  const fixture = await startSandboxFixture({ backend: 'auto', ...options })
  const { ctx, agent, callTool } = fixture
  await ctx.plugin(jobs, limits)
  for (const plugin of [tools, terminals, toolTerminal]) await ctx.plugin(plugin)
  return {
    ...fixture,
    startJob: (command, extraArgs?) => callTool('bash', { command, run_in_background: true, ...extraArgs }),
    waitForOutput: (job_id = 'job-1') => callTool('job_output', { job_id, waitMs: 60_000 }),
    getJob: (id = 'job-1') => ctx.jobs.get(agent.id, id),
    countTurns: () => eventsOf(agent.session, 'turn/end').length,
  }
}

/** A `sleep` command with a unique argument, which identifies its process. */
export function createUniqueSleep() {
  const seconds = `600.${Math.random().toString().slice(2)}`
  const matchesCommand = (pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, 'utf8') === `sleep\0${seconds}\0`
    } catch {
      return false
    }
  }
  return { command: `sleep ${seconds}`, isAlive: () => readdirSync('/proc').some(matchesCommand) }
}
