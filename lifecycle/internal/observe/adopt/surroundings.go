package adopt

import (
	"context"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
)

var (
	budgetKind      = selectingKind{kube.PodDisruptionBudget.GroupVersionKind, "selector", kube.Deployment}
	certificateKind = schema.FromAPIVersionAndKind("cert-manager.io/v1", "Certificate")
)

// surveyor reads what surrounds the parts of an earlier install.
type surveyor struct {
	*Inventory
	reader client.Reader
	// defaults is our chart without values, in the install's namespace.
	defaults   *desire.Set
	chartRules []rbacv1.PolicyRule
	// attached are the Services, budgets, policies and monitors that were found to apply to the install alone.
	attached []*kube.Object
}

func (inv *Inventory) newSurveyor(ctx context.Context, c client.Reader, namespace string) (*surveyor, error) {
	newest := inv.Def.Versions[len(inv.Def.Versions)-1]
	// Nothing that is read of the render depends on the Kubernetes version.
	target := record.Target{Spec: record.Spec{Namespace: namespace}, Version: newest.Number, Kubernetes: "1.30.0"}
	defaults, err := desire.Render(inv.Def, target)
	if err != nil {
		return nil, err
	}
	chartRules, err := knownResources(ctx, c, defaults)
	return &surveyor{Inventory: inv, reader: c, defaults: defaults, chartRules: chartRules}, err
}

func (s *surveyor) survey(ctx context.Context, part Part) (addon.Surroundings, error) {
	around := addon.Surroundings{ChartRules: s.chartRules}
	for _, o := range s.defaults.Deployments() {
		d := kube.As[appsv1.Deployment](o)
		if ours, _ := s.Def.Recogniser.Workload(d); ours.Component == part.Component {
			around.Ours = d
		}
	}
	attached, err := s.attachedTo(ctx, part)
	if err != nil {
		return around, err
	}
	s.attached = append(s.attached, attached...)
	for _, o := range attached {
		switch o.GetKind() {
		case budgetKind.Kind:
			around.Budgets = append(around.Budgets, *kube.As[policyv1.PodDisruptionBudget](o))
		case "NetworkPolicy":
			around.Policies = append(around.Policies, *kube.As[networkingv1.NetworkPolicy](o))
		case "ServiceMonitor", "PodMonitor":
			endpoints := slices.Concat(kube.Maps(o.Object, "spec", "endpoints"), kube.Maps(o.Object, "spec", "podMetricsEndpoints"))
			around.Monitors = append(around.Monitors, addon.Monitor{ObjectRef: kube.Ref(o), Labels: o.GetLabels(), Endpoints: endpoints})
		}
	}
	around.Rules, err = s.rulesOfPart(ctx, part, around.Ours)
	if err != nil {
		return around, err
	}
	around.LocalRules, err = s.grantedBy(ctx, kube.RoleBinding, part)
	if err != nil {
		return around, err
	}
	around.Issuers, err = s.issuers(ctx, part.Deployment.Namespace)
	return around, err
}

// listOptional lists a kind that the cluster may lack, or that the caller may not read.
func listOptional(ctx context.Context, c client.Reader, kind schema.GroupVersionKind, namespace string) ([]*kube.Object, error) {
	all, err := kube.List(ctx, c, kind, client.InNamespace(namespace))
	if err != nil && !meta.IsNoMatchError(err) && !apierrors.IsNotFound(err) && !apierrors.IsForbidden(err) {
		return nil, fmt.Errorf("list the kind %s: %w", kind.Kind, err)
	}
	return all, nil
}

// list returns the objects of the kind that can select something in a namespace. A monitor may be in any other.
func (k selectingKind) list(ctx context.Context, c client.Reader, namespace string) ([]*kube.Object, error) {
	if k.Group == desire.MonitoringAPI.Group {
		if all, err := listOptional(ctx, c, k.GroupVersionKind, ""); len(all) > 0 || err != nil {
			return all, err
		}
	}
	return listOptional(ctx, c, k.GroupVersionKind, namespace)
}

// attachedTo lists what applies to a part's pods and to no other product's, and whose job ours must take on.
func (s *surveyor) attachedTo(ctx context.Context, part Part) ([]*kube.Object, error) {
	found := []*kube.Object{part.Object()}
	for _, kind := range append(slices.Clone(selectingKinds), budgetKind) {
		all, err := kind.list(ctx, s.reader, part.Deployment.Namespace)
		if err != nil {
			return nil, err
		}
		for _, o := range all {
			if kind.selectsAny(o, found) && !desire.Ours(s.Def, o) && !s.isShared(kind, o, part) && !s.keepsWorking(kind, o) {
				found = append(found, o)
			}
		}
	}
	return found[1:], nil
}

func (s *surveyor) isShared(kind selectingKind, o *kube.Object, part Part) bool {
	selector := selectorOf(o, kind.field)
	return selector.Empty() || kind.target == kube.Deployment && slices.ContainsFunc(s.OtherWorkloads, func(w OtherWorkload) bool {
		return w.Namespace == part.Deployment.Namespace && selector.Matches(labels.Set(w.PodLabels))
	})
}

// keepsWorking reports whether an object outlives the install, and applies to ours as it is. A budget never stays.
func (s *surveyor) keepsWorking(kind selectingKind, o *kube.Object) bool {
	goes := kind == budgetKind || s.inRelease(o) || s.called(kube.Ref(o), s.defaults)
	return !goes && kind.selectsAny(o, withPortsOf(o, s.defaults.Released))
}

// inRelease reports whether an object is of the same Helm release as one of the install's workloads.
func (inv *Inventory) inRelease(o *kube.Object) bool {
	owner, released := helm.Owner(o)
	return released && slices.ContainsFunc(inv.replaced(), func(part Part) bool {
		name, _ := helm.Owner(part.Deployment)
		return name == owner
	})
}

// rulesOfPart lists what is granted to a part's account by name and in the whole cluster, if our account may have it ungated.
func (s *surveyor) rulesOfPart(ctx context.Context, part Part, ours *appsv1.Deployment) ([]rbacv1.PolicyRule, error) {
	var withheld []rbacv1.PolicyRule
	for _, gated := range s.defaults.Gated {
		if subjects := subjectsOf(gated); ours != nil && len(subjects) > 0 && subjects[0].Name == ours.Spec.Template.Spec.ServiceAccountName {
			withheld = append(withheld, rulesOf(s.defaults.Find(roleOf(gated).ObjectRef))...)
		}
	}
	rules, err := s.grantedBy(ctx, kube.ClusterRoleBinding, part)
	return slices.DeleteFunc(rules, func(rule rbacv1.PolicyRule) bool { return firstGranted([]rbacv1.PolicyRule{rule}, withheld) != "" }), err
}

// grantedBy lists what others' bindings of one kind grant to a part's account by name.
func (s *surveyor) grantedBy(ctx context.Context, kind kube.Kind, part Part) ([]rbacv1.PolicyRule, error) {
	account := accountID(part.Deployment.Namespace, part.Deployment.Spec.Template.Spec.ServiceAccountName).ObjectRef
	bindings, err := kube.List(ctx, s.reader, kind.GroupVersionKind)
	if err != nil {
		return nil, err
	}
	var rules []rbacv1.PolicyRule
	for _, binding := range bindings {
		if desire.Ours(s.Def, binding) || !slices.ContainsFunc(subjectsOf(binding), func(s rbacv1.Subject) bool { return names(s, account) }) {
			continue
		}
		role, err := kube.Get(ctx, s.reader, roleOf(binding))
		if err != nil {
			return nil, err
		}
		rules = append(rules, rulesOf(role)...)
	}
	return rules, nil
}

// issuers leaves out an Issuer of the install's own release, which goes with it. That one signs for nobody else.
func (s *surveyor) issuers(ctx context.Context, namespace string) (map[string]addon.IssuerRef, error) {
	certificates, err := listOptional(ctx, s.reader, certificateKind, namespace)
	if len(certificates) == 0 {
		return nil, err
	}
	own, err := listOptional(ctx, s.reader, certificateKind.GroupVersion().WithKind("Issuer"), namespace)
	issuers := map[string]addon.IssuerRef{}
	for _, o := range certificates {
		secret, _, _ := unstructured.NestedString(o.Object, "spec", "secretName")
		ref, _, _ := unstructured.NestedStringMap(o.Object, "spec", "issuerRef")
		goes := func(issuer *kube.Object) bool {
			return issuer.GetName() == ref["name"] && (ref["kind"] == "" || ref["kind"] == issuer.GetKind()) && s.inRelease(issuer)
		}
		if !slices.ContainsFunc(own, goes) {
			issuers[secret] = addon.IssuerRef{Name: ref["name"], Kind: ref["kind"], Group: ref["group"]}
		}
	}
	return issuers, err
}
