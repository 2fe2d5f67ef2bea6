package plan

import (
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/phrase"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/observe/drift"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/lifecycle/report"
)

func (p *planner) repairDeclared() {
	p.deleteOrphans(true)
	p.backUpSameNames()
	for _, want := range p.want.Released {
		ref := kube.Ref(want)
		live, found := p.Live[ref], p.Drifts[ref].Drift
		switch {
		case live == nil && desire.Expires(want):
		case live == nil:
			p.add(report.Repair, ref, "it was deleted", "", Apply{Writes: []Write{{Want: want}}})
		case p.Ours(ref) == nil:
			p.adoptDeclared(want, live)
		case found == nil:
		case found.Refusal != nil && replaces(want, live, want) != "":
			p.add(report.Replace, ref, replaces(want, live, want)+" differs, and cannot be changed", "", Replace{live, want})
		case apierrors.IsForbidden(found.Refusal):
		case found.Refusal != nil:
			p.note(addon.Drifted, addon.Warning, ref,
				fmt.Sprintf("%s differs from the chart, and the API server refuses the repair: %v", phrase.Some(found.Fields), found.Refusal),
				"change the values so that the chart matches the object, or name the field in the Addon's spec.ignore")
		case p.Drifts[ref].Delay > 0:
			p.contested(ref, found)
		default:
			repair := Apply{Writes: []Write{{Want: found.Repaired, Live: live}}, Fields: found.Fields}
			p.add(report.Repair, ref, whoChanged(found), p.want.Secrets().Diff(live, found.Preview), repair)
		}
		if live != nil {
			p.noteKeptContent(want, live)
		}
	}
	for _, pod := range p.StuckPods {
		p.delete(pod, "it never got ready, and its StatefulSet waits for it though the template has changed again")
	}
	p.deleteOrphans(false)
}

// repairStopped restores deleted objects while a failed operation waits for a retry, since the failed hook may need them.
func (p *planner) repairStopped() {
	progress := p.Record.Progress
	if p.want.Set == nil || p.want.Mode != desire.Managed || stoppedBy(p.want, p.Observed) == nil || p.Namespace.Missing {
		return
	}
	running := map[record.Stage]*desire.Set{record.PreHooks: p.want.Before, record.PostHooks: p.want.Set}[progress.Stage]
	if running == nil || p.Namespace.Terminating != nil || len(p.Unread) > 0 {
		return
	}
	for _, want := range running.Released {
		if ref := kube.Ref(want); p.Live[ref] == nil && p.Record.Names(ref) && !desire.Expires(want) {
			p.add(report.Repair, ref, "it was deleted", "", Apply{Writes: []Write{{Want: want}}})
		}
	}
}

// converge plans the adoption or the repair of one object.
func (p *planner) converge(want *kube.Object) {
	ref := kube.Ref(want)
	live, found := p.Live[ref], p.Drifts[ref].Drift
	switch {
	case live == nil:
		p.add(report.Repair, ref, "it was deleted", "", Create{want})
	case p.Ours(ref) == nil:
		p.adopt(want, live)
	case drift.Immutable(want, live) != "":
		p.add(report.Replace, ref, drift.Immutable(want, live)+" differs, and cannot be changed", kube.Diff(live, want), Replace{live, want})
	case found == nil:
	case (p.want.Certificate.Reason != "" || p.want.Certificate.Rotating) && !slices.ContainsFunc(found.Fields, isNotOfCertificate):
		p.add(report.Update, ref, "follow the certificate", "", Update{Object: found.Repaired})
	case p.Drifts[ref].Delay > 0:
		p.contested(ref, found)
	default:
		p.add(report.Repair, ref, whoChanged(found), kube.Diff(live, found.Preview), Update{found.Repaired, found.Fields})
	}
}

// restartOrphanedPods replaces the pods of a deleted account, whose tokens a new account of that name does not revive.
// It comes before the account is made again, since afterwards nothing shows that it was gone.
func (p *planner) restartOrphanedPods() {
	for _, want := range p.want.Set.Deployments() {
		name := kube.As[appsv1.Deployment](want).Spec.Template.Spec.ServiceAccountName
		account := kube.Named(kube.ServiceAccount, want.GetNamespace(), name)
		if live := p.Ours(kube.Ref(want)); live != nil && slices.Contains(p.Missing, account) {
			p.add(report.Repair, kube.Ref(live), "restart its pods, whose ServiceAccount was deleted", "", Restart{live})
		}
	}
}

func whoChanged(found *drift.Drift) string {
	switch {
	case found.Autoscaler != "" && len(found.Fields) == 1:
		return "the HorizontalPodAutoscaler " + found.Autoscaler + " changed " + found.Fields[0]
	case found.Author != "":
		return found.Author + " changed " + phrase.Some(found.Fields)
	}
	return phrase.Some(found.Fields) + " changed"
}

func (p *planner) contested(ref addon.ObjectRef, found *drift.Drift) {
	author, fields := "a writer that the managed fields do not name", phrase.Some(found.Fields)
	remedy := "stop the other writer, make the same change in the add-on's values, or name the field in the Addon's spec.ignore"
	switch {
	case found.Autoscaler != "":
		author, fields = "the HorizontalPodAutoscaler "+found.Autoscaler, "spec.replicas"
		remedy = fmt.Sprintf("to let it scale, add this to the Addon's spec.ignore:\n{target: {kind: %s, name: %s}, paths: [/spec/replicas]}\n"+
			"or delete it: kubectl delete hpa %s -n %s", ref.Kind, ref.Name, shell.Quote(found.Autoscaler), ref.Namespace)
	case found.Author != "":
		author = "the field manager " + found.Author
	}
	p.note(addon.FieldContested, addon.Warning, ref, fmt.Sprintf("%s keeps changing %s, so its repair is slowed down", author, fields), remedy)
}
