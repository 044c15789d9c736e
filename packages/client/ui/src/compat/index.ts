import type { Context } from 'cordis'
import { CommandUi } from './command-ui.tsx'
import { extendConnection } from './connection.ts'
import { Conversation } from './conversation.ts'
import { adaptEntries } from './entries.tsx'
import { extendAppearance } from './appearance.ts'
import type { ModuleLoader } from './modules.ts'
import { extendSessions } from './sessions.ts'
import { SettingsScope } from './settings-scope.ts'
import { InputTriggers } from './triggers.ts'
import { provideWorkspaces } from './workspaces.ts'
import './compat.css'

export { emitConnectionResets } from './connection.ts'
export { ModuleLoader } from './modules.ts'

/** Adds the DeepSeek Harness client APIs to `root`, the page's root context. */
export async function startCompat(root: Context, modules: ModuleLoader): Promise<void> {
  extendConnection(root)
  extendAppearance(root)
  adaptEntries(root, modules)
  await Promise.all([extendSessions(root), provideWorkspaces(root)])
  for (const service of [SettingsScope, Conversation, InputTriggers, CommandUi]) await root.plugin(service)
}
