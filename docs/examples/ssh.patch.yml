# Runs tools on a remote host: dsh --profile headless --patch ssh.patch.yml "Fix the failing test"
- insert:
    - id: remote
      name: '@dsh/remote/ssh'
      config:
        host: box
        cwd: ~/project

- { id: sandbox-policy, inject: [remoteMachine] }

# The `remote` row provides these three services.
- { id: fs, disabled: true }
- { id: subprocess, disabled: true }
- { id: sandbox, disabled: true }

# These plugins support only local files.
- { id: skill-filesystem, disabled: true }
- { id: rewind, disabled: true }
- { id: command-rewind, disabled: true }
