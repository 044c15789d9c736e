# Runs file operations and commands in an E2B sandbox.
- insert:
    - id: remote
      name: '@dsh/remote/e2b'

- { id: sandbox-policy, inject: [remoteMachine] }

# The `remote` row provides these three services.
- { id: fs, disabled: true }
- { id: subprocess, disabled: true }
- { id: sandbox, disabled: true }

# These rows support only the local file system.
- { id: skill-filesystem, disabled: true }
- { id: rewind, disabled: true }
- { id: command-rewind, disabled: true }
