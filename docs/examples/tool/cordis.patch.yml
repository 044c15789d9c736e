- insert:
    - id: count-words
      name: ./index.mjs
