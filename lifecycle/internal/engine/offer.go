package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/internal/phrase"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
	"addonctl.dev/addonctl/lifecycle/internal/observe/adopt"
	"addonctl.dev/addonctl/lifecycle/internal/plan"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/lifecycle/report"
)

// offer is the take-over that an Addon could consent to.
type offer struct {
	v1alpha1.TakeOver
	// request carries it out, and preview is its pass once the Addon holds the other install's settings.
	request desire.Request
	preview pass
	// lacking names those of the settings that the Addon does not hold yet.
	lacking []string
}

// awaitsConsent reports whether a pass that only follows the Addon is blocked by nothing but another install.
func (p pass) awaitsConsent() bool {
	request, others := p.want.Request, p.seen.Others
	asked := request.Change != nil || request.Pause != nil || request.Definition != nil || request.TakeOver
	if p.state != plan.Blocked || asked || p.want.Mode != desire.Managed || p.want.Stall != nil || len(p.seen.Unread) > 0 {
		return false
	}
	return p.awaitsCarriedValues() || p.want.Set != nil && len(others.OtherInstalls) > 0 && len(others.Blockers) == 0
}

// awaitsCarriedValues reports whether the Addon reads its values from the Secret that only a take-over makes.
func (p pass) awaitsCarriedValues() bool {
	return !p.want.Def.BuiltIn() && slices.ContainsFunc(p.want.Blockers, func(f addon.Finding) bool {
		return f.Code == addon.ValuesMissing && f.Object.Name == observe.CarriedValues(p.want.Def.Name).Secret
	})
}

// offerTakeOver returns the pass of the take-over if the Addon consents to it. Otherwise it adds what that would take to the blocked pass.
func (r *Reconciler) offerTakeOver(ctx context.Context, blocked pass) (pass, error) {
	o, err := r.makeOffer(ctx, blocked)
	if refused := new(report.InputError); errors.As(err, &refused) {
		return blocked.blockedBy(addon.Finding{
			Code: addon.TakeOverNeeded, Severity: addon.Error, Object: desire.AddonRef(r.def),
			Message: "the other install cannot be taken over: " + refused.Message,
		}), nil
	}
	if apierrors.IsForbidden(err) {
		return r.mayNotOffer(blocked, err.Error()), nil
	}
	if o == nil {
		return blocked, err
	}
	if unread := o.preview.seen.Unread; len(unread) > 0 {
		return r.mayNotOffer(blocked, unread[0]), nil
	}
	given := blocked.seen.Addon.Annotations[v1alpha1.TakeOverAnnotation]
	if given == o.ID && len(o.lacking) == 0 && o.preview.state != plan.Blocked {
		return r.observeAsked(ctx, o.request, nil)
	}
	installs := slices.Clone(blocked.seen.Others.OtherInstalls)
	if taken := o.request.Adoption; taken != nil {
		installs = adopt.ForeignRelease(r.def, taken.Head.Release, "").OtherInstalls
	}
	for i := range installs {
		installs[i].Remedy = o.remedy(r.def, given) + "\nor " + installs[i].Remedy
	}
	blocked.plan.Offer, blocked.plan.Blockers = &o.TakeOver, slices.Concat(installs, o.preview.plan.Blockers)
	if given == o.ID {
		// What the consent still waits for comes first, and so is the reason that the conditions give.
		blocked.plan.Blockers = slices.Concat(o.preview.plan.Blockers, installs)
	}
	notes := slices.Clone(o.preview.seen.Others.Notes)
	for i, note := range notes {
		if note.Code == addon.SettingNotCarried && note.Object == desire.AddonRef(r.def) && r.def.BuiltIn() {
			notes[i].Remedy = "if you need it, put it into the Addon; the take-over saves the old install in a backup first"
		}
	}
	blocked.plan.Findings = slices.Concat(blocked.plan.Findings, notes)
	return blocked, nil
}

func (p pass) blockedBy(findings ...addon.Finding) pass {
	p.plan.Blockers = slices.Concat(p.plan.Blockers, findings)
	return p
}

// mayNotOffer leaves the pass as it is for a user, whose rights say nothing of the manager's.
func (r *Reconciler) mayNotOffer(blocked pass, evidence string) pass {
	if r.policy.Caller != Manager {
		return blocked
	}
	return blocked.blockedBy(forTakeOver(r.def, managerLacksRights(r.def, evidence)))
}

// explainLack completes a lack of the manager's rights, where another install is in the way.
func (p pass) explainLack(lack addon.Finding) []addon.Finding {
	running := p.seen.OthersRunning()
	if len(running) > 0 || p.want.Request.TakeOver {
		lack = forTakeOver(p.want.Def, lack)
	}
	return append([]addon.Finding{lack}, running...)
}

// forTakeOver gives a lack of the manager's rights the cure that suits a take-over, which deletes and restores roles of any name.
func forTakeOver(def *addon.Definition, lack addon.Finding) addon.Finding {
	lack.Remedy = "for a take-over from Git, give the manager's chart the value rbac.clusterAdmin=true\n" +
		"or use your own rights: addonctl enable " + shell.Quote(def.Name) + " --take-over"
	return lack
}

// makeOffer returns nil when there is nothing to take over.
func (r *Reconciler) makeOffer(ctx context.Context, blocked pass) (*offer, error) {
	o := &offer{request: desire.Request{TakeOver: true}}
	// The preview has a change, since only a change adds the carried settings to the spec.
	change := &desire.Change{}
	if !r.def.BuiltIn() {
		if err := r.offerRelease(ctx, blocked, o, change); err != nil || o.request.Adoption == nil && blocked.awaitsCarriedValues() {
			return nil, err
		}
	}
	previewed := o.request
	previewed.Change = change
	var err error
	o.preview, err = r.observeAsked(ctx, previewed, nil)
	if err != nil {
		return nil, err
	}
	o.ID, o.Namespace = o.preview.seen.OtherInstallID(o.request.Adoption), o.preview.want.Accepted.Namespace
	o.Serial = o.preview.seen.Record.Serial
	if carried := o.preview.seen.Carried(); len(carried) > 0 {
		o.Values, o.lacking = record.Spec{Values: carried}.API().Values, desire.Lacking(blocked.want.Accepted.Values, carried)
	}
	o.Plan = o.preview.outline()
	return o, nil
}

// outline lists what the pass does to the cluster, once Flux is out of its way.
func (p pass) outline() []string {
	seen := *p.seen
	seen.Others.Blockers = slices.DeleteFunc(slices.Clone(seen.Others.Blockers), func(f addon.Finding) bool {
		return f.Code == addon.HelmReleaseActive
	})
	var lines []string
	for _, step := range plan.Next(plan.Assess(p.want, &seen), p.want, &seen).Steps {
		if _, writesSpec := step.Op.(plan.WriteSpec); !step.Quiet && !writesSpec && step.Action != report.Record {
			lines = append(lines, fmt.Sprintf("%s %s: %s", step.Action, step.Object, step.Reason))
		}
	}
	return lines
}

// offerRelease completes the offer for a declared add-on, whose release is managed where it is.
func (r *Reconciler) offerRelease(ctx context.Context, blocked pass, o *offer, change *desire.Change) error {
	a := blocked.seen.Addon
	release := helm.Name{Namespace: cmp.Or(a.Spec.Namespace, blocked.seen.Record.Accepted.Namespace), Name: r.def.Release()}
	taken, err := observe.Adoption(ctx, r.engine.Cluster, release)
	if err != nil || !taken.OpenTo(r.def.Name) {
		return err
	}
	o.request.Adoption = taken
	switch {
	case observe.ReadsCarried(a.Name, a.Spec.ValuesFrom):
		taken.Values = observe.ValuesSecret(a.Name, taken)
	case !observe.StatesValues(a) && len(taken.Revision.Chart.Values) > 0:
		taken.Values, o.ValuesFrom = observe.ValuesSecret(a.Name, taken), []v1alpha1.ValuesSource{observe.CarriedValues(a.Name)}
		change.Options.ValuesFrom, o.lacking = o.ValuesFrom, []string{"values or valuesFrom"}
	}
	return nil
}

// remedy says what the Addon still lacks. given is its annotation.
func (o *offer) remedy(def *addon.Definition, given string) string {
	var missing []string
	switch {
	case len(o.lacking) > 0 && def.BuiltIn():
		missing = append(missing, "copy status.takeOver.values into spec.values, which lacks "+phrase.Some(o.lacking))
	case len(o.lacking) > 0:
		missing = append(missing, "state its values or copy status.takeOver.valuesFrom into its spec")
	}
	annotation := fmt.Sprintf("%s: %q", v1alpha1.TakeOverAnnotation, o.ID)
	switch given {
	case o.ID:
	case "":
		missing = append(missing, "add the annotation "+annotation)
	default:
		missing = append(missing, "change its annotation, which is for another install or an earlier try, to "+annotation)
	}
	if len(missing) == 0 {
		return "the Addon consents to the take-over, which begins once the other errors are cured"
	}
	return "in the Addon, " + strings.Join(missing, ", and ")
}
