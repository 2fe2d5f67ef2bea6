package hpa

import (
	"fmt"
	"slices"
	"strings"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/internal/access"
	"addonctl.dev/addonctl/doctor/internal/finding"
	"addonctl.dev/addonctl/doctor/internal/metrics"
	"addonctl.dev/addonctl/doctor/snapshot"
)

const controllerRole = "system:controller:horizontal-pod-autoscaler"

var (
	controller = access.Account{Namespace: metav1.NamespaceSystem, Name: "horizontal-pod-autoscaler"}
	roleKey    = snapshot.Key{Kind: snapshot.KindClusterRole, Name: controllerRole}
	bindingKey = snapshot.Key{Kind: snapshot.KindClusterRoleBinding, Name: controllerRole}
)

// needs lists the controller's requests for this HPA. It leaves out those that the HPA's status shows to work.
func (e *exam) needs() []access.Request {
	var needs []access.Request
	need := func(verb, group, resource, name string) {
		needs = append(needs, access.Request{Verb: verb, Group: group, Resource: resource, Namespace: e.hpa.Namespace, Name: name})
	}
	resource := e.target.API.Resource
	if e.target.Workload != nil {
		resource = strings.ToLower(e.target.Kind) + "s"
	}
	if resource != "" {
		need("get", e.target.Key.Kind.Group(), resource+"/scale", e.target.Name)
		need("update", e.target.Key.Kind.Group(), resource+"/scale", e.target.Name)
	}
	for _, m := range e.hpa.Metrics {
		switch {
		case e.shows([]snapshot.Metric{m}):
		case m.Type == autoscalingv2.ResourceMetricSourceType || m.Type == autoscalingv2.ContainerResourceMetricSourceType:
			need("list", metrics.Group, "pods", "")
		case m.Type == autoscalingv2.PodsMetricSourceType:
			need("get", metrics.CustomGroup, "pods/"+m.Name, "")
		case m.Type == autoscalingv2.ExternalMetricSourceType:
			need("list", metrics.ExternalGroup, m.Name, "")
		}
	}
	return needs
}

func (e *exam) mayRead() bool {
	forbidden, role := e.said("forbidden"), e.Snapshot.Roles[roleKey]
	var unknown string
	for _, request := range e.needs() {
		allowed, why := e.Rights(controller).Allow(request)
		// A dump that has the role and some bindings would have the role's own binding too.
		lacksBinding := e.Snapshot.Knows(bindingKey.Kind, "") && e.Snapshot.Bindings[bindingKey] == nil
		unbound := role != nil && lacksBinding && !e.Snapshot.Live && !e.shows(e.hpa.Metrics)
		switch {
		case allowed:
		case why != "" && !unbound && (role == nil || forbidden == "" || access.Permits(role.Rules, request)):
			unknown = why
		default:
			return e.denied(request, role)
		}
	}
	// A refusal of the usual account is out of date if RBAC allows everything by now.
	allChecked := unknown == "" && len(e.metrics(autoscalingv2.ObjectMetricSourceType)) == 0
	if forbidden != "" && (!allChecked || !strings.Contains(forbidden, controller.User())) {
		e.AddOnce(addon.HPAAccessDenied, roleKey, "The API server refuses the HPA controller. "+forbidden,
			"Grant that right to the user that the message names. "+restoreRole)
		e.BlockedBy = addon.HPAAccessDenied
		return false
	}
	if unknown != "" {
		e.Skip(unknown, addon.HPAAccessDenied)
	}
	return true
}

const restoreRole = "The API server restores its default roles when it starts, " +
	"unless their annotation rbac.authorization.kubernetes.io/autoupdate is \"false\"."

func (e *exam) denied(request access.Request, role *snapshot.Role) bool {
	what := fmt.Sprintf("The HPA controller may not %s %s in the API group %q", request.Verb, request.Resource, request.Group)
	bind := finding.Command("kubectl", "create", "clusterrolebinding", controllerRole, "--clusterrole="+controllerRole,
		"--serviceaccount="+controller.Namespace+":"+controller.Name)
	switch {
	case role == nil:
		e.AddOnce(addon.HPAAccessDenied, roleKey, what+": its ClusterRole does not exist.", "Restart the API server. "+restoreRole)
	case !access.Permits(role.Rules, request):
		e.AddOnce(addon.HPAAccessDenied, roleKey, what+": its ClusterRole has no such rule.",
			"Add what the default role has:\n"+finding.Kubectl("patch", roleKey, "--type=json", "-p", missingRules(role)))
	case e.Snapshot.Bindings[bindingKey] == nil:
		e.AddOnce(addon.HPAAccessDenied, bindingKey, what+": nothing binds its ClusterRole to it.", "Bind it:\n"+bind)
	default:
		e.AddOnce(addon.HPAAccessDenied, bindingKey, what+": this binding does not give it its ClusterRole.",
			"Bind it again:\n"+finding.Kubectl("delete", bindingKey)+"\n"+bind)
	}
	e.BlockedBy = addon.HPAAccessDenied
	return false
}

// missingRules is the patch that restores every default rule for scales and metrics, so that the next HPA works too.
func missingRules(role *snapshot.Role) string {
	var operations []string
	for _, rule := range []struct {
		group, resource string
		verbs           []string
	}{
		{"*", "*/scale", []string{"get", "update"}},
		{metrics.Group, "pods", []string{"list"}},
		{metrics.CustomGroup, "*", []string{"get", "list"}},
		{metrics.ExternalGroup, "*", []string{"get", "list"}},
	} {
		if slices.ContainsFunc(rule.verbs, func(verb string) bool {
			return !access.Permits(role.Rules, access.Request{Verb: verb, Group: rule.group, Resource: rule.resource})
		}) {
			operations = append(operations, fmt.Sprintf(`{"op":"add","path":"/rules/-","value":{"apiGroups":[%q],"resources":[%q],"verbs":["%s"]}}`,
				rule.group, rule.resource, strings.Join(rule.verbs, `","`)))
		}
	}
	if len(role.Rules) == 0 {
		operations = append([]string{`{"op":"add","path":"/rules","value":[]}`}, operations...)
	}
	return "[" + strings.Join(operations, ",") + "]"
}
