- id: hook-lsp
  name: check agent hooks
  description: Finds the mistakes in the hook files of coding agents.
  # Many a guard that cannot block is only a warning.
  entry: hook-lsp check --strict --tracked
  language: python
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
  # A commit can break a hook without touching its file: by deleting a script, or changing its mode.
  pass_filenames: false
  always_run: true
