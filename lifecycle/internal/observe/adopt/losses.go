package adopt

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/component-helpers/auth/rbac/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/recognise"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

// installersDomains begin the labels and annotations that say who installed an object, and nothing that a user chose.
var installersDomains = []string{
	"meta.helm.sh", "helm.sh", "kubectl.kubernetes.io", "argocd.argoproj.io", "openshift.io", "deployment.kubernetes.io",
	"app.kubernetes.io", "helm.toolkit.fluxcd.io", "kustomize.toolkit.fluxcd.io", "app", "k8s-app", "chart", "heritage", "release",
	"cert-manager.io",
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
		note := func(what string, marksOf func(*kube.Object) map[string]string) {
			for key, value := range marksOf(o) {
				kept := slices.ContainsFunc(set.Released, func(ours *kube.Object) bool {
					has, found := marksOf(ours)[key]
					return ours.GetKind() == o.GetKind() && found && has == value
				})
				if !isInstallers(key) && !kept {
					holders[what+" "+key] = append(holders[what+" "+key], kube.Ref(o).String())
				}
			}
		}
		note("label", (*kube.Object).GetLabels)
		note("annotation", (*kube.Object).GetAnnotations)
	}
	var lost []string
	for _, mark := range slices.Sorted(maps.Keys(holders)) {
		lost = append(lost, fmt.Sprintf("the %s of %s", mark, strings.Join(holders[mark], ", ")))
	}
	return lost
}

// lostRights describes, role by role, what the old pods could do with resources that our roles say nothing of.
func (inv *Inventory) lostRights(
	ctx context.Context, c client.Reader, install *OldInstall, set *desire.Set, needless []rbacv1.PolicyRule,
) ([]string, error) {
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
		if _, beyond := validation.Covers(slices.Concat(known, needless), rulesOf(role)); len(beyond) > 0 {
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
			// A wildcard names no resource, and would hide every other right.
			if !slices.Contains(rule.Resources, rbacv1.ResourceAll) {
				rule.Verbs, rule.ResourceNames = []string{rbacv1.VerbAll}, nil
			}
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

// selectingKind is a kind whose objects apply to a Deployment's pods, or to a Service, by labels.
type selectingKind struct {
	schema.GroupVersionKind
	// field holds the selector, under spec.
	field  string
	target kube.Kind
}

var serviceMonitorKind = selectingKind{desire.MonitoringAPI.WithKind("ServiceMonitor"), "selector", kube.Service}

var selectingKinds = []selectingKind{
	{kube.Service.GroupVersionKind, "selector", kube.Deployment},
	{schema.FromAPIVersionAndKind("networking.k8s.io/v1", "NetworkPolicy"), "podSelector", kube.Deployment},
	{desire.MonitoringAPI.WithKind("PodMonitor"), "selector", kube.Deployment},
	serviceMonitorKind,
}

// noteSelectors names what stays and applies to the old install, but will not apply to ours.
func (inv *Inventory) noteSelectors(ctx context.Context, c client.Reader, install *OldInstall, set *desire.Set) error {
	namespaces := sets.New[string]()
	for _, part := range inv.replaced() {
		namespaces.Insert(part.Deployment.Namespace)
	}
	remedy := fmt.Sprintf("make one like it for the label %s=%s in %s, or delete it", addon.AddonLabel, inv.Def.Name, set.Namespace())
	// Services come before their monitors, which lose them too.
	old := slices.Clone(install.Saved)
	for _, kind := range selectingKinds {
		for _, namespace := range sets.List(namespaces) {
			all, err := kind.list(ctx, c, namespace)
			if err != nil {
				return fmt.Errorf("look for what selects %s: %w", inv.Def.Title, err)
			}
			for _, o := range all {
				if install.has(o) || !kind.selectsAny(o, old) || kind.selectsAny(o, withPortsOf(o, set.Released)) {
					continue
				}
				old = append(old, o)
				install.noteIdle(o, remedy)
			}
		}
	}
	return nil
}

func (i *OldInstall) noteIdle(o *kube.Object, remedy string) {
	if i.superseded[kube.Ref(o)] {
		i.note(addon.LeftRunning, addon.Info, kube.Ref(o), "it stays, and ours has one of its own that does the same", "delete it")
		return
	}
	i.note(addon.SettingNotCarried, addon.Warning, kube.Ref(o), "it stays, but it selects the old install and will not apply to ours", remedy)
}

// lostSources names the Secrets and ConfigMaps that carried values refer to, and that stay behind in the old namespace.
func (inv *Inventory) lostSources(set *desire.Set) []string {
	ours := sets.New[string]()
	for _, o := range set.Deployments() {
		ours.Insert(sourcesOf(&kube.As[appsv1.Deployment](o).Spec.Template.Spec)...)
	}
	if set.Def.Certificate != nil {
		ours.Delete("Secret " + set.Def.Certificate.Secret)
	}
	lost := sets.New[string]()
	for _, part := range inv.replaced() {
		for _, source := range sourcesOf(&part.Deployment.Spec.Template.Spec) {
			if namespace := part.Deployment.Namespace; namespace != set.Namespace() && ours.Has(source) {
				lost.Insert(fmt.Sprintf("the %s in %s, which our pods use too; copy it to %s", source, namespace, set.Namespace()))
			}
		}
	}
	return sets.List(lost)
}

// sourcesOf lists the Secrets and ConfigMaps that a pod uses, each as "KIND NAME".
func sourcesOf(pod *corev1.PodSpec) []string {
	var sources []string
	for kind, names := range map[string][]string{"Secret": secretsOf(pod), "ConfigMap": configMapsOf(*pod)} {
		for _, name := range names {
			if name != "" {
				sources = append(sources, kind+" "+name)
			}
		}
	}
	return sources
}

func secretsOf(pod *corev1.PodSpec) []string {
	names := recognise.MountedSecrets(pod)
	for _, secret := range pod.ImagePullSecrets {
		names = append(names, secret.Name)
	}
	for _, container := range pod.Containers {
		for _, source := range container.EnvFrom {
			if source.SecretRef != nil {
				names = append(names, source.SecretRef.Name)
			}
		}
		for _, variable := range container.Env {
			if from := variable.ValueFrom; from != nil && from.SecretKeyRef != nil {
				names = append(names, from.SecretKeyRef.Name)
			}
		}
	}
	return names
}

// withPortsOf leaves out the Deployments that lack a port which a Service or a PodMonitor asks for by name.
func withPortsOf(o *kube.Object, candidates []*kube.Object) []*kube.Object {
	var asked []any
	for _, port := range kube.Maps(o.Object, "spec", "ports") {
		asked = append(asked, port["targetPort"])
	}
	for _, endpoint := range kube.Maps(o.Object, "spec", "podMetricsEndpoints") {
		asked = append(asked, endpoint["port"])
	}
	return slices.DeleteFunc(slices.Clone(candidates), func(candidate *kube.Object) bool {
		var offered []any
		for _, container := range kube.Maps(candidate.Object, "spec", "template", "spec", "containers") {
			for _, port := range kube.Maps(container, "ports") {
				offered = append(offered, port["name"])
			}
		}
		return slices.ContainsFunc(asked, func(port any) bool {
			_, byName := port.(string)
			return byName && !slices.Contains(offered, port)
		})
	})
}

func (k selectingKind) selectsAny(o *kube.Object, candidates []*kube.Object) bool {
	selector := selectorOf(o, k.field)
	return slices.ContainsFunc(candidates, func(candidate *kube.Object) bool {
		if !kube.Is(candidate, k.target) || !reaches(o, candidate.GetNamespace()) {
			return false
		}
		if k.target == kube.Deployment {
			return selector.Matches(labels.Set(kube.As[appsv1.Deployment](candidate).Spec.Template.Labels))
		}
		return selector.Matches(labels.Set(candidate.GetLabels()))
	})
}

// reaches reports whether an object selects in a namespace. Only a monitor can reach beyond its own.
func reaches(o *kube.Object, namespace string) bool {
	all, _, _ := unstructured.NestedBool(o.Object, "spec", "namespaceSelector", "any")
	names, _, _ := unstructured.NestedStringSlice(o.Object, "spec", "namespaceSelector", "matchNames")
	return all || slices.Contains(names, namespace) || len(names) == 0 && o.GetNamespace() == namespace
}

// selectorOf reads the selector in a field of an object's spec.
func selectorOf(o *kube.Object, field string) labels.Selector {
	if kube.Is(o, kube.Service) {
		pairs, _, _ := unstructured.NestedStringMap(o.Object, "spec", field)
		if len(pairs) == 0 {
			return labels.Nothing()
		}
		return labels.SelectorFromSet(pairs)
	}
	written, _, _ := unstructured.NestedMap(o.Object, "spec", field)
	selector, err := metav1.LabelSelectorAsSelector(kube.As[metav1.LabelSelector](&kube.Object{Object: written}))
	if err != nil {
		return labels.Nothing()
	}
	return selector
}
