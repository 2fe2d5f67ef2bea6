package observe

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

// Asleep is a workload that the add-on has scaled to zero, or may have.
type Asleep struct {
	addon.Scaled
	// By is the user's object that names it.
	By addon.ObjectRef
	// Obstacle says why it cannot be woken, or is empty.
	Obstacle string
}

// readInstances reads users' objects of the add-on's CRDs, and the workloads that those have put to sleep.
func (r *reading) readInstances(ctx context.Context) (err error) {
	r.Instances = map[string][]*kube.Object{}
	for _, crd := range r.want.CRDs {
		abandoned := r.abandons(crd)
		if crd.Live == nil || !r.want.Purge && len(crd.Stale) == 0 && !abandoned {
			continue
		}
		r.Instances[crd.Name], err = kube.Instances(ctx, r.Cluster, crd.Live)
		if client.IgnoreNotFound(err) != nil {
			return err
		}
		if !abandoned {
			continue
		}
		if err := r.readAsleep(ctx, r.Instances[crd.Name]); err != nil {
			return err
		}
	}
	return nil
}

// abandons reports whether the objects of a CRD are about to go, or to lose the add-on's controller.
func (r *reading) abandons(crd desire.CRD) bool {
	if r.Def.Controller == nil {
		return false
	}
	if r.want.Set != nil {
		return kube.Terminating(crd.Live)
	}
	return r.want.Accepted.Off() && (r.Record.Applied != nil || r.want.Purge)
}

func (r *reading) readAsleep(ctx context.Context, instances []*kube.Object) error {
	found := make([]*Asleep, len(instances))
	var reads []read
	for i, instance := range instances {
		if scaled, scales := r.Def.Controller.Scaled(instance); scales {
			reads = append(reads, func(ctx context.Context) (err error) {
				found[i], err = r.tryWaking(ctx, Asleep{Scaled: scaled, By: kube.Ref(instance)})
				return err
			})
		}
	}
	err := r.all(ctx, reads...)
	for _, asleep := range found {
		if asleep != nil {
			r.Asleep = append(r.Asleep, *asleep)
		}
	}
	return err
}

// tryWaking is a dry run, so that a refusal shows before the add-on is gone. It returns nil for a workload that is not at zero.
func (r *reading) tryWaking(ctx context.Context, workload Asleep) (*Asleep, error) {
	atZero, err := kube.Wake(ctx, client.NewDryRunClient(r.Cluster), workload.Scaled)
	switch {
	case kube.Refused(err) || apierrors.IsInternalError(err):
		workload.Obstacle = err.Error()
	case err != nil || !atZero:
		return nil, err
	}
	return &workload, nil
}
