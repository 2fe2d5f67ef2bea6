// Package access works out from RBAC objects what a service account may do.
package access

import (
	"cmp"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/component-helpers/auth/rbac/validation"

	"addonctl.dev/addonctl/doctor/snapshot"
)

// Account is a service account.
type Account struct{ Namespace, Name string }

// User is the name under which the API server knows the account.
func (a Account) User() string { return "system:serviceaccount:" + a.Namespace + ":" + a.Name }

// Request is something that an account asks of the API server. Resource may end in a subresource.
type Request struct {
	Verb, Group, Resource, Namespace, Name string
}

// Rights are the rules that are bound to one account.
type Rights struct {
	s *snapshot.Snapshot
	// rules are by namespace, and the cluster-wide ones under "".
	rules map[string][]rbacv1.PolicyRule
	// named is set when a binding names the account itself.
	named bool
	// lacking is a bound role that files do not hold.
	lacking string
	// permitted remembers the answers, since the checks of each VPA in a namespace ask the same.
	permitted map[Request]bool
}

// Of gathers the rights of an account.
func Of(s *snapshot.Snapshot, account Account) *Rights {
	r := &Rights{s: s, rules: map[string][]rbacv1.PolicyRule{}, permitted: map[Request]bool{}}
	groups := []string{"system:authenticated", "system:serviceaccounts", "system:serviceaccounts:" + account.Namespace}
	for _, binding := range s.Bindings.Sorted() {
		named := slices.ContainsFunc(binding.Subjects, func(subject rbacv1.Subject) bool {
			return subject.Kind == rbacv1.UserKind && subject.Name == account.User() ||
				subject.Kind == rbacv1.ServiceAccountKind && (Account{cmp.Or(subject.Namespace, binding.Namespace), subject.Name}) == account
		})
		if !named && !slices.ContainsFunc(binding.Subjects, func(subject rbacv1.Subject) bool {
			return subject.Kind == rbacv1.GroupKind && slices.Contains(groups, subject.Name)
		}) {
			continue
		}
		r.named = r.named || named
		if role := s.Roles[binding.Role]; role != nil {
			r.rules[binding.Namespace] = append(r.rules[binding.Namespace], rulesOf(s, role, map[snapshot.Key]bool{})...)
		} else if named && !s.Live {
			r.lacking = "no " + binding.Role.String() + " in the input"
		}
	}
	return r
}

// rulesOf adds the aggregated rules, which a manifest does not hold yet.
func rulesOf(s *snapshot.Snapshot, role *snapshot.Role, seen map[snapshot.Key]bool) []rbacv1.PolicyRule {
	seen[role.Key] = true
	rules := slices.Clone(role.Rules)
	for i := range role.Aggregates {
		selector, err := metav1.LabelSelectorAsSelector(&role.Aggregates[i])
		if err != nil {
			continue
		}
		for key, part := range s.Roles {
			if key.Kind == snapshot.KindClusterRole && !seen[key] && selector.Matches(labels.Set(part.Labels)) {
				rules = append(rules, rulesOf(s, part, seen)...)
			}
		}
	}
	return rules
}

// Allow reports whether a request is allowed. If the snapshot cannot tell, unknown says why.
func (r *Rights) Allow(request Request) (allowed bool, unknown string) {
	if _, asked := r.permitted[request]; !asked {
		r.permitted[request] = Permits(r.rules[""], request) || Permits(r.rules[request.Namespace], request)
	}
	if r.permitted[request] {
		return true, ""
	}
	kinds := []snapshot.Kind{snapshot.KindClusterRole, snapshot.KindClusterRoleBinding}
	if r.s.Live {
		kinds = append(kinds, snapshot.KindRole, snapshot.KindRoleBinding)
	}
	for _, kind := range kinds {
		if !r.s.Knows(kind, request.Namespace) {
			return false, r.s.Why(kind)
		}
	}
	if !r.named && !r.s.Live {
		return false, "no binding in the input names the component's service account"
	}
	return false, r.lacking
}

// Permits reports whether any of the rules allows a request.
func Permits(rules []rbacv1.PolicyRule, request Request) bool {
	asked := rbacv1.PolicyRule{Verbs: []string{request.Verb}, APIGroups: []string{request.Group}, Resources: []string{request.Resource}}
	if request.Name != "" {
		asked.ResourceNames = []string{request.Name}
	}
	covered, _ := validation.Covers(rules, []rbacv1.PolicyRule{asked})
	return covered
}
