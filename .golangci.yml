version: "2"
run:
  timeout: 20m
linters:
  default: standard
  enable: [errorlint, gocognit, gocritic, lll, misspell, nolintlint, revive, unconvert, unparam]
  settings:
    gocognit:
      min-complexity: 25
    lll:
      line-length: 140
      tab-width: 1
    staticcheck:
      # Naming an embedded field says whose String is meant.
      checks: [all, -QF1008]
  exclusions:
    presets: [std-error-handling]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [addonctl.dev/addonctl]
