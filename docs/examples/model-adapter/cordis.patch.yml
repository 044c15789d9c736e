- insert:
    - id: llm-parrot
      name: ./index.mjs
