package observe

import (
	"cmp"
	"context"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/adopt"
	"addonctl.dev/addonctl/lifecycle/internal/cluster"
	"addonctl.dev/addonctl/lifecycle/internal/desired"
	"addonctl.dev/addonctl/lifecycle/internal/helm"
	"addonctl.dev/addonctl/lifecycle/internal/object"
	"addonctl.dev/addonctl/upgrade"
)

// surveyLife is how long a survey that found nothing is trusted. It lists every Deployment of the cluster.
const surveyLife = time.Minute

// Suspect makes the next observation survey the cluster again.
func (o *Observer) Suspect() { o.cleanAt = time.Time{} }

func (l *look) readLive(ctx context.Context) error {
	def, set := l.World.Def, l.Goal.Set
	var wanted []object.ID
	reads := []func(context.Context) error{l.readHead}
	if set != nil {
		wanted = set.IDs()
		reads = append(reads, l.readNamespace, l.readNeeds)
	} else if l.Record.Applied != nil {
		for _, name := range def.Leases {
			reads = append(reads, l.reader(object.Named(cluster.Lease, l.Record.Applied.Spec.Namespace, name), false))
		}
	}
	for _, id := range wanted {
		reads = append(reads, l.reader(id, true))
	}
	for _, id := range l.Record.Objects {
		if !slices.ContainsFunc(wanted, func(w object.ID) bool { return w.ObjectRef == id.ObjectRef }) {
			reads = append(reads, l.reader(id, false))
		}
	}
	if set != nil || l.Purging() || l.Record.TakeOver != nil {
		reads = append(reads, l.crdReaders()...)
	}
	surveyed := l.Record.Applied != nil && l.Now.Sub(l.cleanAt) < surveyLife
	if l.scene == nil && !l.Goal.Frozen && (set != nil && !surveyed || l.Purging()) {
		reads = append(reads, func(ctx context.Context) (err error) {
			l.scene, err = adopt.Survey(ctx, l.Cluster, def)
			return err
		})
	}
	err := l.each(ctx, reads...)
	slices.SortFunc(l.Missing, func(a, b object.ID) int { return slices.Index(wanted, a) - slices.Index(wanted, b) })
	return err
}

func (l *look) reader(id object.ID, wanted bool) func(context.Context) error {
	return func(ctx context.Context) error {
		live, err := object.Get(ctx, l.Cluster, id)
		l.mutex.Lock()
		defer l.mutex.Unlock()
		if live != nil {
			l.Live[id.ObjectRef] = live
		} else if wanted && err == nil {
			l.Missing = append(l.Missing, id)
		}
		return err
	}
}

func (l *look) crdReaders() []func(context.Context) error {
	def := l.World.Def
	version := def.Versions[len(def.Versions)-1]
	if l.Goal.Target != nil {
		// A version that has left the catalogue has no CRDs here, and the live ones stay as they are.
		version, _ = def.Version(l.Goal.Target.Version)
	}
	names := upgrade.CRDNames(version)
	l.CRDs = make([]desired.CRD, len(names))
	reads := make([]func(context.Context) error, len(names))
	for i, name := range names {
		reads[i] = func(ctx context.Context) error {
			live, err := object.Get(ctx, l.Cluster, object.Named(cluster.CRD, "", name))
			if l.CRDs[i].Name = name; err == nil {
				l.CRDs[i] = l.chooseCRD(version, name, live)
			}
			return err
		}
	}
	return reads
}

// chooseCRD compares schemas only when something has changed, since that costs more than all the rest of a look.
func (o *Observer) chooseCRD(version addon.Version, name string, live *object.Object) desired.CRD {
	if live == nil {
		return desired.ChooseCRD(o.Def, version, name, nil)
	}
	if object.Closed(live) {
		// A purge was given up halfway.
		crd := desired.ChooseCRD(o.Def, version, name, object.Opened(live))
		crd.Live, crd.Write = live, cmp.Or(crd.Write, object.Opened(live))
		return crd
	}
	state := live.GetResourceVersion() + " " + version.Number
	if right, _ := o.rightCRDs.Load(name); right == state {
		return desired.CRD{Name: name, Live: live}
	}
	crd := desired.ChooseCRD(o.Def, version, name, live)
	if crd.Write == nil && len(crd.Stale) == 0 {
		o.rightCRDs.Store(name, state)
	}
	return crd
}

// readHead reads the release where the goal has it. Mostly the record has named the same place, and it is read already.
func (l *look) readHead(ctx context.Context) (err error) {
	name := helm.Name{Name: l.World.Def.Release()}
	switch {
	case l.Goal.Set != nil:
		name = l.Goal.Set.Chart.Release
	case l.Record.Applied != nil:
		name.Namespace = l.Record.Applied.Spec.Namespace
	default:
		return nil
	}
	if helm.Last(l.Revisions).Release != name {
		l.Revisions, err = helm.Heads(ctx, l.Cluster, name)
	}
	l.Head = helm.Last(l.Revisions)
	l.Head.Release = name
	return err
}

func (l *look) readNamespace(ctx context.Context) error {
	if l.Goal.Set.Namespace() == cluster.HomeNamespace {
		return nil
	}
	namespace, err := object.Get(ctx, l.Cluster, object.Named(cluster.Namespace, "", l.Goal.Set.Namespace()))
	l.NamespaceMissing = namespace == nil && err == nil
	if object.Terminating(namespace) {
		l.EndingNamespace = namespace
	}
	return err
}

func (l *look) readNeeds(ctx context.Context) error {
	for _, need := range l.World.Def.Needs {
		provider := l.Catalog.Find(need.Addon)
		service, err := object.Get(ctx, l.Cluster, object.Named(cluster.APIService, "", need.APIService))
		provided := false
		if service != nil && provider != nil && !desired.Ours(provider, service) {
			provided, err = adopt.Provided(ctx, l.Cluster, provider, service)
		}
		if err != nil {
			return err
		}
		if !provided && provider != nil {
			l.Unmet = append(l.Unmet, need)
		}
	}
	return nil
}

func (l *look) readInstances(ctx context.Context) (err error) {
	l.Instances = map[string][]*object.Object{}
	for _, crd := range l.CRDs {
		if crd.Live != nil && (l.Purging() || len(crd.Stale) > 0) {
			if l.Instances[crd.Name], err = object.Instances(ctx, l.Cluster, crd.Live); client.IgnoreNotFound(err) != nil {
				return err
			}
		}
	}
	return nil
}

func (l *look) readPods(ctx context.Context) (err error) {
	if namespace := l.Record.Accepted.Namespace; namespace != "" {
		l.PodsRemain, err = PodsRun(ctx, l.Cluster, namespace, addon.AddonLabel+"="+l.World.Def.Name)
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
