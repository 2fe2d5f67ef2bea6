package observe

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

// readInstances reads users' objects of the add-on's CRDs, and the workloads that those have put to sleep.
func (r *reading) readInstances(ctx context.Context) (err error) {
	r.Instances = map[string][]*kube.Object{}
	for _, crd := range r.want.CRDs {
		abandoned := r.Abandons(r.want, crd)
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
		if err := r.readAtZero(ctx, r.Instances[crd.Name]); err != nil {
			return err
		}
	}
	return nil
}

// Abandons reports whether the add-on's controller is about to stop serving the objects of a CRD, or has just stopped.
func (o *Own) Abandons(want *desire.Desired, crd desire.CRD) bool {
	if o.Def.Controller == nil {
		return false
	}
	if want.Set != nil {
		return kube.Terminating(crd.Live)
	}
	return want.Accepted.Off() && o.Record.Applied != nil
}

func (r *reading) readAtZero(ctx context.Context, instances []*kube.Object) error {
	found := make([]*addon.Scaled, len(instances))
	var reads []read
	for i, instance := range instances {
		if scaled, scales := r.Def.Controller.Scaled(instance); scales {
			reads = append(reads, func(ctx context.Context) error {
				atZero, err := kube.AtZero(ctx, r.Cluster, kube.ID{APIVersion: scaled.APIVersion, ObjectRef: scaled.ObjectRef})
				if atZero {
					found[i] = &scaled
				}
				return err
			})
		}
	}
	err := r.all(ctx, reads...)
	for _, scaled := range found {
		if scaled != nil {
			r.AtZero = append(r.AtZero, *scaled)
		}
	}
	return err
}
