package carry

import (
	"maps"
	"reflect"
	"slices"

	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/component-helpers/auth/rbac/validation"
	"k8s.io/utils/ptr"

	"addonctl.dev/addonctl/addon"
)

// Surroundings carries the workloads' common labels and annotations, and their accounts, rights, budgets, network policies,
// monitors and issuer. Needless are the rights that upstream's installers grant, and that the programs never use.
func (t *Tuning) Surroundings(workloads []Workload, needless ...rbacv1.PolicyRule) {
	t.needless = needless
	labels := t.common(workloads, "commonLabels", func(w Workload) map[string]string {
		return without(w.Deployment.Labels, w.isInstallerLabel)
	})
	annotations := t.common(workloads, "commonAnnotations", func(w Workload) map[string]string {
		return without(w.Deployment.Annotations, isInstallerAnnotation)
	})
	for _, w := range workloads {
		t.account(w, annotations)
		t.rules(w)
		t.budget(w)
		t.networkPolicy(w, workloads)
		t.issuer(w)
	}
	t.monitoring(workloads, labels)
}

// AnyVerb is a rule for every verb on resources of one API group.
func AnyVerb(group string, resources ...string) rbacv1.PolicyRule {
	return rbacv1.PolicyRule{APIGroups: []string{group}, Resources: resources, Verbs: []string{rbacv1.VerbAll}}
}

func without(marks map[string]string, unwanted func(key string) bool) map[string]string {
	kept := maps.Clone(marks)
	maps.DeleteFunc(kept, func(key, _ string) bool { return unwanted(key) })
	return kept
}

// common carries the labels or the annotations that all workloads have, and returns them.
func (t *Tuning) common(workloads []Workload, key string, marksOf func(Workload) map[string]string) map[string]string {
	if len(workloads) == 0 {
		return nil
	}
	shared := marksOf(workloads[0])
	for _, w := range workloads[1:] {
		marks := marksOf(w)
		maps.DeleteFunc(shared, func(key, text string) bool { return !has(marks, key, text) })
	}
	t.setEach(shared, key)
	return shared
}

func has(marks map[string]string, key, text string) bool {
	found, ok := marks[key]
	return ok && found == text
}

func (t *Tuning) setEach(marks map[string]string, path ...string) {
	for _, key := range slices.Sorted(maps.Keys(marks)) {
		t.setText(marks[key], append(slices.Clone(path), key)...)
	}
}

// cloudIdentities are the annotations that tie an account to a cloud's role, which trusts the account by its name.
var cloudIdentities = []string{"eks.amazonaws.com/role-arn", "iam.gke.io/gcp-service-account", "azure.workload.identity/client-id"}

func (t *Tuning) account(w Workload, common map[string]string) {
	if w.Account == nil {
		return
	}
	given := w.Account.Annotations
	t.setEach(without(given, func(key string) bool { return isInstallerAnnotation(key) || has(common, key, given[key]) }),
		w.path("serviceAccount", "annotations")...)
	ours, _ := w.ourPod()
	for _, key := range cloudIdentities {
		if given[key] != "" && w.Account.Name != ours.ServiceAccountName {
			t.Lose("the name of the ServiceAccount %s; let the cloud's role in its annotation %s trust %s too",
				w.Account.Name, key, ours.ServiceAccountName)
		}
	}
}

// rules carries each rule that says anything of a resource which neither our roles nor upstream's name.
func (t *Tuning) rules(w Workload) {
	usual := slices.Concat(w.ChartRules, t.needless)
	var extra []rbacv1.PolicyRule
	for _, rule := range w.Rules {
		covered, _ := validation.Covers(usual, []rbacv1.PolicyRule{rule})
		// That is an administrator's role, and no need of the program.
		everything := slices.Contains(rule.Verbs, rbacv1.VerbAll) &&
			(slices.Contains(rule.Resources, rbacv1.ResourceAll) && slices.Contains(rule.APIGroups, rbacv1.APIGroupAll) ||
				slices.Contains(rule.NonResourceURLs, rbacv1.NonResourceAll))
		repeated := slices.ContainsFunc(extra, func(other rbacv1.PolicyRule) bool { return reflect.DeepEqual(rule, other) })
		if !covered && !everything && !repeated {
			extra = append(extra, rule)
		}
	}
	if len(extra) > 0 {
		t.Set(extra, w.path("rbac", "extraRules")...)
	}
}

func (t *Tuning) budget(w Workload) {
	if len(w.Budgets) == 0 {
		return
	}
	for _, other := range w.Budgets[1:] {
		t.Lose("%s's second PodDisruptionBudget, %s, since Kubernetes evicts no pod that has two", w.Name, other.Name)
	}
	spec := w.Budgets[0].Spec
	isDefault := ptr.Deref(w.Deployment.Spec.Replicas, 1) > 1 && ptr.Equal(spec.MaxUnavailable, new(intstr.FromInt32(1)))
	switch {
	case spec.MinAvailable != nil:
		t.Set(spec.MinAvailable, w.path("podDisruptionBudget", "minAvailable")...)
	case spec.MaxUnavailable != nil && !isDefault:
		t.Set(spec.MaxUnavailable, w.path("podDisruptionBudget", "maxUnavailable")...)
	}
	if policy := ptr.Deref(spec.UnhealthyPodEvictionPolicy, policyv1.AlwaysAllow); policy != policyv1.AlwaysAllow {
		t.Set(policy, w.path("podDisruptionBudget", "unhealthyPodEvictionPolicy")...)
	}
}

func (t *Tuning) issuer(w Workload) {
	for _, mount := range w.Container.VolumeMounts {
		secret := w.volume(mount.Name).Secret
		if secret == nil || !w.holdsCertificate(mount) {
			continue
		}
		if issuer, found := w.Issuers[secret.SecretName]; found {
			t.Set(issuer, "certificates", "issuerRef")
		}
	}
}

var (
	// scrapeSettings are the fields of a monitor's endpoint that are values too.
	scrapeSettings = []string{"interval", "scrapeTimeout", "honorLabels", "relabelings", "metricRelabelings"}
	// scrapeTarget are those that say how to reach the metrics, which our chart knows.
	scrapeTarget = []string{
		"port", "portNumber", "targetPort", "path", "scheme", "tlsConfig", "bearerTokenFile", "bearerTokenSecret", "authorization",
	}
)

// monitoring carries the first endpoint's settings, since our chart has one set for all components.
func (t *Tuning) monitoring(workloads []Workload, common map[string]string) {
	var monitors []addon.Monitor
	for _, w := range workloads {
		monitors = append(monitors, w.Monitors...)
	}
	var first map[string]any
	for _, monitor := range monitors {
		t.Set(true, "monitoring", "enabled")
		// Among them is release, by which kube-prometheus-stack selects.
		t.setEach(without(monitor.Labels, func(key string) bool {
			return hasAnyPrefix(key, installerPrefixes...) || has(common, key, monitor.Labels[key])
		}), "monitoring", "labels")
		for _, endpoint := range monitor.Endpoints {
			if first == nil {
				first = endpoint
			}
			t.endpoint(monitor, endpoint, first)
		}
	}
}

func (t *Tuning) endpoint(monitor addon.Monitor, endpoint, first map[string]any) {
	for _, field := range slices.Sorted(maps.Keys(endpoint)) {
		switch {
		case slices.Contains(scrapeTarget, field):
		case !slices.Contains(scrapeSettings, field):
			t.Lose("the %s of the %s; spec.patches can set it", field, monitor.ObjectRef)
		case !reflect.DeepEqual(endpoint[field], first[field]):
			t.Lose("the %s of the %s, since our monitors share one; spec.patches can set it", field, monitor.ObjectRef)
		default:
			t.Set(endpoint[field], "monitoring", field)
		}
	}
}
