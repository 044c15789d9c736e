import type { Fold } from '@dsh/session'
import type { PluginVersion } from './index.ts'

export interface LoggedPlugin {
  versions: PluginVersion[]
  /** Whether the log has a start event without a stop event. After a resume or a fork, it is still not running. */
  isOpen: boolean
}

/** The session's plugins by name. */
export const pluginLog: Fold<Map<string, LoggedPlugin>> = {
  init: () => new Map(),
  apply(plugins, { type, data }) {
    if (type === 'extension/defined') {
      if (!plugins.has(data.name)) plugins.set(data.name, { versions: [], isOpen: false })
      plugins.get(data.name)!.versions.push(data)
    } else if (type === 'extension/undefined') plugins.delete(data.name)
    else if (type === 'extension/started' || type === 'extension/stopped') {
      const plugin = plugins.get(data.name)
      if (plugin) plugin.isOpen = type === 'extension/started'
    }
    return plugins
  },
}
