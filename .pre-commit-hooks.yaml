- id: aigi-scorer
  name: aigi-scorer
  description: Fail on the grave findings and tangled functions that a commit adds or worsens.
  entry: aigi-scorer hook
  language: python
  types: [text]
  require_serial: true
  # A commit that only deletes a file may break the files that import it.
  always_run: true
  # Else nobody would see that a passing commit had a file that was skipped.
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
- id: aigi-scorer-typescript
  name: aigi-scorer
  description: The same, with TypeScript's types checked. Use it in place of aigi-scorer.
  entry: aigi-scorer hook
  language: python
  additional_dependencies: [".[typescript]"]
  types: [text]
  require_serial: true
  always_run: true
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
