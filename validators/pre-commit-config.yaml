# Add to .pre-commit-config.yaml in the repository that holds a release. It runs the hvulao on your PATH.
repos:
  - repo: local
    hooks:
      - id: hvulao-validate
        name: Validate the release
        # Make the baseline once with: hvulao-validate . --write-baseline baseline.json
        entry: hvulao-validate . --baseline baseline.json
        language: system
        files: (?i)\.(txt|jsonl?|conllu)$
        # The layers are checked against each other, so the whole release is read whichever file changed.
        pass_filenames: false
