# The rows that every profile shares. Order does not matter: a row starts when the services it injects exist.
- insert:
    # User settings and credentials
    - id: settings
      name: '@dsh/settings/file'
      config:
        file: !!js dshHomePath('settings.yaml')
    - id: settings-watch
      name: '@dsh/settings/watch'
    - id: credentials
      name: '@dsh/settings/credentials'
      config:
        home: !!js dshHomePath()
        workspace: !!js process.cwd()

    # Hot-reloads patches and local plugins. Long-running apps enable it.
    - id: hmr
      name: '@dsh/hmr'
      disabled: true

    # Models
    - id: llm
      name: '@dsh/llm'
    - id: llm-deepseek
      name: '@dsh/llm-openai/deepseek'
    - id: llm-openai
      name: '@dsh/llm-openai'
    - id: llm-anthropic
      name: '@dsh/llm-anthropic'
    - id: llm-providers
      name: '@dsh/llm-providers'
    - id: llm-replay
      name: '@dsh/llm-replay'
    - id: llm-retry
      name: '@dsh/agent/retry'
    - id: llm-fallback
      name: '@dsh/agent/fallback'

    # The agent
    - id: session
      name: '@dsh/session'
    - id: system-prompt
      name: '@dsh/system-prompt'
    - id: tools
      name: '@dsh/tools'
    - id: agent
      name: '@dsh/agent'
    - id: agent-default-model
      name: '@dsh/agent/default-model'
      inject: [credentials]
      config:
        provider: deepseek-official
        model: deepseek-flash
        followKeys: true
    - id: agent-loop
      name: '@dsh/agent-loop'
    - id: agent-environment
      name: '@dsh/context/environment'
    - id: agent-instructions
      name: '@dsh/context/instructions'
    - id: attachment-local
      name: '@dsh/context/attachments'
      config:
        root: !!js dshHomePath('attachments')
    - id: approval
      name: '@dsh/interaction/approval'
    - id: token-meter
      name: '@dsh/compaction/token-meter'
    - id: compaction
      name: '@dsh/compaction/basic'
    - id: agent-presets
      name: '@dsh/presets/local'
      config:
        root: !!js dshHomePath('.agent-presets')

    # Commands and questions, for interactive apps
    - id: commands
      name: '@dsh/interaction/commands'
    - id: command-help
      name: '@dsh/interaction/help'
    - id: command-compact
      name: '@dsh/compaction/command'
    - id: command-choices
      name: '@dsh/chat/commands'
      disabled: true
    - id: user-questions
      name: '@dsh/interaction/questions'
    - id: tool-ask-user
      name: '@dsh/interaction/tool-ask-user'
      disabled: true

    # Planning. `plan-mode` is always enabled, because a resumed session may be in plan mode.
    - id: tool-todo
      name: '@dsh/planning/tool-todo'
    - id: plan-mode
      name: '@dsh/planning/plan-mode'
    - id: goals
      name: '@dsh/planning/goals'
      disabled: true
    - id: command-planning
      name: '@dsh/planning/commands'
      disabled: true
    - id: planning-projections
      name: '@dsh/planning/projections'
      disabled: true

    # Skills. `command-skills` scans the skill directories at startup, so only apps with a command menu enable it.
    - id: skill
      name: '@dsh/skills'
    - id: skill-filesystem
      name: '@dsh/skills/folders'
    - id: tool-skill
      name: '@dsh/skills/tool'
    - id: command-skills
      name: '@dsh/skills/commands'
      disabled: true

    # Registries that bundles add to
    - id: web
      name: '@dsh/web-access'
    - id: typert
      name: '@dsh/typert-registry'

    # Language servers. Both rows are inactive unless the setting lsp.enabled is true.
    - id: lsp
      name: '@dsh/lsp/stdio'
    - id: tool-lsp
      name: '@dsh/lsp/tool'

    # Web search and fetch
    - id: web-providers
      name: '@dsh/web-access/providers'
    - id: tool-web
      name: '@dsh/web-access/tools'

    # Subagents
    - id: subagent
      name: '@dsh/subagent/local'
    - id: tool-subagent
      name: '@dsh/subagent/tools'

    # MCP servers. The client is loaded only if a server is configured.
    - id: mcp
      name: '@dsh/mcp/client'

    # Storage. Nothing is read or created until a plugin opens a domain.
    - id: storage
      name: '@dsh/storage'
    - id: storage-json
      name: '@dsh/storage-json'
      config:
        root: !!js dshHomePath('storages')
    - id: storage-sqlite
      name: '@dsh/storage-sqlite'
      config:
        path: !!js dshHomePath('storages/storage.sqlite')
    - id: storage-domain
      name: '@dsh/storage-domain'
      config:
        backend: json
        routes:
          session_projcache: sqlite

    # Stored sessions
    - id: session-persistence
      name: '@dsh/session-persistence/jsonl'
      config:
        root: !!js dshHomePath('sessions')
    - id: session-checkpoint
      name: '@dsh/session-persistence/checkpoint'
    - id: session-projection
      name: '@dsh/session-projection'
    - id: session-title
      name: '@dsh/session-title'
    - id: session-query
      name: '@dsh/session-query/sqlite'
      config:
        root: !!js dshHomePath('index')
    - id: tool-session-search
      name: '@dsh/session-query/tool'
      disabled: true
    - id: session-telemetry
      name: '@dsh/session-telemetry'
      disabled: !!js '!process.env.DSH_OTEL_ENDPOINT'
      config:
        endpoint: !!js process.env.DSH_OTEL_ENDPOINT
    # The next two rows need a model request and SQLite, so only apps that list many sessions enable them.
    - id: session-title-model
      name: '@dsh/session-title/model'
      disabled: true
    - id: session-projection-cache
      name: '@dsh/session-projection/cache'
      disabled: true
    # The next two rows read their files at startup, and only apps that list many sessions use them.
    - id: workspace
      name: '@dsh/workspace/registry'
      disabled: true
    - id: message-feedback
      name: '@dsh/workspace/feedback'
      disabled: true

    # File snapshots, for restoring the state before a turn
    - id: rewind
      name: '@dsh/rewind/local'
      config:
        root: !!js dshHomePath('snapshots')
    - id: command-rewind
      name: '@dsh/rewind/command'
      disabled: true
    - id: command-bisect
      name: '@dsh/rewind/bisect-command'
      disabled: true

    # The sandbox
    - id: sandbox-policy
      name: '@dsh/sandbox/policy'
      config:
        mode: !!js process.env.DSH_PERMISSION_MODE || undefined
    - id: workspace-trust
      name: '@dsh/sandbox/workspace-trust'
    - id: permission-rules
      name: '@dsh/sandbox/permission-rules'
    - id: sandbox
      name: '@dsh/sandbox/local'
    - id: redact-keys
      name: '@dsh/sandbox/redact'

    # Code mode. The preset `code` defines separate rows.
    - id: code-runtime
      name: '@dsh/code-runtime/process'
      disabled: !!js (process.env.DSH_TOOLS_MODE || 'native') === 'native'
    - id: code-mode
      name: '@dsh/code-runtime/code-mode'
      inject: [sandboxPolicy]
      disabled: !!js (process.env.DSH_TOOLS_MODE || 'native') === 'native'
      config:
        mode: !!js process.env.DSH_TOOLS_MODE || undefined

    # Workflows. The group isolates `codeRuntime`, so enabling this one row works in any tools mode.
    - id: workflow
      group: true
      disabled: true
      isolate: { codeRuntime: true }
      config:
        - id: workflow-runtime
          name: '@dsh/code-runtime/process'
        - id: workflow-engine
          name: '@dsh/workflow/engine'
        - id: tool-workflow
          name: '@dsh/workflow/tool'
          inject: [sandboxPolicy]

    # Files and commands. The tools inject `sandboxPolicy`, so disabling that row cannot leave them unsandboxed.
    - id: subprocess
      name: '@dsh/subprocess/local'
    - id: fs
      name: '@dsh/fs/local'
    - id: spill
      name: '@dsh/fs/spill'
    - id: tool-fs
      name: '@dsh/fs/tools'
      inject: [sandboxPolicy]
    - id: tool-fs-search
      name: '@dsh/fs/search'
      inject: [sandboxPolicy]
    - id: jobs
      name: '@dsh/jobs/local'
    - id: tool-jobs
      name: '@dsh/jobs/tools'
    - id: command-jobs
      name: '@dsh/interaction/jobs'
      disabled: true
    - id: terminals
      name: '@dsh/jobs/terminals'
      inject: [sandboxPolicy]
      disabled: true
    - id: tool-terminal
      name: '@dsh/jobs/tool-terminal'
      disabled: true
    - id: bash-sandbox
      name: '@dsh/shell/bash'
      disabled: !!js process.platform === 'win32'
    - id: tool-bash
      name: '@dsh/shell/tool-bash'
      inject: [sandboxPolicy]
      disabled: !!js process.platform === 'win32'
    - id: pwsh-sandbox
      name: '@dsh/shell/pwsh'
      disabled: !!js process.platform !== 'win32'
    - id: tool-pwsh
      name: '@dsh/shell/tool-pwsh'
      inject: [sandboxPolicy]
      disabled: !!js process.platform !== 'win32'
