# The rows that this bundle adds to a profile.
- insert:
    - id: my-bundle
      name: 'my-package'
    - id: my-bundle-stats
      name: 'my-package/stats'
