import { type AppMain, EXIT, ExitError, type Row, type BuiltinBundles } from '@dsh/boot'
import { type Disposer, runUntilAborted } from '@dsh/util'

/** Whether a row belongs to a built-in app bundle. Subcommands and the embedding API omit these rows. */
export const isAppRow = ({ layers: [origin] }: Row, bundles: BuiltinBundles): boolean =>
  origin !== '@dsh/base' && Object.hasOwn(bundles, origin!)

/** Holds the single app of a profile. */
export class AppSlot {
  private app: AppMain | undefined

  declare(app: AppMain): Disposer {
    if (this.app) throw new Error('another row has declared the app, and a profile can have only one')
    this.app = app
    return () => this.app === app && (this.app = undefined)
  }

  run(profile: string, signal: AbortSignal): Promise<number> {
    if (this.app)
      return Promise.race([this.app(signal), failWhenIdle(EXIT.failed, 'the app stopped without finishing')])
    // A plugin may act as an app without declaring one, by keeping the event loop alive.
    const errorMessage = `the profile "${profile}" has no app. Add a bundle that has one, such as @dsh/headless.`
    return runUntilAborted(signal, () => failWhenIdle(EXIT.usage, errorMessage)).then(() => EXIT.failed)
  }
}

/** Rejects with exit code `code` when the event loop empties, where Node would exit silently. */
function failWhenIdle(code: number, errorMessage: string): Promise<never> {
  return new Promise((_, reject) => {
    process.once('beforeExit', () => reject(new ExitError(code, errorMessage)))
    // `beforeExit` may already have fired, and Node emits it again only after new work is scheduled.
    setImmediate(() => {})
  })
}
