package api

import (
	"cmp"
	"context"
	"hash/crc32"
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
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
	// change is what the user asks for. A rollback asks for a revision instead, and change then has the same effect.
	change   lifecycle.Change
	revision int
	// writeSample limits the failed writes of a default run, for an operation that shares most writes with another.
	writeSample int
}

func (op operation) run(ctx context.Context, engine *lifecycle.Client, o lifecycle.RunOptions) (*report.Result, error) {
	if op.revision > 0 {
		return engine.Rollback(ctx, "vpa", op.revision, o)
	}
	return engine.Apply(ctx, []lifecycle.Change{op.change}, o)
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
	recommendOnly := lifecycle.Change{Name: "vpa", Values: map[string]any{
		"updater": map[string]any{"enabled": false}, "admissionController": map[string]any{"enabled": false},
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
		"enable": {arrange: func(kit.Cluster, *lifecycle.Client) {}, change: tuned},
		"adopt": {keptCRDs: allCRDs, change: tuned, arrange: func(c kit.Cluster, _ *lifecycle.Client) {
			c.Plant(strings.Join(leftovers, "\n---\n"))
		}},
		"take over": {keptCRDs: allCRDs, change: takeOver, arrange: func(c kit.Cluster, _ *lifecycle.Client) {
			c.Install(kit.Earlier{Namespace: kit.System, Prefix: "vpa", Release: "old", Version: "1.5.1", WithoutCRDs: true})
			// Without our label they are someone else's, and that is much faster than making them anew.
			for _, name := range allCRDs[1:] {
				c.Edit("CustomResourceDefinition "+name, `{"metadata": {"labels": null}}`)
			}
			c.Plant(userVPA)
		}},
		"update":             {keptCRDs: allCRDs, arrange: installed, change: update},
		"disable":            {keptCRDs: allCRDs, arrange: installed, change: lifecycle.Change{Name: "vpa", Enabled: off}},
		"purge":              {keptCRDs: allCRDs, arrange: installed, change: purgeVPA, writeSample: 4},
		"remove a component": {keptCRDs: allCRDs, arrange: installed, change: recommendOnly, writeSample: 4},
		"rollback": {
			keptCRDs: allCRDs,
			arrange: func(c kit.Cluster, engine *lifecycle.Client) {
				installed(c, engine)
				apply(c.T, engine, true, update)
			},
			revision: 1,
			change:   lifecycle.Change{Name: "vpa", Unset: [][]string{{"updater"}, {"webhook"}}},
		},
	}
}

// faultsVariable is "all" for every case, as `make faults` sets it, or the seed of the sample.
const faultsVariable = "ADDONCTL_FAULTS"

var everyFault = os.Getenv(faultsVariable) == "all"

// sampler gives each operation a sequence of its own, the same in every run with that seed.
func sampler(t *testing.T) *rand.Rand {
	seed, err := strconv.ParseUint(cmp.Or(os.Getenv(faultsVariable), "1"), 10, 64)
	require.True(t, err == nil || everyFault, `%s must be "all", or a number that seeds the sample`, faultsVariable)
	return rand.New(rand.NewPCG(seed, uint64(crc32.ChecksumIEEE([]byte(t.Name())))))
}

func sample[T any](random *rand.Rand, count int, cases []T) []T {
	if everyFault {
		return cases
	}
	cases = slices.Clone(cases)
	random.Shuffle(len(cases), func(i, j int) { cases[i], cases[j] = cases[j], cases[i] })
	return cases[:min(count, len(cases))]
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
	kinds := []string{"Deployment", "MutatingWebhookConfiguration", "VerticalPodAutoscaler", "CustomResourceDefinition"}
	for _, o := range c.All(client.MatchingLabels{}, kinds...) {
		s.Others = append(s.Others, kit.Ref(o))
	}
	for _, o := range c.All(client.MatchingLabels{"owner": "helm"}, "Secret") {
		if status := o.GetLabels()["status"]; status != "superseded" && status != "failed" {
			s.Releases = append(s.Releases, o.GetLabels()["name"]+" "+status)
		}
	}
	return s
}

// harness repeats one operation on one cluster, each time from the same start.
type harness struct {
	kit.Cluster
	op     operation
	random *rand.Rand
	engine *lifecycle.Client
	wipe   func(kit.Cluster, ...string)
	// want and writes are those of the run without a fault.
	want   state
	writes []fault.Write
}

func TestEveryWriteOfEveryOperationMayFail(t *testing.T) {
	t.Parallel()
	for name, op := range operations(t) {
		t.Run(name, func(t *testing.T) {
			random := sampler(t)
			c := start(t)
			h := harness{Cluster: c, op: op, random: random, wipe: reset(c), engine: connect(t, c.Config, vpaAlone())}
			apply(t, h.engine, true, enableVPA)
			user := h.arrange()
			h.writes = h.runWith(fault.Fault{})
			h.requireKept(user)
			h.want = stateOf(c)
			t.Logf("%s makes %d writes, and deletes %d objects", name, len(h.writes), len(h.deleted()))

			h.failWrites(t)
			h.holdDeletes(t)
			h.harmNotes(t)
		})
	}
}

// try runs one case as a subtest, which must end as the run without a fault did.
func (h harness) try(t *testing.T, name string, run func(harness)) {
	t.Run(name, func(t *testing.T) {
		h.Cluster = h.In(t)
		user := h.arrange()
		run(h)
		h.requireKept(user)
		require.Equal(t, h.want, stateOf(h.Cluster))
	})
}

// arrange returns the user's VPA, if the operation starts with one.
func (h harness) arrange() *unstructured.Unstructured {
	h.wipe(h.Cluster, h.op.keptCRDs...)
	h.op.arrange(h.Cluster, h.engine)
	return h.Find(userVPARef)
}

// requireKept requires that the user's VPA is untouched, or after a purge in a backup.
func (h harness) requireKept(user *unstructured.Unstructured) {
	if !h.op.change.Purge {
		require.Equal(h.T, user, h.Find(userVPARef))
		return
	}
	backups, err := h.engine.Backups(h.T.Context())
	require.NoError(h.T, err)
	var saved []string
	for _, backup := range backups {
		for _, ref := range backup.Objects {
			saved = append(saved, ref.String())
		}
	}
	require.Contains(h.T, saved, userVPARef)
}

func (h harness) requireSuccess(result *report.Result, err error) {
	h.T.Helper()
	require.NoError(h.T, err)
	require.True(h.T, result.Succeeded, "%+v", result.Addons)
}

func (h harness) failWrites(t *testing.T) {
	for _, f := range h.writeFaults() {
		h.try(t, f.String(), func(h harness) {
			generation := h.Addon("vpa").Generation
			h.runWith(f)
			if f.Kind == fault.Killed {
				h.requireSuccess(h.resume(h.engine, generation))
			}
		})
	}
}

// writeFaults kills between every two writes, and fails each write in one other way, before or after it takes effect.
func (h harness) writeFaults() []fault.Fault {
	if everyFault {
		return fault.Each(len(h.writes), fault.Kinds...)
	}
	passing := []fault.Kind{fault.Conflict, fault.TooManyRequests, fault.ServerError, fault.LostConnection}
	var faults []fault.Fault
	for write := 1; write <= len(h.writes); write++ {
		faults = append(faults,
			fault.Fault{Write: write, Kind: fault.Killed, After: true},
			fault.Fault{Write: write, Kind: passing[write/2%len(passing)], After: write%2 == 0})
	}
	if h.op.writeSample > 0 {
		return sample(h.random, h.op.writeSample, faults)
	}
	return faults
}

// runWith runs the operation with a fault, and lists its writes. Only a kill may keep it from succeeding.
func (h harness) runWith(f fault.Fault) []fault.Write {
	result, writes, err := withFault(h.Cluster, f, vpaAlone(), func(ctx context.Context, engine *lifecycle.Client) (*report.Result, error) {
		return h.op.run(ctx, engine, lifecycle.RunOptions{})
	})
	if f.Kind == fault.Killed {
		// This stands for the Lease's expiry, which another test waits for.
		h.Remove("Lease kube-system/addonctl-vpa")
	} else {
		h.requireSuccess(result, err)
	}
	return writes
}

// withFault runs anything through a client that meets the fault, and lists its writes.
func withFault(
	c kit.Cluster, f fault.Fault, defs addon.Catalog, run func(context.Context, *lifecycle.Client) (*report.Result, error),
) (*report.Result, []fault.Write, error) {
	injector, config := fault.New(f), rest.CopyConfig(c.Config)
	injector.Ignore = func(w fault.Write) bool {
		return strings.HasSuffix(w.Path, "/events") || w.Method == http.MethodPut && strings.Contains(w.Path, "/leases/")
	}
	config.Wrap(injector.Wrap)
	ctx, kill := context.WithCancel(c.T.Context())
	defer kill()
	go func() {
		select {
		case <-injector.Dead():
			kill()
		case <-ctx.Done():
		}
	}()
	result, err := run(ctx, connect(c.T, config, defs))
	return result, injector.Writes(), err
}

// resume goes on after a command that did not finish. The generation is the Addon's before that command.
func (h harness) resume(engine *lifecycle.Client, generation int64) (*report.Result, error) {
	if h.Addon("vpa").Generation == generation {
		// The command ended before it had stored anything, so only the same command can know what was wanted.
		return h.ask(engine)
	}
	return engine.Reconcile(h.T.Context(), nil, lifecycle.RunOptions{})
}

// ask runs the operation. A rollback whose revision is gone must be refused, and the user then states the settings.
func (h harness) ask(engine *lifecycle.Client) (*report.Result, error) {
	result, err := h.op.run(h.T.Context(), engine, lifecycle.RunOptions{})
	if h.op.revision == 0 || h.hasRevision(engine) {
		return result, err
	}
	require.ErrorAs(h.T, err, new(*report.InputError))
	return change(h.op.change)(h.T.Context(), engine)
}

func (h harness) hasRevision(engine *lifecycle.Client) bool {
	history, err := engine.History(h.T.Context(), "vpa")
	require.NoError(h.T, err)
	return slices.ContainsFunc(history, func(r report.Revision) bool { return r.Revision == h.op.revision })
}
