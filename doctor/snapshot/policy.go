package snapshot

import (
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"
)

// Budget is a PodDisruptionBudget.
type Budget struct {
	Meta
	Selector       *metav1.LabelSelector `json:"selector,omitempty"`
	MinAvailable   *intstr.IntOrString   `json:"minAvailable,omitempty"`
	MaxUnavailable *intstr.IntOrString   `json:"maxUnavailable,omitempty"`
	// Allowed, Expected and Healthy are the counts in the status.
	Allowed  int32 `json:"allowed,omitempty"`
	Expected int32 `json:"expected,omitempty"`
	Healthy  int32 `json:"healthy,omitempty"`
	// LetsUnreadyGo is set by unhealthyPodEvictionPolicy: AlwaysAllow.
	LetsUnreadyGo bool `json:"letsUnreadyGo,omitempty"`
}

func budgetOf(b *policyv1.PodDisruptionBudget) *Budget {
	return &Budget{
		metaOf(KindBudget, &b.ObjectMeta), b.Spec.Selector, b.Spec.MinAvailable, b.Spec.MaxUnavailable,
		b.Status.DisruptionsAllowed, b.Status.ExpectedPods, b.Status.CurrentHealthy,
		ptr.Deref(b.Spec.UnhealthyPodEvictionPolicy, "") == policyv1.AlwaysAllow,
	}
}

// LimitRange is a LimitRange.
type LimitRange struct {
	Meta
	Limits []Limit `json:"limits,omitempty"`
}

// Limit is one item of a LimitRange, with the API server's defaults.
type Limit struct {
	Type           corev1.LimitType `json:"type"`
	Min            Amounts          `json:"min,omitzero"`
	Max            Amounts          `json:"max,omitzero"`
	Default        Amounts          `json:"default,omitzero"`
	DefaultRequest Amounts          `json:"defaultRequest,omitzero"`
	// MaxRatio is the largest ratio of limit to request.
	MaxRatio map[corev1.ResourceName]float64 `json:"maxRatio,omitempty"`
}

func limitRangeOf(limitRange *corev1.LimitRange) *LimitRange {
	trimmed := &LimitRange{Meta: metaOf(KindLimitRange, &limitRange.ObjectMeta)}
	for _, item := range limitRange.Spec.Limits {
		limit := Limit{Type: item.Type, Min: amountsOf(item.Min), Max: amountsOf(item.Max), MaxRatio: map[corev1.ResourceName]float64{}}
		if item.Type == corev1.LimitTypeContainer {
			limit.Default = amountsOf(item.Default).Or(limit.Max)
			limit.DefaultRequest = amountsOf(item.DefaultRequest).Or(limit.Default).Or(limit.Min)
		}
		for name, ratio := range item.MaxLimitRequestRatio {
			limit.MaxRatio[name] = float64(ratio.MilliValue()) / 1000
		}
		trimmed.Limits = append(trimmed.Limits, limit)
	}
	return trimmed
}

// Quota is a ResourceQuota.
type Quota struct {
	Meta
	Requests     Amounts                                    `json:"requests,omitzero"`
	Limits       Amounts                                    `json:"limits,omitzero"`
	UsedRequests Amounts                                    `json:"usedRequests,omitzero"`
	UsedLimits   Amounts                                    `json:"usedLimits,omitzero"`
	Scopes       []corev1.ScopedResourceSelectorRequirement `json:"scopes,omitempty"`
}

func quotaOf(quota *corev1.ResourceQuota) *Quota {
	hard, used := quota.Spec.Hard, quota.Status.Used
	trimmed := &Quota{
		Meta:         metaOf(KindQuota, &quota.ObjectMeta),
		Requests:     prefixedAmounts(hard, "requests.").Or(amountsOf(hard)),
		Limits:       prefixedAmounts(hard, "limits."),
		UsedRequests: prefixedAmounts(used, "requests.").Or(amountsOf(used)),
		UsedLimits:   prefixedAmounts(used, "limits."),
	}
	for _, scope := range quota.Spec.Scopes {
		trimmed.Scopes = append(trimmed.Scopes, corev1.ScopedResourceSelectorRequirement{
			ScopeName: scope, Operator: corev1.ScopeSelectorOpExists,
		})
	}
	if quota.Spec.ScopeSelector != nil {
		trimmed.Scopes = append(trimmed.Scopes, quota.Spec.ScopeSelector.MatchExpressions...)
	}
	return trimmed
}

// Node is a node.
type Node struct {
	Meta
	Allocatable Amounts `json:"allocatable,omitzero"`
	// Taints are those that keep pods away for good.
	Taints []corev1.Taint `json:"taints,omitempty"`
}

func nodeOf(node *corev1.Node) *Node {
	trimmed := &Node{
		Meta: metaOf(KindNode, &node.ObjectMeta), Allocatable: amountsOf(node.Status.Allocatable).Or(amountsOf(node.Status.Capacity)),
	}
	for _, taint := range node.Spec.Taints {
		if taint.Effect != corev1.TaintEffectPreferNoSchedule && !conditionTaint(taint.Key) {
			trimmed.Taints = append(trimmed.Taints, taint)
		}
	}
	return trimmed
}

// Role is a Role or a ClusterRole.
type Role struct {
	Meta
	Rules []rbacv1.PolicyRule `json:"rules,omitempty"`
	// Aggregates select the ClusterRoles whose rules this one takes on.
	Aggregates []metav1.LabelSelector `json:"aggregates,omitempty"`
}

// Binding is a RoleBinding or a ClusterRoleBinding.
type Binding struct {
	Meta
	Role     Key              `json:"role"`
	Subjects []rbacv1.Subject `json:"subjects,omitempty"`
}

func clusterRoleOf(role *rbacv1.ClusterRole) *Role {
	trimmed := &Role{Meta: metaOf(KindClusterRole, &role.ObjectMeta), Rules: role.Rules}
	if role.AggregationRule != nil {
		trimmed.Aggregates = role.AggregationRule.ClusterRoleSelectors
	}
	return trimmed
}

func bindingOf(meta Meta, role rbacv1.RoleRef, subjects []rbacv1.Subject) *Binding {
	if role.Kind == KindRole.Name() {
		return &Binding{meta, Key{KindRole, meta.Namespace, role.Name}, subjects}
	}
	return &Binding{meta, Key{Kind: KindClusterRole, Name: role.Name}, subjects}
}
