- insert:
    - id: storage-memory
      name: ./index.mjs
    - id: tally
      name: ./tally.mjs
      inject: [memoryBackend]

# `config` is not merged, so this repeats the base bundle's values.
- id: storage-domain
  config:
    backend: json
    routes:
      session_projcache: sqlite
      tally: memory
