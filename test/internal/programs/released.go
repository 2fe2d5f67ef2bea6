package programs

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// The versions that the tests use.
const (
	DefaultKubernetes = "1.34.3"
	Helm3             = "3.19.0"
	Helm4             = "4.2.0"

	golangciLint = "2.12.2"
)

// KubernetesVersions has one release of each minor version that the tests run, oldest first.
var KubernetesVersions = []string{"1.29.4", "1.30.3", "1.31.4", "1.32.3", "1.33.4", DefaultKubernetes}

// Kubernetes returns the directory with kubectl, the control plane and the node's programs.
// The version is one of KubernetesVersions, or its minor version, such as "1.33".
func Kubernetes(ctx context.Context, version string) (string, error) {
	version, err := kubernetesRelease(version)
	if err != nil {
		return "", err
	}
	var files []download
	for _, name := range []string{"kubectl", "kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubelet", "kube-proxy"} {
		url := fmt.Sprintf("https://dl.k8s.io/release/v%s/bin/linux/%s/%s", version, runtime.GOARCH, name)
		files = append(files, download{name: name, url: url, checksums: url + ".sha256"})
	}
	return released(ctx, "kubernetes", version, []string{"kubernetes-server", "kubernetes-client"}, files...)
}

func kubernetesRelease(version string) (string, error) {
	for _, release := range KubernetesVersions {
		if release == version || release[:strings.LastIndex(release, ".")] == version {
			return release, nil
		}
	}
	return "", fmt.Errorf("the tests have no Kubernetes %q; use one of %s", version, strings.Join(KubernetesVersions, ", "))
}

// Helm returns the path of the Helm CLI, of version Helm3 or Helm4.
func Helm(ctx context.Context, version string) (string, error) {
	url := fmt.Sprintf("https://get.helm.sh/helm-v%s-%s-%s.tar.gz", version, runtime.GOOS, runtime.GOARCH)
	dir, err := released(ctx, "helm", version, []string{"kubernetes-helm"}, download{name: "helm", url: url, checksums: url + ".sha256sum"})
	return filepath.Join(dir, "helm"), err
}

// GolangciLint returns the path of the linter.
func GolangciLint(ctx context.Context) (string, error) {
	stem := fmt.Sprintf("https://github.com/golangci/golangci-lint/releases/download/v%[1]s/golangci-lint-%[1]s", golangciLint)
	dir, err := released(ctx, "golangci-lint", golangciLint, []string{"golangci-lint"}, download{
		name:      "golangci-lint",
		url:       fmt.Sprintf("%s-%s-%s.tar.gz", stem, runtime.GOOS, runtime.GOARCH),
		checksums: stem + "-checksums.txt",
	})
	return filepath.Join(dir, "golangci-lint"), err
}

// released returns the directory of a release's programs: conda-forge's build if micromamba is there, else the makers' own.
func released(ctx context.Context, name, version string, packages []string, files ...download) (string, error) {
	micromamba, missing := exec.LookPath("micromamba")
	doing := fmt.Sprintf("installing %s %s from conda-forge", name, version)
	if missing != nil {
		doing = fmt.Sprintf("downloading %s %s", name, version)
	}
	dir, err := cached(ctx, name+"-"+version, doing, func(dir string) error {
		if missing == nil {
			return conda(ctx, micromamba, dir, version, packages)
		}
		for _, file := range files {
			if err := file.into(ctx, filepath.Join(dir, "bin")); err != nil {
				return err
			}
		}
		return nil
	})
	return filepath.Join(dir, "bin"), err
}

func conda(ctx context.Context, micromamba, dir, version string, packages []string) error {
	// All installs share micromamba's package cache.
	unlock, err := lock(ctx, filepath.Join(filepath.Dir(dir), "micromamba.lock"))
	if err != nil {
		return err
	}
	defer unlock()
	argv := []string{micromamba, "create", "--yes", "--quiet", "--prefix", dir, "--override-channels", "--channel", "conda-forge"}
	for _, name := range packages {
		argv = append(argv, name+"="+version)
	}
	return provision(ctx, "", argv...)
}
