import { loadHomeEnvironment } from '@dsh/boot'
import { trackTemporaryPaths } from '@dsh/files'
import { CodedError } from '@dsh/util'

let activeHome: { home: string; referenceCount: number; added: Record<string, string> } | undefined

/**
 * Loads the `.env` of `home` into `process.env`, until every caller has called the returned release function.
 * Throws for a second home: `process.env` is global, so its keys would be sent to the first home's endpoints.
 */
export function acquireHome(home: string): () => void {
  const state = (activeHome ??= { home, referenceCount: 0, added: loadHomeEnvironment(home) })
  if (state.home !== home)
    throw new CodedError('HOME_IN_USE', `This process is using the home ${state.home}. Close that dsh first.`)
  if (state.referenceCount++ === 0) void trackTemporaryPaths(home)
  return () => {
    if (--state.referenceCount) return
    activeHome = undefined
    for (const [name, value] of Object.entries(state.added)) if (process.env[name] === value) delete process.env[name]
  }
}
