import { execFileSync, spawnSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import LocalFileSystem from '@dsh/fs/local'
import * as search from '@dsh/fs/search'
import * as fileTools from '@dsh/fs/tools'
import * as approval from '@dsh/interaction/approval'
import { getText } from '@dsh/llm'
import BashShell from '@dsh/shell/bash'
import * as toolBash from '@dsh/shell/tool-bash'
import LocalSubprocess from '@dsh/subprocess/local'
import { startHarness, createTempDirectory } from '@dsh/testkit'
import { onTestFinished, vi } from 'vitest'
import * as sandbox from '../src/local.ts'
import * as policy from '../src/policy.ts'
import * as permissionRules from '../src/rules/plugin.ts'
import WorkspaceTrust from '../src/trust/plugin.ts'

export const isInstalled = (program) => spawnSync('sh', ['-c', `command -v ${program}`]).status === 0

export const BACKENDS = process.platform === 'linux' ? ['unshare', 'bubblewrap'] : []
if (process.platform === 'linux' && !isInstalled('bwrap') && !process.env.CI) {
  console.warn(`Skipping the ${BACKENDS.pop()} tests: bwrap is not on PATH.`)
}

export const runGit = (cwd, ...args) =>
  execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], {
    cwd,
    encoding: 'utf8',
    stdio: 'pipe',
  })

/** Starts the real tools under a policy, with the workspace `<root>/work` and the home directory `<root>/home`. */
export async function startSandboxFixture({ backend, files = {}, config, cwd = 'work', parent = '/var/tmp' } = {}) {
  const root = createTempDirectory({ 'home/.dsh/settings.yaml': '', 'work/a.txt': 'a', ...files }, parent)
  vi.stubEnv('HOME', join(root, 'home'))
  vi.stubEnv('DSH_HOME', '')
  for (const cache of ['XDG_CACHE_HOME', 'npm_config_cache', 'CARGO_HOME']) vi.stubEnv(cache, undefined)
  onTestFinished(() => void vi.unstubAllEnvs())
  const { ctx } = await startHarness()
  await ctx.plugin(policy, config)
  for (const plugin of [LocalSubprocess, LocalFileSystem, BashShell, toolBash, fileTools, search, approval])
    await ctx.plugin(plugin)
  for (const plugin of [WorkspaceTrust, permissionRules]) await ctx.plugin(plugin)
  if (backend) await ctx.plugin(sandbox, { backend })
  const { agent, dispose } = await ctx.agents.create({ meta: { cwd: join(root, cwd) } })

  const approvalReasons = []
  const approvalOutcomes = []
  ctx.on(
    'approval/request',
    async ({ reason }, next) => (approvalReasons.push(reason), approvalOutcomes.shift() ?? next()),
  )
  const callTool = async (name, args, signal = new AbortController().signal) =>
    getText((await ctx.tools.execute({ callId: 'c', name, arguments: args, signal, agent })).content)
  return {
    ctx,
    root,
    agent,
    dispose,
    approvalReasons,
    approvalOutcomes,
    callTool,
    runBash: (command, extraArgs) => callTool('bash', { command, ...extraArgs }),
    writeFile: (file_path, content = 'x') => callTool('write', { file_path, content }),
    hasFile: (path) => existsSync(resolve(root, path)),
    readFile: (path) => readFileSync(resolve(root, path), 'utf8'),
  }
}
