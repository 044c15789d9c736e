- insert:
    - id: outline-panel
      name: ./index.mjs
