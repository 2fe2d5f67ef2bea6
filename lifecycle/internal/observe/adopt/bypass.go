package adopt

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/component-helpers/auth/rbac/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

// Bypass is someone else's binding that lets an account of ours do what a gated binding withholds.
type Bypass struct {
	Binding *kube.Object
	Account addon.ObjectRef
	// Right is the first withheld right that it grants, and Proof what that right waits for.
	Right, Proof string
}

// group names the group through which the binding reaches the account, if any.
func (b Bypass) group() string {
	for _, subject := range subjectsOf(b.Binding) {
		if includes(subject, b.Account) {
			return subject.Name
		}
	}
	return ""
}

func (inv *Inventory) findBypasses(ctx context.Context, c client.Reader, set *desire.Set) error {
	inv.Bypasses = nil
	for _, gated := range set.Gated {
		gate := kube.As[rbacv1.ClusterRoleBinding](gated)
		role := set.Find(roleOf(gated).ObjectRef)
		if !kube.Is(gated, kube.ClusterRoleBinding) || role == nil {
			continue
		}
		account := accountID(gate.Subjects[0].Namespace, gate.Subjects[0].Name).ObjectRef
		bindings, err := bindingsOf(ctx, c, account)
		if err != nil {
			return fmt.Errorf("look for other bindings of %s: %w", inv.Def.Title, err)
		}
		for _, binding := range bindings {
			if set.Find(kube.Ref(binding)) != nil {
				continue
			}
			granted, err := kube.Get(ctx, c, roleOf(binding))
			if err != nil && !apierrors.IsForbidden(err) {
				return err
			}
			if right := firstGranted(rulesOf(granted), rulesOf(role)); right != "" {
				inv.Bypasses = append(inv.Bypasses, Bypass{Binding: binding, Account: account, Right: right, Proof: desire.WaitsFor(gated)})
			}
		}
	}
	return nil
}

// bindingsOf lists the bindings that apply to an account. A caller who may list no RoleBindings still gets the others.
func bindingsOf(ctx context.Context, c client.Reader, account addon.ObjectRef) ([]*kube.Object, error) {
	clusterWide, err := kube.List(ctx, c, kube.ClusterRoleBinding.GroupVersionKind)
	if err != nil {
		return nil, err
	}
	namespaced, err := kube.List(ctx, c, kube.RoleBinding.GroupVersionKind)
	if err != nil && !apierrors.IsForbidden(err) {
		return nil, err
	}
	return slices.DeleteFunc(slices.Concat(clusterWide, namespaced), func(binding *kube.Object) bool {
		return !slices.ContainsFunc(subjectsOf(binding), func(s rbacv1.Subject) bool { return names(s, account) || includes(s, account) })
	}), nil
}

// firstGranted names the first of the withheld rights that the rules grant on any object, or is empty.
func firstGranted(rules, withheld []rbacv1.PolicyRule) string {
	for i := range rules {
		rules[i].ResourceNames = nil
	}
	for _, rule := range withheld {
		for _, right := range validation.BreakdownRule(rule) {
			if covered, _ := validation.Covers(rules, []rbacv1.PolicyRule{right}); covered {
				return right.Verbs[0] + " " + resourceOf(right)
			}
		}
	}
	return ""
}

// bypass takes our account out of the binding. A group holds others too, so it stays, and is named.
func (c *classifier) bypass(b Bypass) {
	if group := b.group(); group != "" {
		c.Notes = append(c.Notes, addon.Finding{
			Code: addon.GateBypassed, Severity: addon.Warning, Object: kube.Ref(b.Binding),
			Message: fmt.Sprintf("it lets the group %s %s, so %s may act before the %s is proven, and during a pause",
				group, b.Right, b.Account.Name, b.Proof),
			Remedy: "bind its role to the accounts that need it, instead of the group",
		})
		return
	}
	removal := Removal{Live: b.Binding, Reason: fmt.Sprintf("it would let %s %s before the %s is proven", b.Account.Name, b.Right, b.Proof)}
	subjects := subjectsOf(b.Binding)
	var others []any
	for i, written := range kube.Maps(b.Binding.Object, "subjects") {
		if !names(subjects[i], b.Account) {
			others = append(others, written)
		}
	}
	if len(others) > 0 {
		removal.Rest = b.Binding.DeepCopy()
		removal.Rest.Object["subjects"] = others
	}
	c.Removals = append(c.Removals, removal)
}

// subjectsOf gives an account without a namespace that of its RoleBinding.
func subjectsOf(binding *kube.Object) []rbacv1.Subject {
	subjects := kube.As[rbacv1.RoleBinding](binding).Subjects
	for i := range subjects {
		subjects[i].Namespace = cmp.Or(subjects[i].Namespace, binding.GetNamespace())
	}
	return subjects
}

// names reports whether a subject is the account, as a ServiceAccount or by its user name.
func names(s rbacv1.Subject, account addon.ObjectRef) bool {
	return s.Kind == rbacv1.ServiceAccountKind && s.Namespace == account.Namespace && s.Name == account.Name ||
		s.Kind == rbacv1.UserKind && s.Name == "system:serviceaccount:"+account.Namespace+":"+account.Name
}

// includes reports whether a subject is a group that the account is in.
func includes(s rbacv1.Subject, account addon.ObjectRef) bool {
	groups := []string{"system:authenticated", "system:serviceaccounts", "system:serviceaccounts:" + account.Namespace}
	return s.Kind == rbacv1.GroupKind && slices.Contains(groups, s.Name)
}

func roleOf(binding *kube.Object) kube.ID {
	role, _, _ := unstructured.NestedStringMap(binding.Object, "roleRef")
	if role["kind"] == kube.Role.Kind {
		return kube.Named(kube.Role, binding.GetNamespace(), role["name"])
	}
	return kube.Named(kube.ClusterRole, "", role["name"])
}

func rulesOf(role *kube.Object) []rbacv1.PolicyRule {
	if role == nil {
		return nil
	}
	return kube.As[rbacv1.Role](role).Rules
}

// resourceOf names what a rule of one verb and one resource is about.
func resourceOf(right rbacv1.PolicyRule) string {
	switch {
	case len(right.Resources) == 0:
		return right.NonResourceURLs[0]
	case right.APIGroups[0] == "":
		return right.Resources[0]
	}
	return right.Resources[0] + "." + right.APIGroups[0]
}
