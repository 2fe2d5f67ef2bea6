package adopt

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/recognise"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
)

// usage follows references, since an install from a script has no list of its objects.
type usage struct {
	// byOld are the objects that only the old workloads use.
	byOld []*kube.Object
	// byOthers are those that something else needs too.
	byOthers map[addon.ObjectRef]bool
}

func (inv *Inventory) usedBy(ctx context.Context, c client.Reader, set *desire.Set) (usage, error) {
	u := usage{byOthers: map[addon.ObjectRef]bool{}}
	u.keep(inv.OtherWorkloads)
	// A carried volume keeps its Secret.
	for _, o := range set.Deployments() {
		for _, name := range secretsOf(&kube.As[appsv1.Deployment](o).Spec.Template.Spec) {
			if id := kube.Named(kube.Secret, o.GetNamespace(), name); !slices.Contains(set.IDs(), id) {
				u.byOthers[id.ObjectRef] = true
			}
		}
	}
	var named []kube.ID
	for _, part := range inv.replaced() {
		d := part.Deployment
		named = append(named, inv.namedBy(d)...)
		others, err := otherWorkloads(ctx, c, d.Namespace)
		if err := cmp.Or(err, inv.addSelecting(ctx, c, &u, part, set)); err != nil {
			return u, err
		}
		u.keep(others)
	}
	named = slices.DeleteFunc(named, func(id kube.ID) bool { return u.byOthers[id.ObjectRef] })
	roles, err := u.addBindings(ctx, c, named)
	if err != nil {
		return u, err
	}
	for _, id := range slices.Concat(named, roles) {
		o, err := kube.Get(ctx, c, id)
		if err != nil {
			return u, err
		}
		if o != nil && !u.byOthers[id.ObjectRef] && !sharedRole(o) {
			u.byOld = append(u.byOld, o)
		}
	}
	return u, nil
}

// namedBy lists the account and the certificates that an old workload refers to.
func (inv *Inventory) namedBy(d *appsv1.Deployment) []kube.ID {
	var named []kube.ID
	if account := accountID(d.Namespace, d.Spec.Template.Spec.ServiceAccountName); account.Name != "default" {
		named = append(named, account)
	}
	stem, _, _ := strings.Cut(d.Name, "-")
	for _, name := range recognise.MountedSecrets(&d.Spec.Template.Spec) {
		// Any other Secret is the user's own, such as the password or the CA of a Prometheus.
		certificate := strings.Contains(name, "tls") || strings.Contains(name, "cert")
		if certificate && (strings.Contains(name, inv.Def.Name) || strings.HasPrefix(name, stem+"-")) {
			named = append(named, kube.Named(kube.Secret, d.Namespace, name))
		}
	}
	return named
}

// keep notes what other workloads need.
func (u *usage) keep(others []OtherWorkload) {
	for _, w := range others {
		u.byOthers[accountID(w.Namespace, w.Account).ObjectRef] = true
		for _, name := range w.Secrets {
			u.byOthers[kube.Named(kube.Secret, w.Namespace, name).ObjectRef] = true
		}
	}
}

func accountID(namespace, name string) kube.ID {
	return kube.Named(kube.ServiceAccount, namespace, cmp.Or(name, "default"))
}

// sharedRole reports whether a role is Kubernetes' own, or feeds one that is.
func sharedRole(o *kube.Object) bool {
	for key := range o.GetLabels() {
		if key == "kubernetes.io/bootstrapping" || strings.Contains(key, "/aggregate-to-") {
			return true
		}
	}
	return false
}

// called reports whether the API server calls a Service, or would. Any other, such as one for metrics, is the user's.
func (inv *Inventory) called(service addon.ObjectRef, set *desire.Set) bool {
	_, behindRoute := inv.Backends[service]
	return behindRoute || set.Find(addon.ObjectRef{Kind: service.Kind, Namespace: set.Namespace(), Name: service.Name}) != nil
}

// addSelecting adds the called Services and the budgets that select a part's pods and no other workload's.
func (inv *Inventory) addSelecting(ctx context.Context, c client.Reader, u *usage, part Part, set *desire.Set) error {
	namespace := part.Deployment.Namespace
	only := func(selector labels.Selector) bool {
		return !selector.Empty() && selector.Matches(labels.Set(part.Deployment.Spec.Template.Labels)) &&
			!slices.ContainsFunc(inv.OtherWorkloads, func(b OtherWorkload) bool {
				return b.Namespace == namespace && selector.Matches(labels.Set(b.PodLabels))
			})
	}
	for _, kind := range []kube.Kind{kube.Service, kube.PodDisruptionBudget} {
		all, err := kube.List(ctx, c, kind.GroupVersionKind, client.InNamespace(namespace))
		if err != nil {
			return err
		}
		for _, o := range all {
			if (kind != kube.Service || inv.called(kube.Ref(o), set)) && only(selectorOf(o, "selector")) {
				u.byOld = append(u.byOld, o)
			}
		}
	}
	return nil
}

// addBindings adds the bindings of only those accounts, and returns their roles.
func (u *usage) addBindings(ctx context.Context, c client.Reader, accounts []kube.ID) ([]kube.ID, error) {
	someoneElse := func(s rbacv1.Subject) bool {
		return s.Kind != rbacv1.ServiceAccountKind || !slices.Contains(accounts, accountID(s.Namespace, s.Name))
	}
	inUse := func(s rbacv1.Subject) bool {
		return s.Kind == rbacv1.ServiceAccountKind && u.byOthers[accountID(s.Namespace, s.Name).ObjectRef]
	}
	var roles []kube.ID
	for _, kind := range []kube.Kind{kube.ClusterRoleBinding, kube.RoleBinding} {
		all, err := kube.List(ctx, c, kind.GroupVersionKind)
		if err != nil {
			return nil, err
		}
		for _, o := range all {
			subjects, role := subjectsOf(o), roleOf(o)
			if len(subjects) > 0 && !slices.ContainsFunc(subjects, someoneElse) {
				u.byOld, roles = append(u.byOld, o), append(roles, role)
				continue
			}
			u.byOthers[role.ObjectRef] = true
			u.byOthers[kube.Ref(o)] = slices.ContainsFunc(subjects, inUse)
		}
	}
	return roles, nil
}

// AccountUsers maps each ServiceAccount of a namespace to a workload that runs as it, and is not the add-on's.
func AccountUsers(ctx context.Context, c client.Reader, def *addon.Definition, namespace string) (map[string]addon.ObjectRef, error) {
	workloads, err := otherWorkloads(ctx, c, namespace)
	if err != nil {
		return nil, err
	}
	deployments, err := kube.List(ctx, c, kube.Deployment.GroupVersionKind, client.InNamespace(namespace))
	if err != nil {
		return nil, fmt.Errorf("list the Deployments in %s: %w", namespace, err)
	}
	for _, d := range deployments {
		if !desire.Ours(def, d) && d.GetDeletionTimestamp() == nil {
			workloads = append(workloads, otherWorkload(d.GetKind(), d, &kube.As[appsv1.Deployment](d).Spec.Template.Spec))
		}
	}
	users := map[string]addon.ObjectRef{}
	for _, w := range workloads {
		users[w.Account] = w.ObjectRef
	}
	return users, nil
}

// otherWorkloads lists the pods that are no Deployment's, and the CronJobs.
func otherWorkloads(ctx context.Context, c client.Reader, namespace string) ([]OtherWorkload, error) {
	var pods corev1.PodList
	if err := c.List(ctx, &pods, client.InNamespace(namespace)); err != nil {
		return nil, fmt.Errorf("list the pods in %s: %w", namespace, err)
	}
	var cronJobs batchv1.CronJobList
	if err := c.List(ctx, &cronJobs, client.InNamespace(namespace)); err != nil {
		return nil, fmt.Errorf("list the CronJobs in %s: %w", namespace, err)
	}
	var workloads []OtherWorkload
	for _, pod := range pods.Items {
		owner := metav1.GetControllerOf(&pod)
		// An installer's hook leaves ended pods behind.
		if (owner == nil || owner.Kind != kube.ReplicaSet.Kind) && pod.Status.Phase != corev1.PodSucceeded {
			workloads = append(workloads, otherWorkload(kube.Pod.Kind, &pod, &pod.Spec))
		}
	}
	for _, cronJob := range cronJobs.Items {
		workloads = append(workloads, otherWorkload("CronJob", &cronJob, &cronJob.Spec.JobTemplate.Spec.Template.Spec))
	}
	return workloads, nil
}

// Disown copies an object of ours without our marks, so that neither a pass nor Helm's upgrade deletes it.
func Disown(o *kube.Object) *kube.Object {
	out := o.DeepCopy()
	Untrack(out)
	unstructured.RemoveNestedField(out.Object, "metadata", "labels", addon.AddonLabel)
	kube.Annotate(out, helm.KeepAnnotation, "keep")
	return out
}
