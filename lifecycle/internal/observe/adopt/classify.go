package adopt

import (
	"fmt"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
)

// Classification says what becomes of everything in an inventory.
type Classification struct {
	// Blockers stop the pass whatever the user says.
	Blockers []addon.Finding
	// OtherInstalls are live installs, which stop the pass until the user says --take-over.
	OtherInstalls []addon.Finding
	// Adopted gives the reason for each object with our name that becomes ours.
	Adopted  map[addon.ObjectRef]string
	Removals []Removal
	Notes    []addon.Finding
	// Duplicate is a workload of someone else's that does what our gate allows, so ours must not.
	Duplicate *addon.Finding
}

// Removal is a leftover that goes, whole or in part.
type Removal struct {
	Live *kube.Object
	// Rest is what stays of an object that also serves something else.
	Rest   *kube.Object
	Reason string
}

// Quiet reports whether nothing needs doing.
func (c Classification) Quiet() bool {
	return len(c.Blockers)+len(c.OtherInstalls)+len(c.Adopted)+len(c.Removals) == 0
}

type classifier struct {
	*Inventory
	Classification
	consent   *record.TakeOver
	conflicts []*kube.Object
}

// Classify is pure. consent is nil unless a take-over is under way.
func (inv *Inventory) Classify(consent *record.TakeOver) Classification {
	c := &classifier{Inventory: inv, consent: consent}
	c.Adopted = map[addon.ObjectRef]string{}
	for _, part := range inv.Parts {
		c.part(part)
	}
	for _, o := range inv.Webhooks {
		if !c.hasOurName(kube.Ref(o)) {
			c.webhook(o)
		}
	}
	for _, o := range inv.SameNames {
		c.sameName(o)
	}
	for _, o := range inv.CRDs {
		c.crd(o)
	}
	for _, b := range inv.Bypasses {
		c.bypass(b)
	}
	c.OtherInstalls = c.describeOtherInstalls()
	return c.Classification
}

func (inv *Inventory) hasOurName(ref addon.ObjectRef) bool {
	return slices.ContainsFunc(inv.SameNames, func(o *kube.Object) bool { return kube.Ref(o) == ref })
}

func (c *classifier) part(part Part) {
	o := part.Object()
	_, released := helm.Owner(o)
	// A release that is gone cannot fight back, and its workload has nothing to lose unless it still serves.
	abandoned := released && !c.installed(o) && c.idleWithOurName(part)
	_, tracked := TrackerOf(o)
	if part.Acts && scaled(part.Deployment) {
		c.Duplicate = &addon.Finding{
			Code: addon.DuplicateInstall, Severity: addon.Error, Object: kube.Ref(o),
			Message: fmt.Sprintf("%s runs another %s", kube.Ref(o), part.Component),
		}
	}
	switch provider, provided := c.provider(o); {
	case part.Extra:
		if c.consent != nil {
			c.Notes = append(c.Notes, addon.Finding{
				Code: addon.LeftRunning, Severity: addon.Info, Object: kube.Ref(o),
				Message: "it serves other objects than ours, so it is left running",
			})
		}
	case provided:
		c.providerManaged(o, provider)
	case o.GetLabels()[addon.AddonLabel] != "" && c.installed(o):
		c.otherAddon(o)
	case scaled(part.Deployment) && (!abandoned || tracked):
		c.conflict(o)
	}
}

func (c *classifier) webhook(o *kube.Object) {
	var rest []admissionv1.MutatingWebhook
	strongest := Nothing
	for _, entry := range entries(o) {
		if c.recognises(entry) {
			strongest = max(strongest, c.behind(serviceOfEntry(entry)))
		} else {
			rest = append(rest, entry)
		}
	}
	removal := Removal{Live: o, Reason: "a leftover " + c.Def.Title + " webhook with nothing behind it"}
	switch provider, provided := c.provider(o); {
	case provided && strongest != Nothing:
		if strongest == Outside {
			// Nothing in the cluster tells whether its address still answers.
			deletion := "kubectl delete " + strings.ToLower(o.GetKind()) + " " + shell.Quote(o.GetName())
			provider.Remedy += "\nif it is off already, this is a leftover: " + deletion
		}
		c.providerManaged(o, provider)
		return
	case c.consent != nil:
		removal.Reason = "the webhook of the install that is taken over"
	case strongest == Outside && len(c.CRDs) == 0:
	case strongest != Nothing, slices.ContainsFunc(c.manifest(o), c.isOurSoftware):
		c.conflict(o)
		return
	}
	if len(rest) > 0 {
		configuration := kube.As[admissionv1.MutatingWebhookConfiguration](o)
		configuration.Webhooks = rest
		removal.Rest = kube.From(configuration, kube.WebhookKind(c.Def))
	}
	c.Removals = append(c.Removals, removal)
}

func (c *classifier) sameName(o *kube.Object) {
	ref, backend := kube.Ref(o), c.behind(servicesOf(o)...)
	owner, released := helm.Owner(o)
	provider, provided := c.provider(o)
	why := c.unrelated(o)
	switch {
	case c.consent.Covers(o):
		c.Adopted[ref] = "part of the install that is taken over"
	case provided && kube.Routes(o) && backend != Nothing:
		c.providerManaged(o, provider)
	case c.servedByOthers(o) != "":
		c.Blockers = append(c.Blockers, addon.Finding{
			Code: addon.NameTaken, Severity: addon.Error, Object: ref,
			Message: fmt.Sprintf("%s serves this API, and a cluster has only one provider of it", c.servedByOthers(o)),
			Remedy: fmt.Sprintf("move the HPAs that read it to %s, and turn the API off in that product; addonctl never replaces it",
				c.Def.Title),
		})
	case why != "":
		c.Blockers = append(c.Blockers, addon.Finding{
			Code: addon.NameTaken, Severity: addon.Error, Object: ref,
			Message: fmt.Sprintf("%s needs this name, but %s", c.Def.Title, why),
			Remedy:  "rename or remove that object; addonctl never changes another product's objects",
		})
	case c.installed(o), kube.Is(o, kube.APIService) && backend != Nothing,
		kube.IsWebhook(o) && (backend == EarlierInstall || backend == Foreign):
		c.conflict(o)
	case released:
		c.Adopted[ref] = fmt.Sprintf("a leftover of the Helm release %s/%s, which is gone", owner.Namespace, owner.Name)
	default:
		c.Adopted[ref] = "a leftover with our name and no owner"
	}
}

// crd finds the release whose uninstall would delete a CRD with every object of it, whatever marks the CRD has by then.
func (c *classifier) crd(o *kube.Object) {
	owner, _ := helm.Owner(o)
	taken := c.consent != nil && slices.ContainsFunc(c.consent.Releases, func(r record.OldRelease) bool {
		return r.Namespace == owner.Namespace && r.Name == owner.Name
	})
	listed := slices.ContainsFunc(c.manifest(o), func(listed *kube.Object) bool { return kube.Ref(listed) == kube.Ref(o) })
	unreadable := c.installed(o) && c.manifest(o) == nil
	if !taken && (listed || unreadable) {
		c.conflict(o)
	}
}

// servedByOthers names the unrelated product behind an APIService that the add-on must not take, if there is one.
func (c *classifier) servedByOthers(o *kube.Object) string {
	behind := kube.ServicesBehind(o)
	if !c.Def.SharesAPI || !kube.Is(o, kube.APIService) || len(behind) == 0 {
		return ""
	}
	service := behind[0]
	// A release that is installed may only be down for now.
	if manifest := c.manifest(o); manifest != nil && !slices.ContainsFunc(manifest, c.isOurSoftware) {
		owner, _ := helm.Owner(o)
		return fmt.Sprintf("the Helm release %s/%s, through the %s,", owner.Namespace, owner.Name, service)
	}
	if backend := c.behind(service); backend == Foreign || backend == Outside {
		return fmt.Sprintf("another product, through the %s,", service)
	}
	return ""
}

// unrelated says why an object with our name belongs to another product, if it does.
func (c *classifier) unrelated(o *kube.Object) string {
	switch {
	case c.Def.Recogniser == nil:
	case kube.Is(o, kube.Deployment) && !c.isOurSoftware(o):
		containers := kube.As[appsv1.Deployment](o).Spec.Template.Spec.Containers
		return "this one runs " + containers[0].Image
	case kube.IsWebhook(o):
		all := entries(o)
		for _, entry := range all {
			if !c.recognises(entry) && (c.behind(serviceOfEntry(entry)) == Foreign || !slices.ContainsFunc(all, c.recognises)) {
				return "this one holds the webhook " + entry.Name + " of another product"
			}
		}
	case kube.Is(o, kube.Service) && c.behind(servicesOf(o)...) == Foreign:
		return "this one leads to another product's pods"
	}
	manifest := c.manifest(o)
	if manifest != nil && !kube.Is(o, kube.APIService) && !slices.ContainsFunc(manifest, c.isOurSoftware) && !c.isOurSoftware(o) {
		owner, _ := helm.Owner(o)
		return fmt.Sprintf("it belongs to the Helm release %s/%s, which runs no %s", owner.Namespace, owner.Name, c.Def.Title)
	}
	return ""
}

func (inv *Inventory) isOurSoftware(o *kube.Object) bool {
	if kube.Is(o, kube.Deployment) && inv.Def.Recogniser != nil {
		part, recognised := inv.Def.Recogniser.Workload(kube.As[appsv1.Deployment](o))
		return recognised && !part.Extra
	}
	return kube.IsWebhook(o) && slices.ContainsFunc(entries(o), inv.recognises)
}

func (c *classifier) providerManaged(o *kube.Object, provider addon.Provider) {
	message := fmt.Sprintf("%s runs its own %s here, and would undo any change", provider.Name, c.Def.Title)
	// One finding for each provider: the cure is the same for all of its objects.
	if !slices.ContainsFunc(c.Blockers, func(f addon.Finding) bool { return f.Message == message }) {
		c.Blockers = append(c.Blockers, addon.Finding{
			Code: addon.ProviderManaged, Severity: addon.Error, Object: kube.Ref(o), Message: message, Remedy: provider.Remedy,
		})
	}
}

// otherAddon blocks even a take-over, since the next pass over that add-on would install it again.
func (c *classifier) otherAddon(o *kube.Object) {
	other := o.GetLabels()[addon.AddonLabel]
	message := fmt.Sprintf("the add-on %s already runs %s here", other, c.Def.Title)
	if !slices.ContainsFunc(c.Blockers, func(f addon.Finding) bool { return f.Message == message }) {
		c.Blockers = append(c.Blockers, addon.Finding{
			Code: addon.NameTaken, Severity: addon.Error, Object: kube.Ref(o), Message: message,
			Remedy: "disable it first, which keeps its CRDs and their objects: addonctl disable " + shell.Quote(other),
		})
	}
}

func (c *classifier) conflict(o *kube.Object) {
	if !c.consent.Covers(o) && !slices.ContainsFunc(c.conflicts, func(r *kube.Object) bool { return kube.Ref(r) == kube.Ref(o) }) {
		c.conflicts = append(c.conflicts, o)
	}
}

// describeOtherInstalls gives one finding for each installer, with all of its objects.
func (c *classifier) describeOtherInstalls() []addon.Finding {
	var findings []addon.Finding
	index := map[string]int{}
	for _, o := range c.conflicts {
		installer, remedy := installerOf(o, c.installed(o), "addonctl enable "+shell.Quote(c.Def.Name)+" --take-over")
		if i, seen := index[installer]; seen {
			findings[i].Detail += "\n" + kube.Ref(o).String()
			continue
		}
		index[installer] = len(findings)
		does := "already runs " + c.Def.Title + " here"
		if kube.Is(o, kube.CRD) {
			does = "owns the CRDs of " + c.Def.Title + ", and its uninstall could delete every object of them"
		}
		findings = append(findings, addon.Finding{
			Code: addon.TakeOverNeeded, Severity: addon.Error, Object: kube.Ref(o), Remedy: remedy, Detail: kube.Ref(o).String(),
			Message: installer + " " + does,
		})
	}
	return findings
}
