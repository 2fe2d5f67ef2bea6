package observe

import (
	"context"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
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
		if !slices.Contains(wanted, id) {
			reads = append(reads, l.reader(id, false))
		}
	}
	if set != nil || l.Request.Purge || l.Record.TakeOver != nil {
		reads = append(reads, l.crdReaders()...)
	}
	surveyed := l.Record.Applied != nil && l.Now.Sub(l.cleanAt) < surveyLife
	if l.scene == nil && !l.Goal.Frozen && (set != nil && !surveyed || l.Request.Purge) {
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
	l.Head, err = helm.Latest(ctx, l.Cluster, name)
	return err
}

func (l *look) readNamespace(ctx context.Context) error {
	if l.Goal.Set.Namespace() == cluster.HomeNamespace {
		return nil
	}
	namespace, err := object.Get(ctx, l.Cluster, object.Named(cluster.Namespace, "", l.Goal.Set.Namespace()))
	l.NamespaceMissing = namespace == nil && err == nil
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

// readUnserved finds the kinds that would make Helm refuse to upgrade or uninstall the stored release.
func (l *look) readUnserved(ctx context.Context) (err error) {
	state := l.Head.ResourceVersion + " " + l.Kubernetes.Seen.String()
	if !l.Head.Installed() || l.Current() || state == l.allServed {
		return nil
	}
	if l.Unserved, err = Unserved(l.Cluster, l.Head.Release, l.Kubernetes); len(l.Unserved) > 0 {
		l.ReleaseSecrets, err = helm.Secrets(ctx, l.Cluster, l.Head.Release)
	} else if err == nil {
		l.allServed = state
	}
	return err
}

// Unserved maps each kind in a stored release that the cluster no longer serves to its new apiVersion, or to "".
func Unserved(c *cluster.Cluster, name helm.Name, kubernetes Kubernetes) (map[schema.GroupVersionKind]string, error) {
	manifest, err := helm.Manifest(c, name)
	return unservedIn(c, manifest, kubernetes), err
}

func unservedIn(c *cluster.Cluster, manifest []*object.Object, kubernetes Kubernetes) map[schema.GroupVersionKind]string {
	unserved := map[schema.GroupVersionKind]string{}
	for _, o := range manifest {
		gvk := o.GroupVersionKind()
		if _, known := cluster.KnownKind(gvk); known {
			continue
		}
		if replacement, removed := upgrade.Removed(o.GetAPIVersion(), gvk.Kind, kubernetes.Seen); removed {
			unserved[gvk] = replacement
		} else if _, err := c.Clientset().Discovery().ServerResourcesForGroupVersion(o.GetAPIVersion()); apierrors.IsNotFound(err) {
			unserved[gvk] = ""
		}
	}
	return unserved
}

func (l *look) readInstances(ctx context.Context) (err error) {
	l.Instances = map[string][]*object.Object{}
	for _, crd := range l.CRDs {
		if crd.Live != nil && (l.Request.Purge || len(crd.Stale) > 0) {
			if l.Instances[crd.Name], err = object.Instances(ctx, l.Cluster, crd.Live); err != nil {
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
