- calls:
    - name: write
      args: { file_path: note.txt, content: Hello }
- text: That is all.
