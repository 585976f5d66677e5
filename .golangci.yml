version: "2"

linters:
  default: standard
  # misspell stays off: it takes Portuguese for misspelt English.
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - lll
    - nolintlint
    - rowserrcheck
    - unconvert
    - wastedassign
  settings:
    # Imports run one way; docs/architecture.md draws it. Tests may reach further, to set a scene.
    depguard:
      rules:
        pages-and-api:
          files: ["${base-path}/web/**", "${base-path}/views/**", "!$test"]
          deny:
            - pkg: github.com/arauto-webhooks/arauto/store$
              desc: call an operation of delivery, which asks the permission table; the nouns are in store/model
            - pkg: github.com/arauto-webhooks/arauto/store/people
              desc: call an operation of delivery/account
            - pkg: github.com/arauto-webhooks/arauto/delivery/engine
              desc: the engine runs by itself; its rules are in delivery/destination/policy
            - pkg: database/sql
              desc: SQL belongs in store
        views:
          files: ["${base-path}/views/**", "!$test"]
          deny:
            - pkg: github.com/arauto-webhooks/arauto/web
              desc: a view is given what it shows
        delivery:
          files: ["${base-path}/delivery/**", "!$test"]
          deny:
            - pkg: github.com/arauto-webhooks/arauto/web
              desc: operations know nothing of HTTP routes
            - pkg: github.com/arauto-webhooks/arauto/views
              desc: operations know nothing of pages or wording
        pure:
          files: ["${base-path}/delivery/event/**", "${base-path}/delivery/destination/**", "!$test"]
          deny:
            - pkg: github.com/arauto-webhooks/arauto/store$
              desc: a pure package does no I/O; the nouns are in store/model
            - pkg: github.com/arauto-webhooks/arauto/store/people
              desc: a pure package does no I/O; the nouns are in store/model
            - pkg: github.com/arauto-webhooks/arauto/delivery$
              desc: a pure package is below the operations
            - pkg: github.com/arauto-webhooks/arauto/delivery/engine
              desc: a pure package is below the engine
        store:
          files: ["${base-path}/store/**", "!$test"]
          deny:
            - pkg: github.com/arauto-webhooks/arauto/delivery
              desc: the store is below the operations
            - pkg: github.com/arauto-webhooks/arauto/web
              desc: the store is below the operations
            - pkg: github.com/arauto-webhooks/arauto/views
              desc: the store is below the operations
        people:
          files: ["${base-path}/store/people/**", "!$test"]
          deny:
            - pkg: github.com/arauto-webhooks/arauto/store$
              desc: store imports people
        store-internal:
          files: ["${base-path}/store/internal/**", "!$test"]
          deny:
            - pkg: github.com/arauto-webhooks/arauto/store$
              desc: the internal packages are below the store
            - pkg: github.com/arauto-webhooks/arauto/store/people
              desc: the internal packages are below the store
        model:
          files: ["${base-path}/store/model/**", "!$test"]
          allow: [$gostd]
    lll:
      line-length: 120
      tab-width: 4
  exclusions:
    # Generated files are checked too: they carry the imports of the .templ files.
    generated: disable
    presets:
      - std-error-handling
    rules:
      - path: _templ\.go$
        linters: [copyloopvar, errcheck, ineffassign, lll, staticcheck, unconvert, unused, wastedassign]
      # A phrase keeps its two languages on one line.
      - path: ^views/text/
        linters: [lll]
      # A struct tag cannot be wrapped, and a test's JSON or script is clearer whole.
      - source: 'help:"'
        linters: [lll]
      - path: _test\.go$
        source: '["`]'
        linters: [lll]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
