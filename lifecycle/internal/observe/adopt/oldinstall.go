package adopt

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
)

// OldInstall is all of an earlier install that ours replaces.
type OldInstall struct {
	Objects  []record.OldObject
	Releases []record.OldRelease
	// Saved are those objects as they are now, for the backup.
	Saved []*kube.Object
	// Lost describes what they have and ours lack.
	Lost []string
	// Notes name what stays.
	Notes []addon.Finding
	// Endangered are the CRDs that a release which we cannot retire may still delete.
	Endangered []*kube.Object

	// superseded are the policies, monitors and metrics Services whose job an object of ours does.
	superseded map[addon.ObjectRef]bool
}

func (i *OldInstall) has(o *kube.Object) bool {
	return slices.ContainsFunc(i.Objects, func(old record.OldObject) bool { return old.UID == o.GetUID() })
}

// gatherer builds an OldInstall.
type gatherer struct {
	*Inventory
	reader  client.Reader
	set     *desire.Set
	used    usage
	install OldInstall
}

// OldInstall gathers the earlier install: its workloads and webhooks, what only they use, and their releases.
func (inv *Inventory) OldInstall(ctx context.Context, c client.Reader, set *desire.Set) (OldInstall, error) {
	used, err := inv.usedBy(ctx, c, set)
	if err != nil {
		return OldInstall{}, err
	}
	g := &gatherer{Inventory: inv, reader: c, set: set, used: used}
	for _, part := range inv.replaced() {
		pods := metav1.FormatLabelSelector(part.Deployment.Spec.Selector)
		g.add(part.Object(), record.OldObject{Retire: true, StopOrder: part.StopOrder, Pods: pods})
	}
	// Classify removes webhooks and bypasses, perhaps only in part.
	for _, o := range slices.Concat(inv.Webhooks, inv.SameNames) {
		g.add(o, record.OldObject{})
	}
	for _, bypass := range inv.Bypasses {
		if bypass.group() == "" {
			g.add(bypass.Binding, record.OldObject{})
		}
	}
	for _, o := range used.byOld {
		g.add(o, record.OldObject{Retire: true})
	}
	carried, attached, err := inv.carry(ctx, c)
	if err != nil {
		return OldInstall{}, err
	}
	g.supersede(attached)
	byName := func(a, b helm.Name) int { return cmp.Compare(a.Ref().String(), b.Ref().String()) }
	for _, name := range slices.SortedFunc(maps.Keys(inv.Releases), byName) {
		if err := g.addRelease(ctx, inv.Releases[name]); err != nil {
			return OldInstall{}, err
		}
	}
	rights, err := inv.lostRights(ctx, c, &g.install, set, carried.Needless)
	if err != nil {
		return OldInstall{}, err
	}
	g.install.Lost = slices.Concat(lostMarks(g.install.Saved, set), rights, inv.lostSources(set))
	err = inv.noteSelectors(ctx, c, &g.install, set)
	return g.install, err
}

func (g *gatherer) add(o *kube.Object, old record.OldObject) {
	if desire.Ours(g.Def, o) || g.install.has(o) {
		return
	}
	old.ID, old.UID = kube.Identify(o), o.GetUID()
	old.Retire = old.Retire && !slices.Contains(g.set.IDs(), old.ID)
	g.install.Objects = append(g.install.Objects, old)
	g.install.Saved = append(g.install.Saved, o)
}

// supersede retires what ours replaces if it came with the install's release. What the user made stays.
func (g *gatherer) supersede(attached []*kube.Object) {
	rendered := func(kind string) bool {
		return slices.ContainsFunc(g.set.Released, func(o *kube.Object) bool { return o.GetKind() == kind })
	}
	g.install.superseded = map[addon.ObjectRef]bool{}
	for _, o := range attached {
		var replaced bool
		switch o.GetKind() {
		case "NetworkPolicy":
			replaced = rendered("NetworkPolicy")
		case "ServiceMonitor", "PodMonitor":
			replaced = rendered("ServiceMonitor")
		case kube.Service.Kind:
			replaced = rendered("ServiceMonitor") && slices.ContainsFunc(attached, func(monitor *kube.Object) bool {
				return monitor.GetKind() == serviceMonitorKind.Kind && serviceMonitorKind.selectsAny(monitor, []*kube.Object{o})
			})
		}
		g.install.superseded[kube.Ref(o)] = replaced
		if replaced && g.inRelease(o) {
			g.add(o, record.OldObject{Retire: true})
		}
	}
}

func (g *gatherer) addRelease(ctx context.Context, release helm.Release) error {
	name := release.Name
	if why := g.unreadable(name); why != "" {
		g.keepUnreadable(name, why)
	}
	if release.Manifest == nil {
		return nil
	}
	for _, stored := range release.Records() {
		g.add(stored, record.OldObject{})
	}
	shared := slices.ContainsFunc(release.Manifest, func(o *kube.Object) bool { return !g.belongsToInstall(o) })
	g.install.Releases = append(g.install.Releases, record.OldRelease{Namespace: name.Namespace, Name: name.Name, Shared: shared})
	if shared {
		g.install.note(addon.LeftRunning, addon.Warning, name.Ref(), "the release also runs something else, so it stays",
			"turn "+g.Def.Title+" off in its values before its next upgrade, or that brings the old one back")
		return nil
	}
	for _, listed := range release.Manifest {
		if err := g.addListed(ctx, name, listed); err != nil {
			return err
		}
	}
	return nil
}

// addListed retires an object of a release only if ours does its job. Any other stays, and is named.
func (g *gatherer) addListed(ctx context.Context, release helm.Name, listed *kube.Object) error {
	if g.outlives(listed) {
		return nil
	}
	live, err := kube.Get(ctx, g.reader, kube.Identify(listed))
	if live == nil {
		return err
	}
	switch owner, _ := helm.Owner(live); {
	case owner != release, g.install.has(live):
	case slices.Contains(replacedKinds, live.GetKind()) && !g.used.byOthers[kube.Ref(live)]:
		g.add(live, record.OldObject{Retire: true})
	case g.ourPodsName(live):
		g.install.note(addon.LeftRunning, addon.Warning, kube.Ref(live),
			"our pods use it, so it stays, though its release goes", "keep it: nothing makes it again, so put it where your other manifests are")
	default:
		g.install.note(addon.LeftRunning, addon.Info, kube.Ref(live),
			"nothing of ours replaces it, so it stays, though its release goes", "delete it once nothing needs it")
	}
	return nil
}

// ourPodsName reports whether a carried setting refers to a Secret or a ConfigMap.
func (g *gatherer) ourPodsName(o *kube.Object) bool {
	if !kube.Is(o, kube.Secret) && !kube.Is(o, kube.ConfigMap) || o.GetNamespace() != g.set.Namespace() {
		return false
	}
	return slices.ContainsFunc(g.set.Deployments(), func(d *kube.Object) bool {
		// A dozen fields of a pod can refer to one, each under name or secretName.
		pod, _ := json.Marshal(kube.As[appsv1.Deployment](d).Spec.Template.Spec) // It comes from JSON.
		return bytes.Contains(pod, fmt.Appendf(nil, `ame":%q`, o.GetName()))
	})
}

func (g *gatherer) keepUnreadable(name helm.Name, why string) {
	deleted := "what is now ours"
	for _, crd := range g.CRDs {
		if owner, _ := helm.Owner(crd); owner == name {
			g.install.Endangered = append(g.install.Endangered, crd)
			deleted = "the CRDs with every object of them"
		}
	}
	g.install.Releases = append(g.install.Releases, record.OldRelease{Namespace: name.Namespace, Name: name.Name, Shared: true})
	g.install.note(addon.LeftRunning, addon.Warning, name.Ref(), "the release cannot be retired: "+why,
		"if it still exists, delete its records, and never uninstall it: that would delete "+deleted)
}

// replacedKinds only serve a controller's own pods, so our chart and our certificate do their job.
var replacedKinds = []string{"PodDisruptionBudget", "APIService", "PodSecurityPolicy", "Certificate", "Issuer"}

// companionKinds are what else a chart of a controller holds beside its workloads.
var companionKinds = []string{
	"ServiceAccount", "Role", "RoleBinding", "ClusterRole", "ClusterRoleBinding", "Service", "Secret", "NetworkPolicy",
	"ServiceMonitor", "PodMonitor", "PrometheusRule", "FlowSchema", "PriorityLevelConfiguration", "ConfigMap",
}

// belongsToInstall is false for what shows that a release also runs something else.
func (inv *Inventory) belongsToInstall(o *kube.Object) bool {
	return inv.isOurSoftware(o) || inv.outlives(o) ||
		slices.Contains(replacedKinds, o.GetKind()) || slices.Contains(companionKinds, o.GetKind())
}

// outlives reports whether an object stays when its install goes: a Namespace, our CRDs, and users' objects of them.
func (inv *Inventory) outlives(o *kube.Object) bool {
	return kube.Is(o, kube.Namespace) || slices.ContainsFunc(inv.CRDs, func(crd *kube.Object) bool {
		_, group, _ := strings.Cut(crd.GetName(), ".")
		return kube.Ref(o) == kube.Ref(crd) || o.GroupVersionKind().Group == group
	})
}

// Taken reports whether a release that stays must forget an object of its manifest: one of the old install, or a CRD.
func Taken(consent *record.TakeOver, crds []desire.CRD, release helm.Name, listed *kube.Object) bool {
	if kube.Is(listed, kube.CRD) {
		return slices.ContainsFunc(crds, func(crd desire.CRD) bool { return crd.Name == listed.GetName() })
	}
	namespace := cmp.Or(listed.GetNamespace(), release.Namespace)
	return slices.ContainsFunc(consent.Objects, func(old record.OldObject) bool {
		return old.Kind == listed.GetKind() && old.Name == listed.GetName() && (old.Namespace == "" || old.Namespace == namespace)
	})
}
