- insert:
    - id: generated-files
      name: ./index.mjs
      config:
        names: [package-lock.json, pnpm-lock.yaml]
