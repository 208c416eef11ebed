- id: headwater
  name: headwater
  description: Refuses a commit that breaks a document. Needs `headwater` on the PATH.
  entry: headwater check --gate
  language: system
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit]
