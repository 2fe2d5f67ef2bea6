package adopt

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/component-helpers/auth/rbac/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

// installersDomains begin the labels and annotations that say who installed an object, and nothing that a user chose.
var installersDomains = []string{
	"meta.helm.sh", "helm.sh", "kubectl.kubernetes.io", "argocd.argoproj.io", "openshift.io", "deployment.kubernetes.io",
	"app.kubernetes.io", "helm.toolkit.fluxcd.io", "kustomize.toolkit.fluxcd.io", "app", "k8s-app", "chart", "heritage", "release",
}

func isInstallers(key string) bool {
	domain, _, _ := strings.Cut(key, "/")
	return slices.Contains(installersDomains, domain)
}

// lostMarks describes the labels and annotations that users gave the old workloads, and what leads to them.
func lostMarks(old []*kube.Object, set *desire.Set) []string {
	holders := map[string][]string{}
	for _, o := range old {
		if !kube.Is(o, kube.Deployment) && !kube.Is(o, kube.Service) && !kube.Routes(o) {
			continue
		}
		ours := cmp.Or(set.Find(kube.Ref(o)), &kube.Object{})
		note := func(what string, had, has map[string]string) {
			for key, value := range had {
				if kept, found := has[key]; !isInstallers(key) && (!found || kept != value) {
					holders[what+" "+key] = append(holders[what+" "+key], kube.Ref(o).String())
				}
			}
		}
		note("label", o.GetLabels(), ours.GetLabels())
		note("annotation", o.GetAnnotations(), ours.GetAnnotations())
	}
	var lost []string
	for _, mark := range slices.Sorted(maps.Keys(holders)) {
		lost = append(lost, fmt.Sprintf("the %s of %s", mark, strings.Join(holders[mark], ", ")))
	}
	return lost
}

// lostRights describes, role by role, what the old pods could do with resources that our roles say nothing of.
func (inv *Inventory) lostRights(ctx context.Context, c client.Reader, install *OldInstall, set *desire.Set) ([]string, error) {
	var roles []kube.ID
	for _, part := range inv.replaced() {
		account := accountID(part.Deployment.Namespace, part.Deployment.Spec.Template.Spec.ServiceAccountName).ObjectRef
		bindings, err := bindingsOf(ctx, c, account)
		if err != nil {
			return nil, err
		}
		for _, binding := range bindings {
			named := slices.ContainsFunc(subjectsOf(binding), func(s rbacv1.Subject) bool { return names(s, account) })
			stillApplies := set.Find(account) != nil && !install.has(binding)
			if named && !stillApplies && !slices.Contains(roles, roleOf(binding)) {
				roles = append(roles, roleOf(binding))
			}
		}
	}
	known, err := knownResources(ctx, c, set)
	if err != nil {
		return nil, err
	}
	var lost []string
	for _, id := range roles {
		role, err := kube.Get(ctx, c, id)
		if err != nil {
			return nil, err
		}
		if _, beyond := validation.Covers(known, rulesOf(role)); len(beyond) > 0 {
			lost = append(lost, fmt.Sprintf("what the %s allows beyond our roles: %s", id.ObjectRef, describeRights(beyond)))
		}
	}
	return lost, nil
}

// knownResources allows all on each resource that our roles name: there the chart knows which verbs the programs need.
func knownResources(ctx context.Context, c client.Reader, set *desire.Set) ([]rbacv1.PolicyRule, error) {
	var rules []rbacv1.PolicyRule
	for _, binding := range slices.Concat(set.Released, set.Gated) {
		if !kube.Is(binding, kube.RoleBinding) && !kube.Is(binding, kube.ClusterRoleBinding) {
			continue
		}
		role := set.Find(roleOf(binding).ObjectRef)
		if role == nil {
			builtIn, err := kube.Get(ctx, c, roleOf(binding))
			if err != nil {
				return nil, err
			}
			role = builtIn
		}
		for _, rule := range rulesOf(role) {
			rule.Verbs, rule.ResourceNames = []string{rbacv1.VerbAll}, nil
			rules = append(rules, rule)
		}
	}
	return rules, nil
}

func describeRights(rights []rbacv1.PolicyRule) string {
	verbs := map[string][]string{}
	for _, right := range rights {
		if resource := resourceOf(right); !slices.Contains(verbs[resource], right.Verbs[0]) {
			verbs[resource] = append(verbs[resource], right.Verbs[0])
		}
	}
	var described []string
	for _, resource := range slices.Sorted(maps.Keys(verbs)) {
		described = append(described, strings.Join(verbs[resource], ", ")+" on "+resource)
	}
	return strings.Join(described, "; ")
}

func (i *OldInstall) note(code addon.Code, severity addon.Severity, ref addon.ObjectRef, message, remedy string) {
	i.Notes = append(i.Notes, addon.Finding{Code: code, Severity: severity, Object: ref, Message: message, Remedy: remedy})
}
