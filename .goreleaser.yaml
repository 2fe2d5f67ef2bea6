# "make dist" runs this. It sets the variables, and fills in the lines "dist" and "targets", which take no template.
version: 2
project_name: addonctl
dist: dist/build
snapshot:
  version_template: "{{ .Env.VERSION }}"
builds:
  - &program
    id: addonctl
    binary: addonctl
    main: ./cmd/addonctl
    env: [CGO_ENABLED=0]
    flags: ["-trimpath={{ .Env.TRIMPATH }}"]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "315532800" # 1980, the earliest time that a zip archive holds
    targets: []
  # The same program, under the name by which kubectl finds it.
  - <<: *program
    id: kubectl-addon
    binary: kubectl-addon
archives:
  - format_overrides:
      - {goos: windows, formats: [zip]}
    # Fixed owners and times give the same source the same checksums.
    builds_info: &executable {owner: root, group: root, mode: 0755, mtime: "1980-01-01T00:00:00Z"}
    files:
      - {src: hack/kubectl_complete-addon, strip_parent: true, info: *executable}
      - {src: README.md, info: &text {<<: *executable, mode: 0644}}
      - {src: bin/THIRD_PARTY_NOTICES.txt, strip_parent: true, info: *text}
      - {src: LICENSE*, info: *text}
      # The schemas for editors refer to those of the charts by these paths.
      - {src: schemas/*.json, info: *text}
      - {src: charts/*/values.schema.json, info: *text}
# "make dist" sums the archives together with the other files.
checksum:
  disable: true
release:
  disable: true
