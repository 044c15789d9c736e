# The rows that this bundle adds to a profile.
- insert:
    - id: my-bundle
      name: 'my-package'
