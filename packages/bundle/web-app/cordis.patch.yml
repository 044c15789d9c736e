# The web app: a server, its API and the page's features.
- id: hmr
  disabled: false
- id: session-title-model
  disabled: false
- id: session-projection-cache
  disabled: false
  # The cache is only an optimisation, so dsh starts without it if SQLite cannot load.
  optional: true
- id: workspace
  disabled: false
- id: message-feedback
  disabled: false
- id: command-choices
  disabled: false
- id: command-rewind
  disabled: false
- id: command-bisect
  disabled: false
- id: command-jobs
  disabled: false
- id: terminals
  disabled: false
- id: tool-terminal
  disabled: false
- id: command-skills
  disabled: false
- id: goals
  disabled: false
- id: command-planning
  disabled: false
- id: planning-projections
  disabled: false
- id: tool-ask-user
  disabled: false

- insert:
    - id: web-startup
      name: '@dsh/web-app/startup'
    - id: webserver
      name: '@dsh/webserver'
      inject: [webStartup]
      config:
        host: !!js ctx.webStartup.host
        port: !!js ctx.webStartup.port
        trustedHosts: !!js ctx.webStartup.trustedHosts
    - id: web-page
      name: '@dsh/webserver/page'
    - id: client-modules
      name: '@dsh/webserver/client-modules'
    - id: web-app
      name: '@dsh/web-app'

    # Remote methods
    - id: typert-gateway
      name: '@dsh/typert-registry/gateway'
    - id: typert-loader
      name: '@dsh/typert-loader'
    - id: api-http
      name: '@dsh/api/http'
    - id: api-events
      name: '@dsh/api/events'
    - id: connection
      name: '@dsh/api/connection'
    - id: api-halves
      name: '@dsh/api/halves'
    - id: api-views
      name: '@dsh/api/views'
    - id: api-sessions
      name: '@dsh/api/sessions'
    - id: api-chat
      name: '@dsh/api/chat'
    - id: api-catalog
      name: '@dsh/api/catalog'
    - id: api-trajectory
      name: '@dsh/api/trajectory'
    - id: subagent-projection
      name: '@dsh/subagent/projection'
    - id: api-jobs
      name: '@dsh/api/jobs'
    - id: api-workspaces
      name: '@dsh/api/workspaces'
    - id: api-changes
      name: '@dsh/api/changes'
    - id: api-rewind
      name: '@dsh/api/rewind'
    - id: api-providers
      name: '@dsh/api/providers'
    - id: api-settings
      name: '@dsh/api/settings'
    - id: api-mcp
      name: '@dsh/api/mcp'
    - id: api-permissions
      name: '@dsh/api/permissions'
    - id: api-plugins
      name: '@dsh/api/plugins'

    # The page's features. Disabling a row removes its part of the page.
    - id: ui-layout
      name: '@dsh/webserver/feature'
      config: { feature: layout }
    - id: ui-sidebar
      name: '@dsh/webserver/feature'
      config: { feature: sidebar }
    - id: ui-conversation
      name: '@dsh/webserver/feature'
      config: { feature: conversation }
    - id: ui-composer
      name: '@dsh/webserver/feature'
      config: { feature: composer }
    - id: ui-subagents
      name: '@dsh/webserver/feature'
      config: { feature: subagents }
    - id: ui-jobs
      name: '@dsh/webserver/feature'
      config: { feature: jobs }
    - id: ui-planning
      name: '@dsh/webserver/feature'
      config: { feature: planning }
    - id: ui-trajectory
      name: '@dsh/webserver/feature'
      config: { feature: trajectory }
    - id: ui-changes
      name: '@dsh/webserver/feature'
      config: { feature: changes }
    - id: ui-rewind
      name: '@dsh/webserver/feature'
      config: { feature: rewind }
    - id: ui-web-search
      name: '@dsh/webserver/feature'
      config: { feature: web-search }
    - id: ui-settings
      name: '@dsh/webserver/feature'
      config: { feature: settings }
    - id: ui-mcp
      name: '@dsh/webserver/feature'
      config: { feature: mcp }
    - id: ui-onboarding
      name: '@dsh/webserver/feature'
      config: { feature: onboarding }
