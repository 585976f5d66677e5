version: "2"

linters:
  default: standard
  # misspell stays off: it takes Portuguese for misspelt English.
  enable:
    - bodyclose
    - copyloopvar
    - durationcheck
    - errorlint
    - nolintlint
    - rowserrcheck
    - unconvert
    - wastedassign
  exclusions:
    presets:
      - std-error-handling

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
