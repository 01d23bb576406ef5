version: "2"
run:
  tests: true
  build-tags: [kind, upstream, oldkueue]
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gochecknoinits
    - ginkgolinter
    - misspell
    - revive
    - unconvert
    - usestdlibvars
  settings:
    revive:
      rules:
        - name: exported
          arguments: [disableStutteringCheck]
        - name: package-comments
        - name: error-return
        - name: indent-error-flow
        - name: receiver-naming
        - name: superfluous-else
    staticcheck:
      dot-import-whitelist: [github.com/onsi/ginkgo/v2, github.com/onsi/gomega]
    # The import rules of docs/architecture.md. Tests may cross them.
    depguard:
      rules:
        remediator:
          files: ["${base-path}/remediator/**", "!$test"]
          list-mode: lax
          allow: [github.com/wedge-k8s/wedge/remediator]
          deny:
            - {pkg: github.com/wedge-k8s/wedge, desc: "the remediator stands alone, so that no oracle shares its code"}
        reports:
          files: ["${base-path}/reports/**", "!$test"]
          list-mode: lax
          allow: [github.com/wedge-k8s/wedge/reports, github.com/wedge-k8s/wedge/internal]
          deny:
            - {pkg: github.com/wedge-k8s/wedge, desc: "a report is a function of the records alone"}
        fakes:
          files: ["${base-path}/fakes/**", "!$test"]
          list-mode: lax
          allow: [github.com/wedge-k8s/wedge/fakes, github.com/wedge-k8s/wedge/internal]
          deny:
            - {pkg: github.com/wedge-k8s/wedge, desc: "a fake knows nothing of what it serves"}
        clusters:
          files: ["${base-path}/clusters/**", "!${base-path}/clusters/subjects/**", "!$test"]
          list-mode: lax
          allow: [github.com/wedge-k8s/wedge/clusters, github.com/wedge-k8s/wedge/internal]
          deny:
            - {pkg: github.com/wedge-k8s/wedge, desc: "clusters know nothing of trials or fakes"}
        cluster-subjects:
          files: ["${base-path}/clusters/subjects/**", "!$test"]
          list-mode: lax
          allow: [github.com/wedge-k8s/wedge/clusters, github.com/wedge-k8s/wedge/fakes, github.com/wedge-k8s/wedge/internal]
          deny:
            - {pkg: github.com/wedge-k8s/wedge, desc: "subjects know nothing of trials"}
        helpers:
          files: ["${base-path}/internal/**", "!${base-path}/internal/testbed/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: github.com/wedge-k8s/wedge, desc: "a helper stands alone, so that any tree may use it"}
        proxy:
          files: ["${base-path}/harness/proxy/**", "!$test"]
          list-mode: lax
          allow: [github.com/wedge-k8s/wedge/harness/proxy]
          deny:
            - {pkg: github.com/wedge-k8s/wedge, desc: "other projects' test suites import the proxy by itself"}
        harness:
          files: ["${base-path}/harness/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: github.com/wedge-k8s/wedge/scenarios, desc: "a main hands the harness its scenarios"}
            - {pkg: github.com/wedge-k8s/wedge/remediator, desc: "a main hands the harness its remediator"}
        oracles:
          files: ["${base-path}/scenarios/**", "!${base-path}/scenarios/internal/suite/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: github.com/wedge-k8s/wedge/remediator, desc: "a wrong rule would confirm itself"}
        subjects:
          list-mode: lax
          deny:
            - {pkg: k8s.io/kubernetes, desc: "subjects are programs, not libraries"}
            - {pkg: sigs.k8s.io/kueue, desc: "subjects are programs, not libraries"}
            - {pkg: sigs.k8s.io/karpenter, desc: "subjects are programs, not libraries"}
  exclusions:
    presets: [std-error-handling]
    # Exceptions go here, not in nolint comments. The linter caches a finding under the path
    # of the checkout that it first saw, and cannot read the comment once that is gone.
    rules:
      - {linters: [bodyclose], path: harness/proxy/exchange\.go} # It hands the response on.
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/wedge-k8s/wedge]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
