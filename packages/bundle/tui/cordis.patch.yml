# The terminal client.
- id: hmr
  disabled: false
  config: { pinned: [tui] }
- id: session-title-model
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
    - id: tui
      name: '@dsh/tui'
