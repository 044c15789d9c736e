import { resolve } from 'node:path'
import { boot, composeProfile, type Launch, resolveDshHome, type Tree } from '@dsh/boot'
import { CodedError, escapeControls } from '@dsh/util'
import { isAppRow } from '../app.ts'
import type { Builtins } from '../starter.ts'
import type { Dsh, Result, StartOptions } from './api.ts'
import { acquireHome } from './home.ts'
import { parseRunOptions, parseStartOptions } from './options.ts'
import { runEmbeddedTask } from './run.ts'

/** Unlike the launcher, this installs no signal handlers and never exits the process. */
export async function start(builtins: Builtins, input: StartOptions = {}): Promise<Dsh> {
  const options = parseStartOptions(input)
  const home = resolveDshHome(options.home)
  const releaseHome = acquireHome(home)
  try {
    return createDsh(await bootWithoutApp(builtins, home, options), releaseHome)
  } catch (error) {
    releaseHome()
    throw error
  }
}

async function bootWithoutApp(
  { version, modules, bundles }: Builtins,
  home: string,
  options: StartOptions,
): Promise<Tree> {
  const { profile = 'headless', patches = [], log = (text) => console.error('dsh: %s', escapeControls(text)) } = options
  const rows = await composeProfile({
    home,
    profile,
    bundles,
    patches: patches.map((file) => resolve(file)),
    warn: log,
  })
  // The embedding program is the app, so an app that a plugin declares never runs.
  const launch: Launch = { profile, args: [], cwd: process.cwd(), home, version, app: () => () => {} }
  return boot({ rows: rows.filter((row) => !isAppRow(row, bundles)), modules, launch, log })
}

function createDsh(tree: Tree, releaseHome: () => void): Dsh {
  const running = new Map<Promise<Result>, AbortController>()
  let closed: Promise<void> | undefined

  async function shutDown(): Promise<void> {
    for (const controller of running.values()) controller.abort()
    await Promise.allSettled(running.keys())
    await tree.dispose().finally(releaseHome)
  }
  const close = (): Promise<void> => (closed ??= shutDown())

  return {
    async run(task, options = {}) {
      if (closed) throw new CodedError('CLOSED', 'This dsh is closed. Start another.')
      const controller = new AbortController()
      const result = runEmbeddedTask(tree.ctx, task, parseRunOptions(task, options), controller)
      running.set(result, controller)
      return result.finally(() => running.delete(result))
    },
    close,
    [Symbol.asyncDispose]: close,
  }
}
