// Command provide installs programs into the tests' cache and prints their paths, for the Makefile.
package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"addonctl.dev/addonctl/test/internal/programs"
)

func main() {
	for _, name := range os.Args[1:] {
		path, err := provide(context.Background(), name)
		if err != nil {
			fmt.Fprintln(os.Stderr, "provide:", err)
			os.Exit(1)
		}
		fmt.Println(path)
	}
}

// provide takes NAME or NAME@VERSION.
func provide(ctx context.Context, what string) (string, error) {
	switch name, version, _ := strings.Cut(what, "@"); name {
	case "kubernetes":
		return programs.Kubernetes(ctx, version)
	case "helm":
		return programs.Helm(ctx, version)
	case "vpa":
		return programs.VPA(ctx, version)
	case "metrics-server":
		return programs.MetricsServer(ctx, version)
	case "keda":
		return programs.KEDA(ctx, version)
	case "etcd":
		return programs.Etcd(ctx)
	case "golangci-lint":
		return programs.GolangciLint(ctx)
	case "goreleaser":
		return programs.GoReleaser(ctx)
	default:
		return programs.Tool(ctx, name)
	}
}
