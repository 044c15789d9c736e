interface BuiltinTarget {
  /** The module that an import resolves to. */
  module: string
  /** The plugin that a row mounts. */
  plugin?: string
}

/** The original's modules. Other names in that scope resolve normally, because some community packages use it. */
export const ORIGINAL_NAMES: Readonly<Record<string, BuiltinTarget>> = {
  '@deepseek-ai/cordis': { module: 'cordis' },
  '@deepseek-ai/schemastery': { module: 'schemastery' },
  '@deepseek-ai/dsh-agent': { module: '@dsh/compat/agent', plugin: '@dsh/agent' },
  '@deepseek-ai/dsh-attachment': { module: '@dsh/compat/attachment', plugin: '@dsh/context/attachments' },
  '@deepseek-ai/dsh-credentials': { module: '@dsh/settings', plugin: '@dsh/settings/credentials' },
  '@deepseek-ai/dsh-home-paths': { module: '@dsh/boot' },
  '@deepseek-ai/dsh-launch-environment': { module: '@dsh/compat/launch-environment' },
  '@deepseek-ai/dsh-llm': { module: '@dsh/compat/llm', plugin: '@dsh/llm' },
  '@deepseek-ai/dsh-session': { module: '@dsh/compat/session', plugin: '@dsh/session' },
  '@deepseek-ai/dsh-settings': { module: '@dsh/compat/settings', plugin: '@dsh/settings/file' },
  '@deepseek-ai/dsh-skill': { module: '@dsh/skills', plugin: '@dsh/skills' },
  '@deepseek-ai/dsh-storage-domain': { module: '@dsh/storage-domain', plugin: '@dsh/storage-domain' },
  '@deepseek-ai/dsh-subagent': { module: '@dsh/subagent', plugin: '@dsh/subagent/local' },
  '@deepseek-ai/dsh-timeout': { module: '@dsh/compat/timeout' },
  '@deepseek-ai/dsh-tools': { module: '@dsh/compat/tools', plugin: '@dsh/tools' },
  '@deepseek-ai/dsh-typert-protocol': { module: '@dsh/typert-protocol' },
}
