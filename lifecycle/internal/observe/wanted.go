package observe

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/observe/adopt"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
)

// readWanted reads what the desired state names beyond the record.
func (r *reading) readWanted(ctx context.Context) error {
	reads := []read{r.readHead}
	wanted := r.want.IDs()
	if r.want.Set != nil {
		reads = append(reads, r.readNamespace, r.readNeeds)
	} else if r.Record.Applied != nil {
		for _, name := range r.Def.Leases {
			reads = append(reads, r.object(kube.Named(kube.Lease, r.Record.Applied.Spec.Namespace, name)))
		}
	}
	for _, id := range wanted {
		if !slices.Contains(r.Record.Objects, id) {
			reads = append(reads, r.object(id))
		}
	}
	if r.needsInventory() {
		reads = append(reads, r.discover)
	}
	err := r.all(ctx, reads...)
	if len(r.Unread) == 0 {
		r.Missing = slices.DeleteFunc(wanted, func(id kube.ID) bool { return r.Live[id.ObjectRef] != nil })
	}
	return err
}

// readHead reads the release where the desired state has it. Mostly the record has named the same place, and it is read already.
func (r *reading) readHead(ctx context.Context) (err error) {
	name := helm.Name{Name: r.Def.Release()}
	switch {
	case r.want.Set != nil:
		name = r.want.Set.Chart.Release
	case r.Record.Applied != nil:
		name.Namespace = r.Record.Applied.Spec.Namespace
	default:
		return nil
	}
	if helm.Last(r.Revisions).Release != name {
		r.Revisions, err = helm.Heads(ctx, r.Cluster, name)
	}
	r.Release.Head = helm.Last(r.Revisions)
	r.Release.Head.Release = name
	r.Release.Current = r.want.Set != nil && r.Release.Head.Holds(r.want.Set.Digest)
	return err
}

func (r *reading) readNamespace(ctx context.Context) error {
	if r.want.Set.Namespace() == kube.HomeNamespace {
		return nil
	}
	namespace, err := kube.Get(ctx, r.Cluster, kube.Named(kube.Namespace, "", r.want.Set.Namespace()))
	r.Namespace.Missing = namespace == nil && err == nil
	if kube.Terminating(namespace) {
		r.Namespace.Terminating = namespace
	}
	return err
}

func (r *reading) readNeeds(ctx context.Context) error {
	for _, need := range r.Def.Needs {
		provider := r.Catalog.Find(need.Addon)
		service, err := kube.Get(ctx, r.Cluster, kube.Named(kube.APIService, "", need.APIService))
		provided := false
		if service != nil && provider != nil && !desire.Ours(provider, service) {
			provided, err = adopt.Provided(ctx, r.Cluster, provider, service)
		}
		if err != nil {
			return err
		}
		if !provided && provider != nil {
			r.Unmet = append(r.Unmet, need)
		}
	}
	return nil
}

func (r *reading) readInstances(ctx context.Context) (err error) {
	r.Instances = map[string][]*kube.Object{}
	for _, crd := range r.want.CRDs {
		if crd.Live != nil && (r.want.Purge || len(crd.Stale) > 0) {
			r.Instances[crd.Name], err = kube.Instances(ctx, r.Cluster, crd.Live)
			if client.IgnoreNotFound(err) != nil {
				return err
			}
		}
	}
	return nil
}

func (r *reading) readPods(ctx context.Context) (err error) {
	if namespace := r.Record.Accepted.Namespace; namespace != "" && (!r.IgnorePods || r.Record.TakeOver != nil) {
		r.PodsRemain, err = PodsRun(ctx, r.Cluster, namespace, addon.AddonLabel+"="+r.Def.Name)
	}
	return err
}

// PodsRun reports whether any selected pod may still have a running container.
func PodsRun(ctx context.Context, c client.Reader, namespace, selector string) (bool, error) {
	parsed, err := labels.Parse(selector)
	if err != nil {
		return false, err
	}
	var pods corev1.PodList
	err = c.List(ctx, &pods, client.InNamespace(namespace), client.MatchingLabelsSelector{Selector: parsed})
	return slices.ContainsFunc(pods.Items, func(p corev1.Pod) bool {
		return p.Status.Phase != corev1.PodFailed && p.Status.Phase != corev1.PodSucceeded
	}), err
}
