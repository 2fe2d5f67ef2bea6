package engine

import (
	"context"
	"encoding/json"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/act"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

// extraRulesLabel marks the ClusterRoles that a built-in chart makes of the value rbac.extraRules.
const extraRulesLabel = "addonctl.dev/extra-rules"

func extraRoles(set *desire.Set) []*kube.Object {
	if set == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(set.Released), func(o *kube.Object) bool { return o.GetLabels()[extraRulesLabel] == "" })
}

// lackOfExtraRules says which of a built-in add-on's extra rules the manager does not hold, and so cannot grant.
// It never takes them for itself: then whoever may edit an Addon could get any right.
func lackOfExtraRules(ctx context.Context, manager *act.Reviewer, want *desire.Desired, severity addon.Severity) ([]addon.Finding, error) {
	var needs act.Needs
	var rules []rbacv1.PolicyRule
	for _, role := range extraRoles(want.Set) {
		needs.AddObject(role, "update")
		rules = append(rules, kube.As[rbacv1.ClusterRole](role).Rules...)
	}
	if len(rules) == 0 {
		return nil, nil
	}
	denied, err := needs.MissingFor(ctx, manager)
	if len(denied) == 0 {
		return nil, err
	}
	text, err := json.Marshal(slices.CompactFunc(rules, func(a, b rbacv1.PolicyRule) bool { return a.String() == b.String() }))
	return []addon.Finding{want.Secrets().Finding(addon.Finding{
		Code: addon.ManagerLacksRights, Severity: severity, Object: desire.AddonRef(want.Def),
		Message: "the manager can neither grant nor repair rbac.extraRules, since Kubernetes lets it grant only what it holds; " +
			"it may not: " + denied.String(),
		Remedy: "add the same rules to the manager's own value rbac.extraRules, in its chart or with addonctl manager install",
		Detail: "rbac: {extraRules: " + string(text) + "}",
	})}, err
}
