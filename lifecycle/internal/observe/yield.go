package observe

import (
	"cmp"
	"context"
	"slices"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/observe/drift"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
)

// yield finds the fields in which each live object is left as it is.
func (r *reading) yield(ctx context.Context) error {
	r.Yielded = desire.Objects{}
	autoscalers := map[string]*autoscalingv2.HorizontalPodAutoscalerList{}
	for _, want := range r.want.Released {
		ref := kube.Ref(want)
		live := r.Ours(ref)
		if live == nil {
			continue
		}
		rules := r.rulesFor(live)
		if !r.Def.BuiltIn() && drift.ReplicasDiffer(want, live) {
			if autoscalers[ref.Namespace] == nil {
				autoscalers[ref.Namespace] = &autoscalingv2.HorizontalPodAutoscalerList{}
				if err := r.Cluster.List(ctx, autoscalers[ref.Namespace], client.InNamespace(ref.Namespace)); err != nil {
					return err
				}
			}
			rules.Autoscaled = slices.ContainsFunc(autoscalers[ref.Namespace].Items, func(hpa autoscalingv2.HorizontalPodAutoscaler) bool {
				return hpa.Spec.ScaleTargetRef.Kind == ref.Kind && hpa.Spec.ScaleTargetRef.Name == ref.Name
			})
		}
		if yielded := drift.Yield(want, live, rules); yielded != want {
			r.Yielded[ref] = yielded
		}
	}
	return nil
}

func (r *reading) rulesFor(live *kube.Object) drift.Rules {
	rules := drift.Rules{Ignore: r.want.Accepted.Ignore, KeepData: slices.Contains(r.Record.KeptSecrets, live.GetUID())}
	if r.want.Target.Frozen.TakenFrom > 0 && r.Release.Current {
		rules.FoundTemplate = r.Record.FoundTemplates[live.GetUID()]
	}
	before := cmp.Or(r.want.Before, r.want.Installed)
	goesBack := r.Record.Proven.Same(r.want.Target) || r.want.Request.Revision != nil ||
		r.Record.Progress != nil && r.Record.Progress.Operation == record.Rollback
	// A claim that has grown cannot shrink again.
	if r.Release.Current || before == nil || goesBack && kube.Is(live, kube.Claim) {
		return rules
	}
	rules.Before = before.Find(kube.Ref(live))
	unchanged := func(text string) bool { return slices.Contains(before.Sensitive, text) }
	rules.Chosen = slices.DeleteFunc(slices.Clone(r.want.Set.Sensitive), unchanged)
	return rules
}
