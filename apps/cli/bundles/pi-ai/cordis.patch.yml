- insert:
    - id: llm-pi-ai
      name: '@dsh/pi-ai'
