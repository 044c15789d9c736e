- id: agent-loop
  disabled: true
- insert:
    - id: echo-loop
      name: ./index.mjs
