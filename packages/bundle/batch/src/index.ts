import { EXIT, ExitError } from '@dsh/boot'
import type { Context } from 'cordis'
import { runBatch } from './batch.ts'
import { Config, type Settings } from './config.ts'
import { HELP, parseFlags } from './flags.ts'
import { LocalRunner } from './runner.ts'
import { readTasks } from './tasks.ts'

export const name = 'batch'
export const inject = [
  'agentDefaultModel',
  'agents',
  'launch',
  'llm',
  'sandboxPolicy',
  'sessions',
  'shell',
  'subprocess',
]

export { Config }

export function apply(ctx: Context, settings: Settings): void {
  const flags = parseFlags(ctx.launch.args)
  if (!flags) {
    process.stdout.write(HELP)
    throw new ExitError(EXIT.completed)
  }

  ctx.launch.app(async (signal) => {
    const { file, queue, session } = flags
    const createLocalRunner = async (): Promise<LocalRunner> => {
      const runner = new LocalRunner(ctx, settings, session)
      await runner.checkSandbox()
      return runner
    }
    if (!file)
      return (await import('./worker.ts')).runWorker(
        ctx,
        queue!,
        await createLocalRunner(),
        { ...flags, ...settings },
        signal,
      )
    const tasks = readTasks(file, session.model)
    const runner = queue ? await (await import('./queue.ts')).QueueRunner.open(ctx, queue) : await createLocalRunner()
    return runBatch(ctx, { ...flags, file, tasks, runner }, signal)
  })
}
