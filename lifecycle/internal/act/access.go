package act

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/component-helpers/auth/rbac/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/plan"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
)

// right is one verb on one resource.
type right struct{ verb, group, resource, namespace, name string }

// Needs are the rights that an operation uses.
type Needs struct {
	rights []right
	// grants are the roles and bindings that it writes. Kubernetes lets nobody grant what they lack.
	grants []*kube.Object
}

// Add notes verbs on a kind. An empty name means any object.
func (n *Needs) Add(kind kube.Kind, namespace, name string, verbs ...string) {
	for _, verb := range verbs {
		r := right{verb, kind.Group, kind.Resource, namespace, name}
		if verb == "create" || verb == "list" {
			r.name = ""
		}
		n.add(r)
	}
}

func (n *Needs) add(r right) { n.rights = append(n.rights, r) }

func (n *Needs) addRules(rules []rbacv1.PolicyRule, namespace string) {
	for _, rule := range rules {
		for _, one := range validation.BreakdownRule(rule) {
			if len(one.Resources) > 0 {
				n.add(right{one.Verbs[0], one.APIGroups[0], one.Resources[0], namespace, cmp.Or(one.ResourceNames...)})
			}
		}
	}
}

// AddObject notes verbs on an object.
func (n *Needs) AddObject(o *kube.Object, verbs ...string) {
	kind, known := kube.KnownKind(o.GroupVersionKind())
	if !known {
		return // The dry run or the write itself shows whether the caller may.
	}
	n.Add(kind, o.GetNamespace(), o.GetName(), verbs...)
	if kind.Group == rbacv1.GroupName && slices.ContainsFunc(verbs, func(verb string) bool { return verb != "get" && verb != "delete" }) {
		n.grants = append(n.grants, o)
	}
}

// Denied lists the rights that a caller lacks, with one item for each resource.
type Denied []string

func (d Denied) String() string { return strings.Join(d, "; ") }

// Finding names all missing rights at once.
func (d Denied) Finding(subject addon.ObjectRef) addon.Finding {
	return addon.Finding{
		Code: addon.PermissionDenied, Severity: addon.Error, Object: subject,
		Message: "your credentials may not: " + d.String(),
		Remedy:  "use a cluster administrator's credentials, or have these verbs granted",
	}
}

// Missing asks the API server which of the rights the caller lacks.
func (n *Needs) Missing(ctx context.Context, c client.Client) (Denied, error) {
	return n.MissingFor(ctx, &Reviewer{Client: c})
}

// MissingFor is Missing for whomever the reviewer asks about.
func (n *Needs) MissingFor(ctx context.Context, v *Reviewer) (Denied, error) {
	if all, err := v.allowed(ctx, right{verb: "*", group: "*", resource: "*"}); all || err != nil {
		return nil, err
	}
	if err := n.addGranted(ctx, v); err != nil {
		return nil, err
	}
	var mutex sync.Mutex
	lacking := map[string][]string{}
	reviews, ctx := errgroup.WithContext(ctx)
	reviews.SetLimit(16)
	for r := range sets.New(n.rights...) {
		reviews.Go(func() error {
			ok, err := v.allowed(ctx, r)
			mutex.Lock()
			defer mutex.Unlock()
			if where := r.where(); !ok && !slices.Contains(lacking[where], r.verb) {
				lacking[where] = append(lacking[where], r.verb)
			}
			return err
		})
	}
	if err := reviews.Wait(); err != nil {
		return nil, err
	}
	var denied Denied
	for _, where := range slices.Sorted(maps.Keys(lacking)) {
		slices.Sort(lacking[where])
		denied = append(denied, strings.Join(lacking[where], ", ")+" "+where)
	}
	return denied, nil
}

func (r right) where() string {
	where := strings.TrimSuffix(r.resource+"."+r.group, ".")
	if r.namespace != "" {
		where += " in " + r.namespace
	}
	return where
}

// addGranted adds the rules of each role and binding, unless the caller may escalate or bind.
func (n *Needs) addGranted(ctx context.Context, v *Reviewer) error {
	for _, o := range n.grants {
		verb, role := "escalate", kube.Identify(o)
		if ref := kube.As[rbacv1.RoleBinding](o).RoleRef; ref.Kind == kube.Role.Kind {
			verb, role = "bind", kube.Named(kube.Role, o.GetNamespace(), ref.Name)
		} else if ref.Kind != "" {
			verb, role = "bind", kube.Named(kube.ClusterRole, "", ref.Name)
		}
		exempt, err := v.allowed(ctx, right{verb, rbacv1.GroupName, strings.ToLower(role.Kind) + "s", o.GetNamespace(), role.Name})
		if err != nil {
			return err
		}
		var rules *kube.Object
		if i := slices.IndexFunc(n.grants, func(g *kube.Object) bool { return kube.Identify(g) == role }); i >= 0 {
			rules = n.grants[i]
		} else {
			rules, _ = kube.Get(ctx, v.Client, role) // The dry run covers a role that we may not read.
		}
		if !exempt {
			n.addRules(kube.As[rbacv1.Role](cmp.Or(rules, role.Empty())).Rules, o.GetNamespace())
		}
	}
	return nil
}

// AddPass notes what every pass that writes needs.
func (n *Needs) AddPass(def *addon.Definition) {
	n.Add(kube.Lease, kube.HomeNamespace, kube.LeaseName(def.Name), "get", "create", "update", "delete")
	n.Add(kube.ConfigMap, kube.HomeNamespace, record.Ref(def.Name).Name, "get", "create", "update")
	n.Add(kube.Secret, kube.HomeNamespace, record.Ref(def.Name).Name, "get", "create", "update")
	n.add(right{"update", kube.Addon.Group, kube.Addon.Resource + "/status", "", def.Name})
}

// AddProofs notes what the wait after the writes needs.
func (n *Needs) AddProofs(set *desire.Set) {
	for _, proof := range set.Def.Proofs {
		var namespace string
		if proof.RulesIn != nil {
			namespace = proof.RulesIn(set.Namespace())
		}
		n.addRules(proof.Rules, namespace)
	}
}

// AddSteps notes what the steps write.
func (n *Needs) AddSteps(addonExists bool, steps []plan.Step) {
	for _, step := range steps {
		switch op := step.Op.(type) {
		case plan.Create:
			n.AddObject(op.Object, "create")
		case plan.Update:
			n.AddObject(op.Object, "update")
		case plan.Replace:
			n.AddObject(op.Object, "delete", "create")
		case plan.Delete:
			n.AddObject(op.Live, "delete")
		case plan.CloseCRDs:
			for _, crd := range op.Live {
				n.AddObject(crd, "update", "delete")
			}
		case plan.RemoveFinalizer:
			for _, o := range op.Objects {
				resource, _ := meta.UnsafeGuessKindToResource(o.GroupVersionKind())
				n.add(right{"patch", resource.Group, resource.Resource, o.GetNamespace(), ""})
			}
		case plan.ScaleToZero:
			n.AddObject(op.Live, "patch")
		case plan.Restart:
			n.AddObject(op.Live, "patch")
		case plan.Restore:
			n.AddObject(op.Item.Saved, "create", "update")
		case plan.HandBack:
			for _, o := range op.Listed {
				n.AddObject(o, "update", "patch")
			}
		case plan.Migrate:
			n.add(right{verb: "update", group: op.CRD.Final.Group, resource: op.CRD.Final.Names.Plural})
			n.add(right{"update", kube.CRD.Group, kube.CRD.Resource + "/status", "", op.CRD.Name})
		case plan.WriteSpec:
			verb := "update"
			if !addonExists {
				verb = "create"
			}
			n.Add(kube.Addon, "", step.Object.Name, verb)
		case plan.SaveBackup:
			n.Add(kube.Secret, kube.HomeNamespace, "", "create", "list")
		case plan.DeleteBackup:
			n.Add(kube.Secret, kube.HomeNamespace, "", "delete")
		case plan.Deploy:
			n.Add(kube.Secret, step.Object.Namespace, "", "create", "update", "delete")
			n.Add(kube.Pod, step.Object.Namespace, "", "create")
			for _, o := range op.Objects {
				n.AddObject(o, "create", "update")
			}
		case plan.Begin, plan.Finish:
			n.Add(kube.Secret, step.Object.Namespace, "", "create", "update", "delete")
		case plan.StoreChart:
			n.Add(kube.Secret, kube.HomeNamespace, "", "create", "list")
		case plan.Apply:
			for _, write := range op.Writes {
				n.AddObject(write.Want, "create", "patch")
			}
		case plan.Uninstall:
			n.Add(kube.Secret, step.Object.Namespace, "", "delete")
			for _, o := range op.Objects {
				n.AddObject(o, "delete")
			}
		case plan.Forget, plan.MarkFailed, plan.RewriteRelease:
			n.Add(kube.Secret, step.Object.Namespace, "", "update", "delete")
		}
	}
}

// AddInstall notes all that a first install reads and writes, for a caller who cannot even observe.
func (n *Needs) AddInstall(set *desire.Set) {
	namespace := set.Namespace()
	n.AddPass(set.Def)
	n.AddProofs(set)
	n.Add(kube.Addon, "", set.Def.Name, "get", "create", "update", "patch")
	n.Add(kube.CRD, "", "", "get", "create", "update")
	n.Add(kube.Secret, namespace, "", "get", "list", "create", "update", "delete")
	n.Add(kube.Pod, namespace, "", "list", "create")
	for _, kind := range []kube.Kind{kube.Deployment, kube.WebhookKind(set.Def), kube.ClusterRoleBinding} {
		n.Add(kind, "", "", "list")
	}
	for _, need := range set.Def.Needs {
		n.Add(kube.APIService, "", need.APIService, "get")
	}
	for _, o := range slices.Concat(set.Released, set.Gated) {
		n.AddObject(o, "get", "create", "update", "patch")
	}
}

// AddUpkeep notes all that it takes to repair and to change a declared add-on.
func (n *Needs) AddUpkeep(c *kube.Cluster, want *desire.Desired) {
	set := want.Set
	n.AddPass(set.Def)
	n.AddProofs(set)
	n.Add(kube.AddonDefinition, "", "", "get", "list", "watch")
	n.Add(kube.Secret, set.Namespace(), "", "get", "list", "create", "update", "delete")
	for _, crd := range want.CRDs {
		n.Add(kube.CRD, "", crd.Name, "get", "create", "update")
	}
	objects := slices.Clone(set.Released)
	for _, hook := range set.Hooks {
		objects = append(objects, hook.Object)
	}
	verbs := []string{"get", "create", "patch", "delete"}
	for _, o := range objects {
		if _, known := kube.KnownKind(o.GroupVersionKind()); known {
			n.AddObject(o, verbs...)
			continue
		}
		kind, err := c.KindOf(kube.Identify(o))
		if err != nil {
			// In a dry run the chart's own CRDs are not served yet.
			resource, _ := meta.UnsafeGuessKindToResource(o.GroupVersionKind())
			kind = kube.Kind{GroupVersionKind: o.GroupVersionKind(), Resource: resource.Resource}
		}
		n.Add(kind, o.GetNamespace(), o.GetName(), verbs...)
	}
}
