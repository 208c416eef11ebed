- id: headwater
  name: headwater
  description: Refuses a commit that breaks a document, and lists the passages that it makes untrue.
  entry: install/kit/hooks/gate.sh
  language: script
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-commit, pre-merge-commit]
- id: headwater-drift
  name: headwater drift
  description: Refuses a commit that makes a passage untrue. Needs `headwater` on the PATH.
  entry: headwater drift --staged --strict
  language: system
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
