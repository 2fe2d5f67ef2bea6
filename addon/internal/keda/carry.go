package keda

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/component-helpers/auth/rbac/validation"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/internal/carry"
	"addonctl.dev/addonctl/charts"
	"addonctl.dev/addonctl/internal/ordered"
)

// place is where a component is in our chart.
type place struct {
	component, key, deployment, image string
	// portFlag sets the port that the API server calls. usualPort is upstream's, and ours on the node's network.
	portFlag  string
	usualPort int
}

var places = []place{
	{component: operator, key: "operator", deployment: "keda-operator", image: "kedacore/keda"},
	{metricsAdapter, "metricsAdapter", "keda-operator-metrics-apiserver", "kedacore/keda-metrics-apiserver", "secure-port", 6443},
	{webhooks, "webhooks", "keda-admission-webhooks", "kedacore/keda-admission-webhooks", "port", 9443},
}

// chartDecides are the flags of the certificate, of the leader election and of the pods' addresses.
var chartDecides = []string{
	"leader-elect", "leader-election-id", "cert-dir", "cert-secret-name", "enable-cert-rotation", "enable-webhook-patching",
	"enable-apiservice-patching", "validating-webhook-name", "operator-service-name", "metrics-server-service-name",
	"webhooks-service-name", "k8s-cluster-domain", "client-ca-file", "tls-cert-file", "tls-private-key-file", "port",
	"metrics-service-address", "metrics-service-bind-address", "metrics-service-grpc-authority", "metrics-bind-address",
	"health-probe-bind-address",
}

// untuned are the flags and variables that upstream's installers spell out, with the values that change nothing.
var untuned = map[string]string{
	"disable-compression": "true", "zap-log-level": "info", "v": "0", "logtostderr": "true", "stderrthreshold": "ERROR",
	"k8s-cluster-name":    "kubernetes-default",
	"http-max-idle-conns": "0", "http-max-idle-conns-per-host": "1000", "http-idle-conn-timeout": "90s",

	"KEDA_HTTP_DEFAULT_TIMEOUT": "3000", "KEDA_HTTP_MIN_TLS_VERSION": "TLS12", "KEDA_SERVICE_MIN_TLS_VERSION": "TLS13",
	"OPERATOR_NAME": "keda-operator",
}

// needless is what upstream grants for its own rotation of the certificate, or for nothing.
var needless = []rbacv1.PolicyRule{
	carry.AnyVerb("admissionregistration.k8s.io", "validatingwebhookconfigurations"),
	carry.AnyVerb("apiregistration.k8s.io", "apiservices"),
	carry.AnyVerb("", "configmaps/status", "external", "endpoints"),
}

// Carry turns the tuning of an earlier KEDA into values.
func (recogniser) Carry(earlier addon.Earlier) addon.Carried {
	tuning := carry.New(charts.KEDA())
	var workloads []carry.Workload
	for _, at := range places {
		d := earlier.Workloads[at.component].DeepCopy()
		if d == nil {
			continue
		}
		_, container := componentOf(&d.Spec.Template.Spec)
		w := carry.Workload{
			Name: "the " + strings.ReplaceAll(at.component, "-", " "), Deployment: d, Container: container, Values: []string{at.key},
			Selector: map[string]string{"app": at.deployment}, Image: at.image, Surroundings: earlier.Surroundings[at.component],
		}
		if at.component == operator {
			carryNamespaces(tuning, append([]*appsv1.Deployment{d}, earlier.Further...))
			carryRights(tuning, w)
		}
		container.Env = slices.DeleteFunc(container.Env, isUntuned)
		// The program's default comes first, so that the certificate's volume is known without the flag too.
		container.Args = slices.Insert(container.Args, 0, "--cert-dir=/certs")
		tuning.Pods(w)
		carryFlags(tuning, w, at)
		workloads = append(workloads, w)
	}
	tuning.Images(workloads...)
	tuning.Surroundings(workloads, needless...)
	tuning.Webhooks(earlier.Webhooks, "webhooks", "object")
	if earlier.Workloads[operator] != nil && earlier.Workloads[webhooks] == nil {
		tuning.Set(false, "webhooks", "enabled")
	}
	return tuning.Carried()
}

const (
	watchVariable    = "WATCH_NAMESPACE"
	restrictVariable = "KEDA_RESTRICT_SECRET_ACCESS"
)

func isUntuned(v corev1.EnvVar) bool {
	plain := v.ValueFrom == nil && (v.Value == "" || v.Value == untuned[v.Name])
	return plain || v.Name == "POD_NAME" || v.Name == restrictVariable
}

// carryNamespaces carries every namespace that any of the operators serves, since ours replaces them all.
func carryNamespaces(tuning *carry.Tuning, deployments []*appsv1.Deployment) {
	var namespaces []string
	for _, d := range deployments {
		component, container := componentOf(&d.Spec.Template.Spec)
		if component != operator {
			continue
		}
		watched := variable(container, watchVariable)
		listed := strings.FieldsFunc(watched.Value, func(r rune) bool { return strings.ContainsRune(`, "`, r) })
		switch {
		case watched.ValueFrom != nil && watched.ValueFrom.FieldRef != nil:
			namespaces = append(namespaces, d.Namespace)
		case watched.ValueFrom != nil:
			tuning.Lose("the operator's namespaces, since they come from another object; list them in watchNamespaces")
			return
		case len(listed) == 0:
			return
		}
		namespaces = append(namespaces, listed...)
	}
	tuning.Set(ordered.Distinct(namespaces), "watchNamespaces")
}

// variable returns the last of that name, which is the one that the program gets.
func variable(container *corev1.Container, name string) corev1.EnvVar {
	for _, found := range slices.Backward(container.Env) {
		if found.Name == name {
			return found
		}
	}
	return corev1.EnvVar{}
}

// carryRights carries the Secrets and the kinds that the operator is limited to, so that a take-over widens neither.
func carryRights(tuning *carry.Tuning, w carry.Workload) {
	restricted := strings.EqualFold(variable(w.Container, restrictVariable).Value, "true")
	kinds, narrowed := scaledKinds(slices.Concat(w.Rules, w.LocalRules))
	if narrowed || restricted {
		tuning.Set(kinds, "rbac", "scaledKinds")
	}
	if restricted {
		tuning.Set(true, "rbac", "restrictSecrets")
	}
}

// scaledKind is an item of the value rbac.scaledKinds.
type scaledKind struct {
	APIGroup string `json:"apiGroup"`
	Resource string `json:"resource"`
}

// scaledKinds lists the kinds whose scale the rules name, beside those that our chart always has.
func scaledKinds(rules []rbacv1.PolicyRule) (kinds []scaledKind, narrowed bool) {
	everything := scaledKind{rbacv1.APIGroupAll, rbacv1.ResourceAll}
	for _, rule := range rules {
		for _, one := range validation.BreakdownRule(rule) {
			if resource, scales := strings.CutSuffix(cmp.Or(one.Resources...), "/scale"); scales {
				kinds = append(kinds, scaledKind{one.APIGroups[0], resource})
			}
		}
	}
	if len(kinds) == 0 || slices.Contains(kinds, everything) {
		return []scaledKind{everything}, false
	}
	return slices.DeleteFunc(ordered.Distinct(kinds), func(kind scaledKind) bool {
		return kind == scaledKind{"apps", "deployments"} || kind == scaledKind{"apps", "statefulsets"}
	}), true
}

// carryFlags also carries the port that the API server calls, since a firewall may have been opened for it.
func carryFlags(tuning *carry.Tuning, w carry.Workload, at place) {
	const chartPort = 10250
	flags, hostNetwork := w.Flags(), w.Deployment.Spec.Template.Spec.HostNetwork
	if at.portFlag != "" {
		port, given := tuning.TakeNumber(w, flags, at.portFlag)
		if !given {
			port = at.usualPort
		}
		if hostNetwork {
			tuning.Set(true, at.key, "hostNetwork")
		}
		if port != chartPort && (!hostNetwork || port != at.usualPort) {
			tuning.Set(port, at.key, "port")
		}
	} else if hostNetwork {
		tuning.Lose("the operator's hostNetwork; spec.patches can set it")
	}
	flags.Drop(chartDecides...)
	// Upstream's chart turns the metrics off unless something scrapes them. Ours always serves them.
	flags.Drop("enable-prometheus-metrics")
	maps.DeleteFunc(flags, func(name, value string) bool { return value == "" || untuned[name] == value })
	tuning.ExtraArgs(w, flags, versions())
}
