- calls:
    - name: count_words
      args: { text: Everything is a plugin }
- expect: 'Words: 4'
  text: That is four words.
