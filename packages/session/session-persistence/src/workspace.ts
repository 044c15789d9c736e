import { existsSync } from 'node:fs'
import { SessionError, type SessionHeader } from '@dsh/session'

/** Whether the session's local working directory was deleted or renamed. A remote one is checked on connection. */
export function isWorkspaceMissing({ cwd, machine }: SessionHeader): boolean {
  return cwd !== undefined && machine === undefined && !existsSync(cwd)
}

/** Without this check, the next `write` would recreate the directory and report success. */
export function assertWorkspaceExists(header: SessionHeader): void {
  if (!isWorkspaceMissing(header)) return
  throw new SessionError(
    'WORKSPACE_MISSING',
    `The working directory of this session, ${header.cwd}, no longer exists. ` +
      `To continue in another directory, run this there: dsh sessions move ${header.id}`,
    { params: { path: String(header.cwd), sessionId: header.id } },
  )
}
