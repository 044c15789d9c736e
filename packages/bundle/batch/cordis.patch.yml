# Runs each task in a copy of its workspace. The copy is deleted afterwards, so `rewind` is disabled.
- id: rewind
  disabled: true

- insert:
    - id: batch
      name: '@dsh/batch'
