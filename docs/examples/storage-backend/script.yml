- calls: [{ name: tally }, { name: tally }]
- expect: 'Tally: 2'
  text: The tally is 2.
