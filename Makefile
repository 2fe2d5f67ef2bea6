export CGO_ENABLED := 0
SHELL := bash
.SHELLFLAGS := -euo pipefail -c

# provide fetches or builds a program once, and prints its path.
provide = $$(go run ./test/internal/programs/provide $(1))
gotestsum = $(call provide,gotestsum) --format pkgname-and-test-fails --
pure = $$(go list ./... | grep -Ev '/test/(api|e2e|upstream|release|bench)$$')

.PHONY: build test test-pure test-api test-e2e test-release test-cluster faults lint generate generate-flags verify demo sandbox sandbox-down bench dist image

build:
	go build -o bin/addonctl ./cmd/addonctl

test: lint verify test-pure test-api test-e2e test-release

test-pure:
	$(gotestsum) $(pure)

test-api:
	$(gotestsum) -count=1 -timeout=40m -parallel=4 ./test/api

# This format shows the notice that the tests print when they cannot run.
test-e2e:
	$(call provide,gotestsum) --format standard-verbose -- -count=1 -timeout=40m -parallel=5 ./test/e2e ./test/upstream

test-release:
	$(call provide,gotestsum) --format standard-quiet -- -count=1 -timeout=40m ./test/release

# A KUBECONFIG from the environment is the user's everyday cluster, so only one on the command line counts.
named_kubeconfig = $(if $(filter command,$(origin KUBECONFIG)),$(KUBECONFIG))

test-cluster:
	$(if $(named_kubeconfig),,$(error name a disposable cluster: make test-cluster KUBECONFIG=FILE))
	$(call provide,gotestsum) --format standard-verbose -- -count=1 -timeout=12h ./test/e2e $(FLAGS) \
		-cluster="$$(realpath -m -- "$${KUBECONFIG/#\~/$$HOME}")" -load-image="$${LOAD_IMAGE:-}"

faults:
	ADDONCTL_FAULTS=all $(gotestsum) -count=1 -timeout=3h -parallel=3 -run=TestEveryWrite ./test/api

# The linter's cache holds paths, so one that another checkout filled gives false findings.
lint:
	go vet ./...
	GOLANGCI_LINT_CACHE="$$(go env GOCACHE)-lint/$$(pwd | cksum | cut -d' ' -f1)" $(call provide,golangci-lint) run

generate:
	go run ./hack/schemas
	go run ./hack/generate
	go run ./hack/reference
	go mod tidy

# This builds every version of every add-on, and asks each program for its flags.
generate-flags:
	go run ./hack/generate -flags

verify:
	@sums() { git ls-files -z --cached --others --exclude-standard | xargs -0 sha256sum 2>/dev/null || true; }; \
	before=$$(sums); $(MAKE) --no-print-directory generate; \
	diff <(echo "$$before") <(sums) || { echo "these generated files were out of date, and are now regenerated"; exit 1; }

demo:
	go run ./test/cmd/demo

sandbox:
	@go build -o bin/sandbox ./test/cmd/sandbox && bin/sandbox $(FLAGS) up

sandbox-down:
	@go run ./test/cmd/sandbox $(FLAGS) down

bench:
	go test -count=1 -timeout=2h -run='^$$' -bench='$(or $(ONLY),.)' -benchtime=1x ./test/bench

# "make dist VERSION=1.2.3" needs no tag, and publishes nothing. CONTRIBUTING.md explains the variables.
dist: VERSION = $(shell sed -n 's/^var Version = "\(.*\)"/\1/p' internal/build/build.go)
dist: PLATFORMS = linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64,windows/arm64
dist: HOME_URL = https://example.com/addonctl
dist: TRIMPATH = true
dist: DIST = dist
dist: number = $(VERSION:v%=%)
dist:
	$(if $(findstring linux/,$(PLATFORMS)),,$(error PLATFORMS needs one of Linux, for the image))
	$(if $(filter dist,$(DIST)),rm -rf dist)
	mkdir '$(DIST)'
	go run ./hack/charts -version '$(number)' -out '$(DIST)'
	go run ./hack/notices -platforms '$(PLATFORMS)' > '$(DIST)/THIRD_PARTY_NOTICES.txt'
	mkdir -p bin; cp '$(DIST)/THIRD_PARTY_NOTICES.txt' bin/
	sed -e 's|^dist: .*|dist: $(DIST)/build|' -e 's|targets: .*|targets: [$(subst /,_,$(PLATFORMS))]|' .goreleaser.yaml | \
		VERSION='$(number)' TRIMPATH='$(TRIMPATH)' $(call provide,goreleaser) release --config - --snapshot --parallelism 1 $(FLAGS)
	go run ./hack/krew -version '$(number)' -home '$(HOME_URL)' '$(DIST)'/build/addonctl_$(number)_* > '$(DIST)/addon.yaml'
	mv '$(DIST)'/build/addonctl_$(number)_* '$(DIST)'
	go run ./hack/image -version '$(number)' -notices '$(DIST)/THIRD_PARTY_NOTICES.txt' -out '$(DIST)/addonctl_$(number)_image.tar' \
		'$(DIST)'/build/addonctl_linux_*/addonctl
	cd '$(DIST)'; sums=$$(sha256sum -- *.*); echo "$$sums" > checksums.txt

image:
	go run ./hack/image $(FLAGS)
