- id: hook-lsp
  name: check agent hooks
  description: Finds the mistakes in the hook files of coding agents.
  entry: hook-lsp check
  language: python
  # A commit can break a hook without touching its file: by deleting a script, or changing its mode.
  pass_filenames: false
  always_run: true
