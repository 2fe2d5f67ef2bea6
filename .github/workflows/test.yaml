name: test
on:
  push:
    branches: [main]
  pull_request:
  workflow_call:
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
          cache-dependency-path: "**/go.sum"
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/addonctl
            !~/.cache/addonctl/build-*
          key: programs-${{ hashFiles('test/internal/programs/*.go', 'test/programs/*/go.mod', 'test/tools/go.mod') }}
      - name: Let the sandbox make network namespaces
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run

  kind:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
          cache-dependency-path: "**/go.sum"
      - run: go install sigs.k8s.io/kind@v0.30.0
      - name: Make a cluster whose kubelet has a signed certificate
        run: |
          export KUBECONFIG="$RUNNER_TEMP/kubeconfig"
          kind create cluster --name addonctl --image kindest/node:v1.34.0 --wait 5m --config - <<EOF
          kind: Cluster
          apiVersion: kind.x-k8s.io/v1alpha4
          kubeadmConfigPatches:
            - |
              kind: KubeletConfiguration
              serverTLSBootstrap: true
          EOF
          kubectl get csr -o name | xargs kubectl certificate approve
      - run: make test-cluster KUBECONFIG="$RUNNER_TEMP/kubeconfig" LOAD_IMAGE='kind load image-archive --name addonctl'
