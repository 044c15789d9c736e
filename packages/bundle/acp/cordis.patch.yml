# An editor drives dsh over standard input and output, with the Agent Client Protocol.
- id: command-choices
  disabled: false
- id: command-bisect
  disabled: false
- id: command-jobs
  disabled: false
- id: command-skills
  disabled: false
- id: command-planning
  disabled: false
- id: goals
  disabled: false
- id: tool-ask-user
  disabled: false

- insert:
    - id: acp-stdout
      name: '@dsh/acp/stdout'
    - id: acp
      name: '@dsh/acp'
