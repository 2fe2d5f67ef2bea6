package adopt

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/yaml"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/catalog"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
)

var oldRelease = helm.Name{Namespace: "autoscaling", Name: "old"}

func parse(t *testing.T, kind kube.Kind, namespace, name, body string) *kube.Object {
	t.Helper()
	o := &kube.Object{}
	require.NoError(t, yaml.Unmarshal([]byte("{"+body+"}"), &o.Object))
	o.SetGroupVersionKind(kind.GroupVersionKind)
	o.SetNamespace(namespace)
	o.SetName(name)
	o.SetUID(types.UID(kind.Kind + name))
	return o
}

func released(o *kube.Object) *kube.Object {
	o = o.DeepCopy()
	kube.Annotate(o, helm.ReleaseNameAnnotation, oldRelease.Name)
	kube.Annotate(o, helm.ReleaseNamespaceAnnotation, oldRelease.Namespace)
	return o
}

// outcome lists all that a verdict decides.
func outcome(v Classification) []string {
	var lines []string
	for what, findings := range map[string][]addon.Finding{"blocked": v.Blockers, "conflict": v.OtherInstalls, "note": v.Notes} {
		for _, f := range findings {
			lines = append(lines, fmt.Sprintf("%s %s %s", what, f.Code, f.Object.Name))
		}
	}
	for ref := range v.Adopted {
		lines = append(lines, "adopt "+ref.Name)
	}
	for _, removal := range v.Removals {
		if removal.Rest == nil {
			lines = append(lines, "delete "+removal.Live.GetName())
		} else {
			lines = append(lines, "trim "+removal.Live.GetName())
		}
	}
	if v.Duplicate != nil {
		lines = append(lines, "duplicate "+v.Duplicate.Object.Name)
	}
	return lines
}

func TestClassify(t *testing.T) {
	deployment := func(name, image, flag string, replicas int) *kube.Object {
		return parse(t, kube.Deployment, "kube-system", name, fmt.Sprintf(
			`spec: {replicas: %d, template: {spec: {containers: [{name: c, image: %q, args: [%q]}]}}}`, replicas, image, flag))
	}
	const vpaImage = "registry.k8s.io/autoscaling/vpa-%s:1.5.1"
	updater := deployment("updater", fmt.Sprintf(vpaImage, "updater"), "--v=1", 1)
	stopped := deployment("updater", fmt.Sprintf(vpaImage, "updater"), "--v=1", 0)
	recommender := deployment("vpa-recommender", fmt.Sprintf(vpaImage, "recommender"), "--v=1", 1)
	frugal := deployment("frugal", fmt.Sprintf(vpaImage, "recommender"), "--recommender-name=frugal", 1)
	stranger := deployment("vpa-recommender", "example.test/shop:1", "--v=1", 1)
	provided := updater.DeepCopy()
	kube.Label(provided, helm.ManagedByLabel, "aks")

	const vpaEntry = `{name: vpa.k8s.io, clientConfig: {service: {namespace: x, name: hook}}}`
	service := addon.ObjectRef{Kind: "Service", Namespace: "x", Name: "hook"}
	webhook := parse(t, kube.MutatingWebhook, "", "hook", "webhooks: ["+vpaEntry+"]")
	sharedWebhook := parse(t, kube.MutatingWebhook, "", "hook", "webhooks: ["+vpaEntry+", {name: mesh.example.test}]")
	crd := released(parse(t, kube.CRD, "", "crd", ""))
	account := parse(t, kube.ServiceAccount, "kube-system", "vpa-updater", "")
	bypass := func(subjects string) []Bypass {
		binding := parse(t, kube.RoleBinding, "kube-system", "binding", "subjects: ["+subjects+"]")
		return []Bypass{{Binding: binding, Account: kube.Ref(account)}}
	}
	all := func(objects ...*kube.Object) []*kube.Object { return objects }
	stored := func(r helm.Release) map[helm.Name]helm.Release { return map[helm.Name]helm.Release{oldRelease: r} }
	damaged := stored(helm.Release{Damaged: []addon.ObjectRef{{Kind: "Secret"}}})

	for name, c := range map[string]struct {
		inventory   Inventory
		deployments []*kube.Object
		consent     *record.TakeOver
		want        []string
	}{
		"nothing":           {},
		"a running updater": {deployments: all(updater), want: []string{"conflict TakeOverNeeded updater", "duplicate updater"}},
		"a stopped updater": {deployments: all(stopped)},
		"an updater with consent": {
			deployments: all(updater), consent: &record.TakeOver{Objects: []record.OldObject{{UID: updater.GetUID()}}},
			want: []string{"duplicate updater"},
		},
		"a provider's updater": {
			deployments: all(provided), want: []string{"blocked ProviderManaged updater", "duplicate updater"},
		},
		"a named recommender": {deployments: all(frugal)},
		"a named recommender, with consent": {
			deployments: all(frugal), consent: &record.TakeOver{}, want: []string{"note LeftRunning frugal"},
		},

		"a webhook with nothing behind it": {inventory: Inventory{Webhooks: all(webhook)}, want: []string{"delete hook"}},
		"a dead entry beside another":      {inventory: Inventory{Webhooks: all(sharedWebhook)}, want: []string{"trim hook"}},
		"a webhook that is served": {
			inventory: Inventory{Webhooks: all(webhook), Backends: map[addon.ObjectRef]Backend{service: EarlierInstall}},
			want:      []string{"conflict TakeOverNeeded hook"},
		},

		"our name without an owner":   {inventory: Inventory{SameNames: all(account)}, want: []string{"adopt vpa-updater"}},
		"our name on another product": {inventory: Inventory{SameNames: all(stranger)}, want: []string{"blocked NameTaken vpa-recommender"}},
		"our name in a gone release":  {inventory: Inventory{SameNames: all(released(account))}, want: []string{"adopt vpa-updater"}},
		"our name in another product's release": {
			inventory: Inventory{SameNames: all(released(account)), Releases: stored(helm.Release{Manifest: all(account, stranger)})},
			want:      []string{"blocked NameTaken vpa-updater"},
		},
		"our name in a release of VPA": {
			inventory: Inventory{SameNames: all(released(account)), Releases: stored(helm.Release{Manifest: all(account, updater)})},
			want:      []string{"conflict TakeOverNeeded vpa-updater"},
		},
		"our name in a damaged release": {
			inventory: Inventory{SameNames: all(released(account)), Releases: damaged}, want: []string{"conflict TakeOverNeeded vpa-updater"},
		},
		"an idle workload of a gone release": {
			inventory: Inventory{SameNames: all(released(recommender)), CRDs: all(crd)}, deployments: all(released(recommender)),
			want: []string{"adopt vpa-recommender"},
		},

		"the CRD of a gone release": {inventory: Inventory{CRDs: all(crd)}},
		"a CRD that a release lists": {
			inventory: Inventory{CRDs: all(crd), Releases: stored(helm.Release{Manifest: all(crd)})}, want: []string{"conflict TakeOverNeeded crd"},
		},
		"a CRD that its release no longer lists": {inventory: Inventory{CRDs: all(crd), Releases: stored(helm.Release{Manifest: all(account)})}},
		"the CRD of a damaged release": {
			inventory: Inventory{CRDs: all(crd), Releases: damaged}, want: []string{"conflict TakeOverNeeded crd"},
		},
		"the CRD of a release that is not found, and runs": {
			inventory: Inventory{CRDs: all(crd)}, deployments: all(released(stranger)), want: []string{"conflict TakeOverNeeded crd"},
		},
		"the CRD of a damaged release, with consent": {
			inventory: Inventory{CRDs: all(crd), Releases: damaged},
			consent:   &record.TakeOver{Releases: []record.OldRelease{{Namespace: oldRelease.Namespace, Name: oldRelease.Name}}},
		},

		"a binding of our account": {
			inventory: Inventory{Bypasses: bypass(`{kind: ServiceAccount, name: vpa-updater}`)}, want: []string{"delete binding"},
		},
		"a binding of our user name and another": {
			inventory: Inventory{Bypasses: bypass(`{kind: User, name: "system:serviceaccount:kube-system:vpa-updater"}, {kind: User, name: ann}`)},
			want:      []string{"trim binding"},
		},
		"a binding of our group": {
			inventory: Inventory{Bypasses: bypass(`{kind: Group, name: "system:serviceaccounts"}`)}, want: []string{"note GateBypassed binding"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			c.inventory.Def = catalog.Default().Find("vpa")
			for _, d := range c.deployments {
				c.inventory.addDeployment(kube.As[appsv1.Deployment](d))
			}
			assert.ElementsMatch(t, c.want, outcome(c.inventory.Classify(c.consent)))
		})
	}
}

func TestAnyWithheldRightIsABypass(t *testing.T) {
	rule := func(group, resource, verb string, names ...string) rbacv1.PolicyRule {
		return rbacv1.PolicyRule{APIGroups: []string{group}, Resources: []string{resource}, Verbs: []string{verb}, ResourceNames: names}
	}
	withheld := []rbacv1.PolicyRule{
		rule("", "pods/eviction", "create"), {APIGroups: []string{""}, Resources: []string{"pods", "pods/resize"}, Verbs: []string{"patch"}},
	}
	for _, c := range []struct {
		granted rbacv1.PolicyRule
		want    string
	}{
		{rule("", "pods/resize", "patch"), "patch pods/resize"},
		{rule("*", "*/resize", "*"), "patch pods/resize"},
		{rule("*", "*", "*"), "create pods/eviction"},
		{rule("", "pods", "patch", "web-0"), "patch pods"},
		{rule("", "pods", "get"), ""},
		{rule("metrics.k8s.io", "pods", "*"), ""},
	} {
		assert.Equal(t, c.want, firstGranted([]rbacv1.PolicyRule{rule("", "nodes", "get"), c.granted}, withheld), c.granted)
	}
}
