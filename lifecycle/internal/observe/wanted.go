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
	"addonctl.dev/addonctl/lifecycle/internal/observe/drift"
	"addonctl.dev/addonctl/lifecycle/internal/prove"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
)

// readWanted reads what the desired state names beyond the record.
func (r *reading) readWanted(ctx context.Context) error {
	reads := []read{r.readHead, r.discoverIfChanged}
	if !r.Def.BuiltIn() {
		reads = []read{r.readHead, r.readDefinition}
	}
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
	err := r.all(ctx, reads...)
	if err == nil && r.Def.SharesAPI {
		err = r.all(ctx, r.disownRedirected)
	}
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
	if r.want.Set.Namespace() == kube.HomeNamespace && len(r.want.Accepted.NamespaceLabels)+len(r.Record.Accepted.NamespaceLabels) == 0 {
		return nil
	}
	namespace, err := kube.Get(ctx, r.Cluster, kube.Named(kube.Namespace, "", r.want.Set.Namespace()))
	r.Namespace.Live, r.Namespace.Missing = namespace, namespace == nil && err == nil
	if kube.Terminating(namespace) {
		r.Namespace.Terminating = namespace
	}
	return err
}

func (r *reading) readNeeds(ctx context.Context) error {
	if !r.Def.BuiltIn() {
		return r.readDeclaredNeeds(ctx)
	}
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

func (r *reading) readDrift(ctx context.Context) error {
	r.Drifts = map[addon.ObjectRef]Drift{}
	if err := r.yield(ctx); err != nil {
		return err
	}
	var reads []read
	for _, want := range slices.Concat(r.want.Unreleased(), r.want.Released) {
		// A change of a declared add-on writes every object.
		written := r.want.Changes(kube.Ref(want)) || !r.Def.BuiltIn() && !r.Release.Current
		if live := r.Ours(kube.Ref(want)); live != nil && !written {
			reads = append(reads, func(ctx context.Context) error { return r.compare(ctx, r.ToWrite(want), live) })
		}
	}
	return r.all(ctx, reads...)
}

func (r *reading) compare(ctx context.Context, want, live *kube.Object) error {
	// After a run that we know nothing of, a field that we set may be one that the render lacks.
	installed := r.want.Installed
	unknownRun := r.Rebuilt != "" || r.Record.Pending != 0 || installed == nil || !r.Release.Head.Holds(installed.Digest)
	var found *drift.Drift
	var err error
	if r.Def.BuiltIn() {
		found, err = r.detector.Detect(ctx, r.Cluster, want, live, unknownRun)
	} else {
		found, err = r.detector.DetectApplied(ctx, r.Cluster, want, live)
	}
	if found != nil && slices.Contains(found.Fields, "spec.replicas") {
		found.Autoscaler = r.autoscalerOf(ctx, kube.Ref(want))
	}
	if found != nil {
		r.mutex.Lock()
		defer r.mutex.Unlock()
		r.Drifts[kube.Ref(want)] = Drift{found, r.Backoff.Delay(kube.Ref(want), found, r.Now)}
	}
	return err
}

// readFailing notes what does not work before a change, so that the change is not blamed for it.
func (r *reading) readFailing(ctx context.Context) error {
	applied := r.Record.Installed()
	if applied == nil || applied.Same(r.want.Target) {
		return nil
	}
	if r.want.Installed == nil || !applied.Same(r.Record.Proven) {
		r.Failing = r.Record.Applied.AlreadyFailing
		return nil
	}
	options := prove.Options{}
	if !r.Def.BuiltIn() {
		options.Live = r.Live
	}
	health, err := prove.Examine(ctx, r.Cluster, r.want.Installed, options)
	r.Failing = health.Failing()
	return err
}

// readDependents finds what a user's disable would break.
func (r *reading) readDependents(ctx context.Context) error {
	def := r.Def
	// A purge takes the objects of a controller even where that no longer runs.
	takesAway := r.Record.Applied != nil || r.want.Request.Purge && def.Controller != nil
	if r.want.Request.Change == nil || r.want.Request.Force || !takesAway {
		return nil
	}
	for _, other := range r.Catalog {
		needs := slices.ContainsFunc(other.Needs, func(n addon.Need) bool { return n.Addon == def.Name })
		if !needs || slices.Contains(r.want.Request.Leaving, other.Name) {
			continue
		}
		spec, _, err := Intent(ctx, r.Cluster, other)
		if err != nil {
			return err
		}
		if spec.On() {
			r.Dependents = append(r.Dependents, desire.AddonRef(other))
		}
	}
	if def.Users == nil {
		return nil
	}
	users, err := def.Users(ctx, r.Cluster)
	r.Dependents = append(r.Dependents, users...)
	return err
}
