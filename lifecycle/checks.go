package lifecycle

import (
	"context"
	"fmt"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/collect"
	"addonctl.dev/addonctl/doctor/snapshot"
	"addonctl.dev/addonctl/internal/suggest"
	"addonctl.dev/addonctl/lifecycle/internal/observe/upgradecheck"
	"addonctl.dev/addonctl/lifecycle/report"
	"addonctl.dev/addonctl/upgrade"
)

// Snapshot reads what doctor needs for a namespace, or for all if that is empty, and runs the catalogue's proofs.
// It changes nothing. What the caller may not read is recorded in the snapshot, and is no error.
// A namespace that does not exist is an InputError.
func (c *Client) Snapshot(ctx context.Context, namespace string) (*snapshot.Snapshot, error) {
	return c.snapshot(ctx, namespace, collect.Cluster)
}

// WorkloadSnapshot is Snapshot with what right-sizing needs: VPA's checkpoints, and the workloads that have no autoscaler.
func (c *Client) WorkloadSnapshot(ctx context.Context, namespace string) (*snapshot.Snapshot, error) {
	return c.snapshot(ctx, namespace, collect.Workloads)
}

type collector func(ctx context.Context, core corev1client.CoreV1Interface, now time.Time, namespace string) (*snapshot.Snapshot, error)

func (c *Client) snapshot(ctx context.Context, namespace string, read collector) (*snapshot.Snapshot, error) {
	if err := c.engine.Reach(ctx); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	// A proof of something dead waits for a timeout, so the proofs run beside the reads.
	probes := make(chan map[string]snapshot.Probe, 1)
	go func() { probes <- c.probeInstalls(ctx) }()
	s, err := read(ctx, c.cluster.Clientset().CoreV1(), c.cluster.Now(), namespace)
	if err != nil {
		return nil, err
	}
	if namespace != "" && !s.HasAutoscalers() {
		if err := c.requireNamespace(ctx, namespace); err != nil {
			return nil, err
		}
	}
	s.EvictionPauses = c.evictionPauses(ctx)
	s.Probes = <-probes
	return s, ctx.Err()
}

// requireNamespace keeps a misspelt namespace from passing as a healthy one. A caller who may not ask gets the benefit of the doubt.
func (c *Client) requireNamespace(ctx context.Context, name string) error {
	if err := c.cluster.Get(ctx, client.ObjectKey{Name: name}, &corev1.Namespace{}); !apierrors.IsNotFound(err) {
		return nil
	}
	message := fmt.Sprintf("there is no namespace %q", name)
	var all corev1.NamespaceList
	if c.cluster.List(ctx, &all) == nil {
		var names []string
		for _, namespace := range all.Items {
			names = append(names, namespace.Name)
		}
		message += "; " + suggest.Advice(name, names, strconv.Quote)
	}
	return &report.InputError{Message: message}
}

// probeInstalls runs each proof once, on whichever install is there, and keeps the clear verdicts.
func (c *Client) probeInstalls(ctx context.Context) map[string]snapshot.Probe {
	// The API server gives up on a webhook after 30 seconds at most.
	const patience = 35 * time.Second
	probes, ran := map[string]snapshot.Probe{}, map[string]bool{}
	for _, definition := range c.catalog {
		for _, proof := range definition.Proofs {
			if ran[proof.Name] {
				continue
			}
			ran[proof.Name] = true
			bounded, cancel := context.WithTimeout(ctx, patience)
			result := proof.Run(bounded, c.cluster, "")
			cancel()
			if result.Verdict == addon.Passed || result.Verdict == addon.Failed {
				probes[proof.Name] = snapshot.Probe{Passed: result.Verdict == addon.Passed, Detail: result.Finding.Message}
			}
		}
	}
	return probes
}

// UpgradeCheck says what an upgrade of the cluster to a Kubernetes version would change or break. It writes nothing.
// A version that cannot be read, or that is below the cluster's, is an InputError.
func (c *Client) UpgradeCheck(ctx context.Context, to string) (*upgrade.Result, error) {
	target, err := upgrade.ParseKubernetes(to)
	if err != nil {
		return nil, &report.InputError{Message: err.Error()}
	}
	from, err := c.engine.ServerVersion(ctx)
	if err != nil {
		return nil, err
	}
	if err := upgrade.ValidateTarget(from, target); err != nil {
		return nil, &report.InputError{Message: err.Error()}
	}
	all, err := c.withDeclared(ctx)
	if err != nil {
		return nil, err
	}
	input, err := upgradecheck.Read(ctx, c.cluster, upgradecheck.Request{
		Catalog: all.catalog, To: target, Fetch: c.engine.Fetch, Record: c.engine.Record,
	})
	if err != nil {
		return nil, err
	}
	input.Snapshot, err = c.Snapshot(ctx, "")
	if err != nil {
		return nil, err
	}
	for i, enabled := range input.Addons {
		state, err := all.engine.Report(ctx, enabled.Definition)
		if err != nil {
			return nil, c.engine.Explain(err)
		}
		input.Addons[i].Phase, input.Addons[i].Findings = state.Phase, state.Findings
	}
	input.From, input.To = from, target
	return upgrade.Check(input), nil
}
