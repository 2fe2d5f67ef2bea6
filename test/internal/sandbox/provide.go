package sandbox

import (
	"context"

	"addonctl.dev/addonctl/test/internal/node"
	"addonctl.dev/addonctl/test/internal/programs"
)

// Provide fetches and builds all that clusters of these kinds need, which cannot be done once the network is gone.
func Provide(ctx context.Context, workloads Workloads, kubernetes ...string) error {
	steps := []func() (string, error){
		func() (string, error) { return programs.Etcd(ctx) },
		func() (string, error) { return programs.Build(ctx, "./cmd/addonctl") },
	}
	for _, version := range kubernetes {
		steps = append(steps, func() (string, error) { return programs.Kubernetes(ctx, version) })
	}
	if workloads == RealPrograms {
		steps = append(steps, func() (string, error) { return programs.MetricsServer(ctx, node.MetricsServerVersion) })
		steps = append(steps, func() (string, error) { return programs.KEDA(ctx, node.KEDAVersion) })
		for _, version := range node.VPAVersions {
			steps = append(steps, func() (string, error) { return programs.VPA(ctx, version) })
		}
	}
	for _, step := range steps {
		if _, err := step(); err != nil {
			return err
		}
	}
	return nil
}
