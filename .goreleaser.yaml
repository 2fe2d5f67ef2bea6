# "make dist" runs this. It sets VERSION, and packs the charts into bin/charts first.
version: 2
project_name: addonctl
snapshot:
  version_template: "{{ .Env.VERSION }}"
builds:
  - &program
    id: addonctl
    binary: addonctl
    main: ./cmd/addonctl
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "315532800" # 1980, the earliest time that a zip archive holds
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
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
      - {src: LICENSE*, info: *text}
checksum:
  name_template: checksums.txt
  extra_files:
    - glob: bin/charts/*.tgz
release:
  disable: true
