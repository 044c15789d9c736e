- calls:
    - name: write
      args: { file_path: no-such-project/package-lock.json, content: '{}' }
- expect: package-lock.json is generated
  text: The guard denied the write.
