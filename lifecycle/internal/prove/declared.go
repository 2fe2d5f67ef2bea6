package prove

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/report"
)

const parallelReads = 16

// examination finds out whether an add-on that is not built in works. Each object has at most one fault.
type examination struct {
	cluster *kube.Cluster
	set     *desire.Set
	Options
	// unread holds why an object could not be read.
	unread map[addon.ObjectRef]error
	// endpoints remembers, by Service, whether it has a ready one.
	endpoints map[addon.ObjectRef]bool
	health    Health
}

func examineDeclared(ctx context.Context, c *kube.Cluster, set *desire.Set, o Options) (Health, error) {
	e := &examination{cluster: c, set: set, Options: o, endpoints: map[addon.ObjectRef]bool{}}
	if e.Live == nil {
		e.read(ctx)
	}
	// The workloads come first, since their pods explain the rest.
	for _, step := range []func(context.Context) error{e.workloads, e.otherObjects, e.conversions, e.proofs} {
		if err := step(ctx); err != nil {
			return Health{}, err
		}
	}
	return e.health, nil
}

func (e *examination) read(ctx context.Context) {
	wanted := e.set.Released
	found, errs := make([]*kube.Object, len(wanted)), make([]error, len(wanted))
	var reads errgroup.Group
	reads.SetLimit(parallelReads)
	for i, want := range wanted {
		reads.Go(func() error {
			found[i], errs[i] = kube.Get(ctx, e.cluster, kube.Identify(want))
			return nil
		})
	}
	_ = reads.Wait() // Each error is judged with its object.
	e.Live, e.unread = desire.Objects{}, map[addon.ObjectRef]error{}
	for i, want := range wanted {
		e.Live[kube.Ref(want)], e.unread[kube.Ref(want)] = found[i], errs[i]
	}
}

// present returns the live object. If there is none to judge, it notes why and returns nil.
func (e *examination) present(want *kube.Object, component string) (*kube.Object, error) {
	ref := kube.Ref(want)
	live, err := e.Live[ref], e.unread[ref]
	fault := newFault(ref, component)
	switch {
	case apierrors.IsForbidden(err):
		e.skip(ref, "it was not checked", "grant get on it")
		return nil, nil
	case apierrors.IsServiceUnavailable(err) || apierrors.IsInternalError(err):
		// The add-on itself may serve or convert the kind.
		fault.Message, fault.Remedy = err.Error(), "wait, or check the pods that serve this kind"
	case err != nil:
		return nil, err
	case live == nil && removesItself(want):
		return nil, nil
	case live == nil:
		fault.setCause(addon.Drifted, rejectionPatience, "it is missing", e.repair())
	case live.GetDeletionTimestamp() != nil:
		fault.Code, fault.Message = addon.DeletionHeld, "it is being deleted"
		fault.Remedy = "see which finalizer holds it: " + describe(live)
	default:
		return live, nil
	}
	e.add(fault)
	return nil, nil
}

func (e *examination) otherObjects(ctx context.Context) error {
	for _, want := range e.set.Released {
		if isWorkload(want) {
			continue
		}
		live, err := e.present(want, kube.Ref(want).String())
		switch {
		case live == nil:
		case kube.Is(live, kube.APIService):
			e.addEffect(unavailable(live))
		case kube.Routes(live):
			err = e.webhooks(ctx, live)
		default:
			e.add(notCurrent(live))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (e *examination) proofs(ctx context.Context) error {
	proofs := e.set.Def.Proofs
	results := make([]addon.ProofResult, len(proofs))
	var running sync.WaitGroup
	for i, proof := range proofs {
		running.Go(func() { results[i] = proof.Run(ctx, e.cluster, e.set.Namespace()) })
	}
	running.Wait()
	// A proof's patience starts only once nothing else is left to wait for.
	kind := Diagnosed
	if len(e.health.Faults) > 0 {
		kind = Consequence
	}
	for i, result := range results {
		name := proofs[i].Name
		e.health.Proofs = append(e.health.Proofs, report.Proof{Name: name, Verdict: result.Verdict, Detail: result.Finding.Message})
		switch result.Verdict {
		case addon.Passed:
		case addon.NotPermitted:
			e.health.Skipped = append(e.health.Skipped, result.Finding)
		default:
			e.add(&Fault{
				Finding: result.Finding, Kind: kind, Component: cmp.Or(proofs[i].Component, addon.WholeAddon),
				Proof: name, Verdict: result.Verdict, Patience: result.Patience,
			})
		}
	}
	return ctx.Err()
}

// newFault starts as an object that does not work, for no known cause.
func newFault(ref addon.ObjectRef, component string) *Fault {
	return &Fault{Kind: Down, Component: component, Finding: addon.Finding{Code: addon.RolloutIncomplete, Severity: addon.Error, Object: ref}}
}

func (e *examination) add(fault *Fault) {
	if fault != nil {
		e.health.Faults = append(e.health.Faults, *fault)
	}
}

// addEffect adds a fault that a workload without pods would explain.
func (e *examination) addEffect(fault *Fault) {
	explains := func(c report.Component) bool { return c.Ready == 0 && c.Desired > 0 }
	if fault != nil && slices.ContainsFunc(e.health.Components, explains) && len(e.health.Faults) > 0 {
		fault.Kind = Consequence
	}
	e.add(fault)
}

func (e *examination) skip(ref addon.ObjectRef, message, remedy string) {
	e.health.Skipped = append(e.health.Skipped, addon.Finding{
		Code: addon.ProofSkipped, Severity: addon.Info, Object: ref, Message: message, Remedy: remedy,
	})
}

func (e *examination) repair() string { return "addonctl enable " + shell.Quote(e.set.Def.Name) }
