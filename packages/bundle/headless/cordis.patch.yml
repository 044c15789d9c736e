# One task from the command line, with no server.
- id: settings-watch
  disabled: true
- id: goals
  disabled: !!js "!process.argv.includes('--goal')"

- insert:
    - id: headless-startup
      name: '@dsh/headless/startup'
    - id: headless-runner
      name: '@dsh/headless'
      inject:
        - headlessStartup
      config:
        task: !!js ctx.headlessStartup.task
