package adopt

import (
	"context"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

// Watcher tells a manager whether an inventory could have changed, at a cost that does not grow with the cluster.
type Watcher struct {
	// Life ends the watches.
	Life    context.Context
	Cluster *kube.Cluster
	Changed func()

	namespace       string
	stop            context.CancelFunc
	workloads       kube.Selection[*appsv1.Deployment]
	clusterBindings kube.Selection[*rbacv1.ClusterRoleBinding]
	bindings        kube.Selection[*rbacv1.RoleBinding]
}

func (w *Watcher) start(set *desire.Set) {
	if w.stop != nil {
		w.stop()
	}
	ctx, stop := context.WithCancel(w.Life)
	*w = Watcher{Life: w.Life, Cluster: w.Cluster, Changed: w.Changed, namespace: set.Namespace(), stop: stop}
	w.workloads = kube.Select(ctx, w.Cluster, &appsv1.DeploymentList{}, func(d *appsv1.Deployment) bool {
		_, recognised := set.Def.Recogniser.Workload(d)
		return recognised && !desire.Ours(set.Def, kube.From(d, kube.Deployment))
	}, w.Changed)
	if len(set.Gated) == 0 {
		return
	}
	gate := kube.As[rbacv1.ClusterRoleBinding](set.Gated[0]).Subjects[0]
	account := addon.ObjectRef{Namespace: gate.Namespace, Name: gate.Name}
	applies := func(subjects []rbacv1.Subject) bool {
		return slices.ContainsFunc(subjects, func(s rbacv1.Subject) bool {
			return s.Name == account.Name || names(s, account) || includes(s, account)
		})
	}
	w.clusterBindings = kube.Select(ctx, w.Cluster, &rbacv1.ClusterRoleBindingList{}, func(b *rbacv1.ClusterRoleBinding) bool {
		return applies(b.Subjects) && set.Find(addon.ObjectRef{Kind: kube.ClusterRoleBinding.Kind, Name: b.Name}) == nil
	}, w.Changed)
	w.bindings = kube.Select(ctx, w.Cluster, &rbacv1.RoleBindingList{}, func(b *rbacv1.RoleBinding) bool {
		return applies(b.Subjects) && set.Find(addon.ObjectRef{Kind: kube.RoleBinding.Kind, Namespace: b.Namespace, Name: b.Name}) == nil
	}, w.Changed)
}

// Digest sums up the workloads, webhooks, bindings and roles that an inventory starts from. It is empty while they are unknown.
func (w *Watcher) Digest(ctx context.Context, set *desire.Set) (string, error) {
	if w == nil || set.Def.Recogniser == nil {
		return "", nil
	}
	if w.namespace != set.Namespace() || len(set.Gated) > 0 && w.bindings == nil {
		w.start(set)
	}
	workloads, known := w.workloads()
	var bindings, roles []*kube.Object
	if w.bindings != nil {
		clusterWide, clusterWideKnown := w.clusterBindings()
		namespaced, namespacedKnown := w.bindings()
		known = known && clusterWideKnown && namespacedKnown
		for _, b := range clusterWide {
			bindings = append(bindings, kube.From(b, kube.ClusterRoleBinding))
		}
		for _, b := range namespaced {
			bindings = append(bindings, kube.From(b, kube.RoleBinding))
		}
	}
	if !known {
		return "", nil
	}
	for _, binding := range bindings {
		role, err := kube.Get(ctx, w.Cluster, roleOf(binding))
		if err != nil && !apierrors.IsForbidden(err) {
			return "", err
		}
		roles = append(roles, role)
	}
	found := Inventory{Def: set.Def}
	err := found.listWebhooks(ctx, w.Cluster)
	return kube.Digest(workloads, bindings, roles, found.Webhooks), err
}
