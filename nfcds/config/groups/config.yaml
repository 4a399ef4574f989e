# The root under which Hydra composes an option from --config-dir. The defaults are in spec.py.
defaults:
  - prior: null
  - task: null
  - method: null
  - filter: null
  - schedule: null
  - setup: null
