name: release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  test:
    uses: ./.github/workflows/test.yaml

  release:
    needs: test
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    permissions:
      contents: write
      packages: write
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
          cache: false
      - run: make dist VERSION="$GITHUB_REF_NAME" HOME_URL="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
      - name: Push the image
        env:
          TOKEN: ${{ github.token }}
        run: |
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"
          go run ./hack/image -push -name "ghcr.io/${GITHUB_REPOSITORY,,}" -version "$GITHUB_REF_NAME" \
            -notices dist/THIRD_PARTY_NOTICES.txt dist/build/addonctl_linux_*/addonctl | tee "$RUNNER_TEMP/image"
        shell: bash
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh release create "$GITHUB_REF_NAME" dist/*.* --repo "$GITHUB_REPOSITORY" --draft --verify-tag \
            --notes "CHANGELOG.md has the changes. The manager's image is $(cat "$RUNNER_TEMP/image")"
