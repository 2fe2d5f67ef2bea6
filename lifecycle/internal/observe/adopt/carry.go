package adopt

import (
	"context"
	"fmt"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/version"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

// Version is the newest version among the running parts, or empty.
func (inv *Inventory) Version() string {
	var newest *version.Version
	for _, part := range inv.tuned() {
		if v, err := version.ParseGeneric(part.Version); err == nil && (newest == nil || v.GreaterThan(newest)) {
			newest = v
		}
	}
	if newest == nil {
		return ""
	}
	return newest.String()
}

// tuned lists the parts whose settings count: those that run, or if none does, those that were scaled down.
func (inv *Inventory) tuned() []Part {
	running := slices.DeleteFunc(inv.replaced(), func(p Part) bool { return !scaled(p.Deployment) })
	if len(running) > 0 {
		return running
	}
	return inv.replaced()
}

// Carry turns the earlier install's tuning into values.
func (inv *Inventory) Carry(ctx context.Context, c client.Reader) (addon.Carried, error) {
	carried, _, err := inv.carry(ctx, c)
	return carried, err
}

// carry also returns the objects beside the workloads that the values are taken from.
func (inv *Inventory) carry(ctx context.Context, c client.Reader) (addon.Carried, []*kube.Object, error) {
	parts := inv.tuned()
	if len(parts) == 0 {
		return addon.Carried{}, nil, nil
	}
	surveyor, err := inv.newSurveyor(ctx, c, parts[0].Deployment.Namespace)
	if err != nil {
		return addon.Carried{}, nil, err
	}
	earlier := addon.Earlier{
		Workloads: map[string]*appsv1.Deployment{}, Surroundings: map[string]addon.Surroundings{}, Webhooks: inv.workingEntries(),
	}
	var lost []string
	for _, part := range parts {
		if first := earlier.Workloads[part.Component]; first != nil {
			earlier.Further = append(earlier.Further, part.Deployment)
			lost = append(lost, fmt.Sprintf("the settings of %s, a second %s: ours takes those of %s/%s; check which namespaces it serves",
				kube.Ref(part.Object()), part.Component, first.Namespace, first.Name))
			continue
		}
		around, err := surveyor.survey(ctx, part)
		if err != nil {
			return addon.Carried{}, nil, err
		}
		d := part.Deployment.DeepCopy()
		around.Account = &corev1.ServiceAccount{}
		id := accountID(d.Namespace, d.Spec.Template.Spec.ServiceAccountName)
		if err := c.Get(ctx, client.ObjectKey{Namespace: id.Namespace, Name: id.Name}, around.Account); client.IgnoreNotFound(err) != nil {
			return addon.Carried{}, nil, fmt.Errorf("read %s: %w", id.ObjectRef, err)
		}
		inheritPullSecrets(&d.Spec.Template.Spec, around.Account)
		earlier.Workloads[part.Component], earlier.Surroundings[part.Component] = d, around
	}
	carried := inv.Def.Recogniser.Carry(earlier)
	carried.Lost = append(carried.Lost, lost...)
	return carried, surveyor.attached, nil
}

// inheritPullSecrets gives a pod those of its account, as admission does.
func inheritPullSecrets(pod *corev1.PodSpec, account *corev1.ServiceAccount) {
	if len(pod.ImagePullSecrets) == 0 {
		// OpenShift makes one for every account, and deletes it with the account.
		pod.ImagePullSecrets = slices.DeleteFunc(account.ImagePullSecrets, func(secret corev1.LocalObjectReference) bool {
			return strings.HasPrefix(secret.Name, account.Name+"-dockercfg-")
		})
	}
}

// workingEntries leaves out the webhooks that cannot have answered, since their selectors are what made them stale.
func (inv *Inventory) workingEntries() []admissionv1.MutatingWebhook {
	var all []admissionv1.MutatingWebhook
	for _, o := range inv.Webhooks {
		all = append(all, slices.DeleteFunc(entries(o), func(entry admissionv1.MutatingWebhook) bool {
			return !inv.recognises(entry) || inv.behind(serviceOfEntry(entry)) == Nothing
		})...)
	}
	trusting := slices.DeleteFunc(slices.Clone(all), func(w admissionv1.MutatingWebhook) bool { return len(w.ClientConfig.CABundle) == 0 })
	if len(trusting) > 0 {
		return trusting
	}
	return all
}
