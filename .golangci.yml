version: "2"

run:
  build-tags: [soak, native]
  allow-parallel-runners: true

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt]

linters:
  default: standard
  enable: [depguard, gocritic, misspell, revive, unconvert]
  exclusions:
    presets: [comments, std-error-handling]
  settings:
    # Only for new code: build/lint-new.mjs switches it on.
    gocognit:
      min-complexity: 20
    staticcheck:
      # The usual checks, less ST1005: errors here are sentences that people read.
      checks: [all, -ST1000, -ST1003, -ST1005, -ST1016, -ST1020, -ST1021, -ST1022]
    revive:
      rules:
        - name: blank-imports
        - name: context-keys-type
        - name: dot-imports
        - name: error-naming
        - name: error-return
        - name: errorf
        - name: increment-decrement
        - name: indent-error-flow
        - name: range
        - name: receiver-naming
        - name: superfluous-else
        - name: time-naming
        - name: unreachable-code
        - name: var-declaration
        - name: var-naming
    # Imports run downwards only. In each rule the longest matching prefix decides.
    depguard:
      rules:
        lean:
          files: ["$all", "!$test", "!${base-path}/build/**"]
          list-mode: lax
          deny:
            - { pkg: html/template, desc: "its reflection has the linker keep every method, and every process grows" }
            - { pkg: text/template, desc: "its reflection has the linker keep every method, and every process grows" }
        action:
          files: ["${base-path}/action/**", "!$test"]
          deny:
            - { pkg: architect-tool/, desc: action is the bottom layer }
        engine:
          files: ["${base-path}/engine/**", "!$test"]
          list-mode: lax
          allow: [architect-tool/engine]
          deny:
            - { pkg: architect-tool/, desc: "the engine knows nothing of actions, policy, the API or storage" }
            - { pkg: database/sql, desc: the engine stores nothing }
            - { pkg: github.com/go-chi, desc: the engine serves no HTTP }
        outline:
          files: ["${base-path}/engine/outline/**", "!$test"]
          list-mode: strict
          allow: [$gostd]
        front-ends:
          files: ["${base-path}/app/**", "${base-path}/cli/**", "${base-path}/internal/extension/**", "${base-path}/gateway/**", "${base-path}/installer/**", "${base-path}/mcpproxy/**", "${base-path}/onboarding/**", "!$test"]
          list-mode: lax
          allow: [architect-tool/controlapi/client, architect-tool/controlapi/events, architect-tool/engine/launch]
          deny:
            - { pkg: architect-tool/daemon, desc: front ends reach the daemon through controlapi/client }
            - { pkg: architect-tool/controlapi, desc: front ends reach the daemon through controlapi/client }
            - { pkg: architect-tool/engine, desc: only the daemon drives a browser }
        below-front-ends:
          files: ["$all", "!${base-path}/*.go", "!${base-path}/cli/**", "!${base-path}/gateway/**", "!$test"]
          deny:
            - { pkg: architect-tool/app, desc: nothing but main and cli imports a front end }
            - { pkg: architect-tool/cli, desc: nothing but main imports the command line }
            - { pkg: architect-tool/gateway, desc: nothing but main and cli imports a front end }
            - { pkg: architect-tool/mcpproxy, desc: nothing but main and cli imports a front end }
        below-daemon:
          files: ["${base-path}/controlapi/**", "${base-path}/schema/**", "${base-path}/internal/**", "!${base-path}/internal/extension/**", "!$test"]
          deny:
            - { pkg: architect-tool/daemon, desc: the daemon imports these packages }
            - { pkg: architect-tool/engine, desc: only the daemon drives a browser }
        core:
          files: ["${base-path}/daemon/internal/core/**", "!$test"]
          list-mode: lax
          allow: [architect-tool/daemon/internal/core]
          deny: &other-groups
            - { pkg: architect-tool/daemon, desc: "a group reaches another through its actions, or a small interface that it declares" }
        pages:
          files: ["${base-path}/daemon/internal/pages/**", "!$test"]
          list-mode: lax
          allow: [architect-tool/daemon/internal/core, architect-tool/daemon/internal/pages]
          deny: *other-groups
        workflows:
          files: ["${base-path}/daemon/internal/workflows/**", "!$test"]
          list-mode: lax
          allow: [architect-tool/daemon/internal/core, architect-tool/daemon/internal/workflows]
          deny: *other-groups
        assistant:
          files: ["${base-path}/daemon/internal/assistant/**", "!$test"]
          list-mode: lax
          allow: [architect-tool/daemon/internal/core, architect-tool/daemon/internal/assistant]
          deny: *other-groups
        bridges:
          files: ["${base-path}/daemon/internal/bridges/**", "!$test"]
          list-mode: lax
          allow: [architect-tool/daemon/internal/core, architect-tool/daemon/internal/bridges]
          deny: *other-groups
        remote:
          files: ["${base-path}/daemon/internal/remote/**", "!$test"]
          list-mode: lax
          allow: [architect-tool/daemon/internal/core, architect-tool/daemon/internal/remote]
          deny: *other-groups
        studio:
          files: ["${base-path}/daemon/internal/studio/**", "!$test"]
          list-mode: lax
          allow: [architect-tool/daemon/internal/core, architect-tool/daemon/internal/studio]
          deny: *other-groups
        engine-parts:
          files: ["${base-path}/engine/*/**", "!$test"]
          deny:
            - { pkg: architect-tool/engine$, desc: "the engine uses its parts, and they know nothing of tabs" }
        wails:
          files: ["$all", "!${base-path}/app/**"]
          deny:
            - { pkg: github.com/wailsapp, desc: only app imports Wails }
