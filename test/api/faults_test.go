package api

import (
	"context"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle"
	"addonctl.dev/addonctl/lifecycle/report"
	"addonctl.dev/addonctl/test/internal/fault"
	"addonctl.dev/addonctl/test/internal/kit"
)

// operation is something to fail at each of its writes.
type operation struct {
	// arrange makes the state that the operation starts from, in a cluster that holds only the kept CRDs.
	arrange  func(kit.Cluster, *lifecycle.Client)
	keptCRDs []string
	act      func(context.Context, *lifecycle.Client) (*report.Result, error)
}

func change(c lifecycle.Change) func(context.Context, *lifecycle.Client) (*report.Result, error) {
	return func(ctx context.Context, engine *lifecycle.Client) (*report.Result, error) {
		return engine.Apply(ctx, []lifecycle.Change{c}, lifecycle.RunOptions{})
	}
}

// vpaAlone keeps the writes in one order: two add-ons write side by side.
func vpaAlone() addon.Catalog {
	vpa := podless().Find("vpa")
	vpa.Needs = nil
	return addon.Catalog{vpa}
}

func operations(t *testing.T) map[string]operation {
	tuned := lifecycle.Change{Name: "vpa", Enabled: on, Values: map[string]any{"recommender": map[string]any{"replicas": 2}}}
	update := lifecycle.Change{Name: "vpa", Values: map[string]any{
		"updater": map[string]any{"replicas": 2}, "webhook": map[string]any{"timeoutSeconds": 7},
	}}
	installed := func(c kit.Cluster, engine *lifecycle.Client) {
		apply(c.T, engine, true, tuned)
		c.Plant(userVPA)
	}
	var leftovers []string
	for _, name := range []string{"unannotated-webhook", "webhook-that-blocks-pods", "release-that-is-gone"} {
		leftovers = append(leftovers, file(t, "testdata/leftovers/"+name+".yaml"))
	}
	return map[string]operation{
		"enable": {arrange: func(kit.Cluster, *lifecycle.Client) {}, act: change(tuned)},
		"adopt": {keptCRDs: allCRDs, act: change(tuned), arrange: func(c kit.Cluster, _ *lifecycle.Client) {
			c.Plant(strings.Join(leftovers, "\n---\n"))
		}},
		"take over": {keptCRDs: allCRDs, act: change(takeOver), arrange: func(c kit.Cluster, _ *lifecycle.Client) {
			c.Install(kit.Earlier{Namespace: kit.System, Prefix: "vpa", Release: "old", Version: "1.5.1", WithoutCRDs: true})
			// Without our label they are someone else's, and that is much faster than making them anew.
			for _, name := range allCRDs[1:] {
				c.Edit("CustomResourceDefinition "+name, `{"metadata": {"labels": null}}`)
			}
			c.Plant(userVPA)
		}},
		"update":  {keptCRDs: allCRDs, arrange: installed, act: change(update)},
		"disable": {keptCRDs: allCRDs, arrange: installed, act: change(lifecycle.Change{Name: "vpa", Enabled: off})},
		"rollback": {
			keptCRDs: allCRDs,
			arrange: func(c kit.Cluster, engine *lifecycle.Client) {
				installed(c, engine)
				apply(c.T, engine, true, update)
			},
			act: func(ctx context.Context, engine *lifecycle.Client) (*report.Result, error) {
				return engine.Rollback(ctx, "vpa", 1, lifecycle.RunOptions{})
			},
		},
	}
}

// faultsFor kills between every two writes, and fails each write with the other kinds in turn, before or after it
// takes effect. ADDONCTL_FAULTS=all tries every kind at every write, both ways.
func faultsFor(writes int) []fault.Fault {
	if os.Getenv("ADDONCTL_FAULTS") == "all" {
		return fault.Each(writes, fault.Kinds...)
	}
	passing := fault.Kinds[:len(fault.Kinds)-1]
	var faults []fault.Fault
	for write := 1; write <= writes; write++ {
		faults = append(faults,
			fault.Fault{Write: write, Kind: fault.Killed, After: true},
			fault.Fault{Write: write, Kind: passing[write/2%len(passing)], After: write%2 == 0})
	}
	return faults
}

// state is all that must end the same, whatever failed on the way.
type state struct {
	Objects  map[string]map[string]any
	Others   []string
	Spec     string
	Phase    string
	Releases []string
}

func stateOf(c kit.Cluster) state {
	a := c.Addon("vpa")
	s := state{Objects: install(c), Phase: string(a.Status.Phase), Spec: string(a.Status.Effective.Values.Raw)}
	for _, o := range c.All(client.MatchingLabels{}, "Deployment", "MutatingWebhookConfiguration", "VerticalPodAutoscaler") {
		s.Others = append(s.Others, kit.Ref(o))
	}
	for _, o := range c.All(client.MatchingLabels{"owner": "helm"}, "Secret") {
		if status := o.GetLabels()["status"]; status != "superseded" && status != "failed" {
			s.Releases = append(s.Releases, o.GetLabels()["name"]+" "+status)
		}
	}
	return s
}

func TestEveryWriteOfEveryOperationMayFail(t *testing.T) {
	t.Parallel()
	for name, op := range operations(t) {
		t.Run(name, func(t *testing.T) {
			c := start(t)
			wipe, engine := reset(c), connect(t, c.Config, vpaAlone())
			apply(t, engine, true, lifecycle.Change{Name: "vpa", Enabled: on})
			run := func(t *testing.T, f fault.Fault) (state, int) {
				c := c.In(t)
				wipe(c, op.keptCRDs...)
				op.arrange(c, engine)
				return runWithFault(c, engine, op, f)
			}
			want, writes := run(t, fault.Fault{})
			t.Logf("%s makes %d writes", name, writes)
			for _, f := range faultsFor(writes) {
				t.Run(f.String(), func(t *testing.T) {
					got, _ := run(t, f)
					require.Equal(t, want, got)
				})
			}
		})
	}
}

func runWithFault(c kit.Cluster, engine *lifecycle.Client, op operation, f fault.Fault) (state, int) {
	t, injector, config := c.T, fault.New(f), rest.CopyConfig(c.Config)
	injector.Ignore = func(w fault.Write) bool {
		return strings.HasSuffix(w.Path, "/events") || w.Method == "PUT" && strings.Contains(w.Path, "/leases/")
	}
	config.Wrap(injector.Wrap)
	ctx, kill := context.WithCancel(t.Context())
	defer kill()
	go func() {
		select {
		case <-injector.Dead():
			kill()
		case <-ctx.Done():
		}
	}()
	user, stored := c.Find(userVPARef), c.Addon("vpa").Generation
	result, err := op.act(ctx, connect(t, config, vpaAlone()))
	if f.Kind != fault.Killed {
		require.NoError(t, err, "a passing fault is retried within the command")
		require.True(t, result.Succeeded, "%+v", result.Addons)
	} else {
		// This stands for the Lease's expiry, which another test waits for.
		c.Remove("Lease kube-system/addonctl-vpa")
		if c.Addon("vpa").Generation == stored {
			// The command died before it had stored anything, so only the same command can know what was wanted.
			result, err = op.act(t.Context(), engine)
		} else {
			result, err = engine.Reconcile(t.Context(), nil, lifecycle.RunOptions{})
		}
		require.NoError(t, err)
		require.True(t, result.Succeeded, "%+v", result.Addons)
	}
	require.Equal(t, user, c.Find(userVPARef))
	return stateOf(c), len(injector.Writes())
}
