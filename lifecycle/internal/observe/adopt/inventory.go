// Package adopt finds what else of an add-on is in a cluster, and decides what becomes of it.
package adopt

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/recognise"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
)

// Inventory is all that is not ours and may matter to an add-on.
type Inventory struct {
	Def *addon.Definition
	// Parts are the workloads that run the add-on's software.
	Parts []Part
	// Webhooks are the configurations with an entry of the add-on's software.
	Webhooks []*kube.Object
	// OtherWorkloads are all other Deployments.
	OtherWorkloads []OtherWorkload

	// SameNames have the name of an object that we would create.
	SameNames []*kube.Object
	// CRDs are the add-on's that exist. Without them no install can work.
	CRDs []*kube.Object
	// Backends says what is behind the Services that those objects name.
	Backends map[addon.ObjectRef]Backend
	// Releases holds what is found of each Helm release that any of the above names as its owner.
	Releases map[helm.Name]helm.Release
	// Bypasses grant our pods what must wait for a proof.
	Bypasses []Bypass
}

// Part is a foreign workload of the add-on's software.
type Part struct {
	addon.Part
	Deployment *appsv1.Deployment
}

// Object returns the Deployment in the form that steps take.
func (p Part) Object() *kube.Object { return kube.From(p.Deployment, kube.Deployment) }

// OtherWorkload holds the fields of an unrelated workload that say what it uses.
type OtherWorkload struct {
	addon.ObjectRef
	Account string
	Secrets []string
	// The rest is set only for a Deployment.
	PodLabels map[string]string
	Scaled    bool
	Release   helm.Name
}

func otherWorkload(kind string, o metav1.Object, pod *corev1.PodSpec) OtherWorkload {
	ref := addon.ObjectRef{Kind: kind, Namespace: o.GetNamespace(), Name: o.GetName()}
	return OtherWorkload{ObjectRef: ref, Account: pod.ServiceAccountName, Secrets: recognise.MountedSecrets(pod)}
}

// Discover finds the add-on's software by content, under any name and in any namespace.
func Discover(parent context.Context, c client.Reader, def *addon.Definition) (*Inventory, error) {
	inventory := &Inventory{Def: def}
	if def.Recogniser == nil {
		return inventory, nil
	}
	reads, ctx := errgroup.WithContext(parent)
	reads.Go(func() error { return inventory.listDeployments(ctx, c, metav1.NamespaceAll) })
	reads.Go(func() error { return inventory.listWebhooks(ctx, c) })
	if err := reads.Wait(); err != nil {
		return nil, err
	}
	return inventory, inventory.readBackends(parent, c, inventory.Webhooks)
}

func (inv *Inventory) listDeployments(ctx context.Context, c client.Reader, namespace string) error {
	for next := ""; ; {
		var page appsv1.DeploymentList
		if err := c.List(ctx, &page, client.InNamespace(namespace), client.Limit(500), client.Continue(next)); err != nil {
			return fmt.Errorf("look for other installs of %s: %w", inv.Def.Title, err)
		}
		for i := range page.Items {
			inv.addDeployment(&page.Items[i])
		}
		if page.Continue == "" {
			return nil
		}
		next = page.Continue
	}
}

func (inv *Inventory) addDeployment(d *appsv1.Deployment) {
	var part addon.Part
	recognised := false
	if inv.Def.Recogniser != nil {
		part, recognised = inv.Def.Recogniser.Workload(d)
	}
	if recognised {
		if desire.Ours(inv.Def, kube.From(d, kube.Deployment)) || d.DeletionTimestamp != nil {
			return
		}
		inv.Parts = append(inv.Parts, Part{part, d.DeepCopy()})
	}
	if !recognised || part.Extra {
		other := otherWorkload(kube.Deployment.Kind, d, &d.Spec.Template.Spec)
		other.PodLabels, other.Scaled = d.Spec.Template.Labels, scaled(d)
		other.Release, _ = helm.Owner(d)
		inv.OtherWorkloads = append(inv.OtherWorkloads, other)
	}
}

func (inv *Inventory) listWebhooks(ctx context.Context, c client.Reader) error {
	all, err := kube.List(ctx, c, kube.WebhookKind(inv.Def).GroupVersionKind)
	if err != nil {
		return fmt.Errorf("look for other webhooks of %s: %w", inv.Def.Title, err)
	}
	for _, o := range all {
		if slices.ContainsFunc(entries(o), inv.recognises) && !desire.Ours(inv.Def, o) {
			inv.Webhooks = append(inv.Webhooks, o)
		}
	}
	return nil
}

func (inv *Inventory) recognises(entry admissionv1.MutatingWebhook) bool {
	return inv.Def.Recogniser != nil && inv.Def.Recogniser.Webhook(&entry)
}

func (inv *Inventory) provider(o metav1.Object) (addon.Provider, bool) {
	if inv.Def.Recogniser == nil {
		return addon.Provider{}, false
	}
	return inv.Def.Recogniser.Provider(o)
}

// replaced lists the parts that ours would replace.
func (inv *Inventory) replaced() []Part {
	return slices.DeleteFunc(slices.Clone(inv.Parts), func(p Part) bool { return p.Extra })
}

// entries also reads a validating configuration, whose fields are among those of a mutating one.
func entries(configuration *kube.Object) []admissionv1.MutatingWebhook {
	return kube.As[admissionv1.MutatingWebhookConfiguration](configuration).Webhooks
}

func scaled(d *appsv1.Deployment) bool { return ptr.Deref(d.Spec.Replicas, 1) > 0 }
