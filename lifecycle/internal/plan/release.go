package plan

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/version"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/internal/phrase"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/backup"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/lifecycle/report"
)

// waitForHelm reports whether someone else's helm may be at work on our release.
func (p *planner) waitForHelm() bool {
	head := p.Release.Head
	if !head.InFlight() || head.Revision == p.Record.Pending || p.Now.Sub(head.Modified) >= helm.Grace {
		return false
	}
	p.out.Waiting = fmt.Sprintf("someone else's helm has revision %d %s", head.Revision, head.Status)
	p.note(addon.ReleaseStuck, addon.Warning, head.Release.Ref(), p.out.Waiting,
		fmt.Sprintf("wait: unless that run ends, any pass after %s recovers the release",
			head.Modified.Add(helm.Grace).UTC().Format(time.RFC3339)))
	return true
}

// recover ends a dead run, and repairs a stored manifest that Helm could not read.
// It comes before the record names a new revision.
func (p *planner) recover() {
	if head := p.Release.Head; head.InFlight() {
		p.add(report.Recover, head.Release.Ref(), fmt.Sprintf("revision %d was left %s", head.Revision, head.Status), "", MarkFailed{head})
	}
	if len(p.Release.Unserved) == 0 {
		return
	}
	var kinds []string
	for gvk := range p.Release.Unserved {
		kinds = append(kinds, gvk.GroupVersion().String()+" "+gvk.Kind)
	}
	slices.Sort(kinds)
	p.add(report.Repair, p.Release.Head.Release.Ref(), "the cluster no longer serves "+strings.Join(kinds, ", "), "",
		RewriteRelease{Release: p.Release.Head.Release, Unserved: p.Release.Unserved})
}

// recordDesired writes down what is about to happen, so that the next pass can finish it.
func (p *planner) recordDesired() {
	if !p.resumes() {
		p.recover()
	}
	want, before := p.want, p.Record.Applied
	p.next.Accepted, p.next.Rejected, p.next.Postponed = want.Accepted, want.Rejected, want.Postponed
	applied := record.Applied{Target: *want.Target}
	if before != nil {
		applied.Reason = before.Reason
		applied.AlreadyFailing, applied.Since, applied.Failures = before.AlreadyFailing, before.Since, before.Failures
	}
	if !p.Record.Installed().Same(want.Target) {
		applied.AlreadyFailing, applied.Since, applied.Failures = p.Failing, p.Now.UTC().Truncate(time.Second), want.Failures
	}
	reason := ""
	if before != nil && before.Kubernetes != want.Target.Kubernetes {
		reason = fmt.Sprintf("Kubernetes %s to %s", before.Kubernetes, want.Target.Kubernetes)
	}
	if !p.Release.Current && !p.resumes() {
		applied.Reason, p.next.Pending = p.why(), p.Release.Head.Revision+1
		reason = "note the change before making it"
	}
	if !p.Release.Current && p.next.Pending != p.Record.Pending {
		p.next.Serial, p.next.Faults = p.Record.Serial+1, nil
	}
	p.next.Applied = &applied
	for _, id := range want.Set.IDs() {
		if !p.next.Names(id.ObjectRef) {
			p.next.Objects = append(p.next.Objects, id)
		}
	}
	p.recordCRDs()
	p.next.Sensitive = want.Set.SensitiveIn(want.Accepted)
	if !p.Def.BuiltIn() {
		p.recordDeclared()
	}
	if len(want.Set.Gated) == 0 {
		p.next.GateOpen, p.next.Held = false, nil
	}
	p.store(reason)
}

// resumes reports whether the newest revision is a change of a declared add-on that an earlier pass has begun.
func (p *planner) resumes() bool {
	return !p.Def.BuiltIn() && p.Release.Head.Begun(p.want.Set.Digest) && p.Record.Pending == p.Release.Head.Revision
}

func (p *planner) rollingBack() bool { return goesBack(p.want, p.Record) }

// failedRevisions lists the revisions after the proven one, if the change that they belong to has failed.
func (p *planner) failedRevisions() []int {
	proven := p.Record.Proven
	degraded := p.Addon != nil && p.Addon.Status.Phase == v1alpha1.PhaseDegraded && !proven.Same(p.Record.Installed())
	if !degraded && !p.rollingBack() && p.Record.Failure(p.Record.Installed()) == nil {
		return nil
	}
	first := p.Release.Head.Revision
	if proven != nil && helm.Newest(p.Revisions, proven.Digest).Revision > 0 {
		first = helm.Newest(p.Revisions, proven.Digest).Revision + 1
	}
	var failed []int
	for revision := first; revision <= p.Release.Head.Revision; revision++ {
		failed = append(failed, revision)
	}
	return failed
}

// why gives the reason for a new revision.
func (p *planner) why() string {
	before, target := p.Record.Applied, p.want.Target
	switch {
	case p.want.Request.Reason != "":
		return p.want.Request.Reason
	case p.rollingBack() && p.Record.Pending == 0:
		cause := p.Record.Failure(p.Record.Installed())
		return fmt.Sprintf("back to the last proven settings after %s of %s", cause.Code, cause.Object)
	case before == nil && p.TakeOver != nil, p.want.Adopted != nil:
		return fmt.Sprintf("take over with %s %s", p.Def.Title, target.Version)
	case before == nil:
		return fmt.Sprintf("enable %s %s", p.Def.Title, target.Version)
	}
	var reasons []string
	if from, to := minor(before.Kubernetes), minor(target.Kubernetes); from != to {
		reasons = append(reasons, fmt.Sprintf("Kubernetes %s to %s", before.Kubernetes, target.Kubernetes))
	}
	if before.Version != target.Version {
		reasons = append(reasons, fmt.Sprintf("%s %s to %s", p.Def.Title, before.Version, target.Version))
	}
	if changed := record.Changed(before.Spec.Rendered(), target.Spec.Rendered()); len(changed) > 0 {
		reasons = append(reasons, "change "+phrase.Some(changed))
	}
	switch {
	case len(reasons) > 0:
		return strings.Join(reasons, ", ")
	case p.Record.Pending != 0:
		return before.Reason
	case len(p.Release.Damaged) > 0:
		return "the stored release is damaged"
	case !p.Release.Head.Installed():
		return "the release was uninstalled"
	case before.Frozen.Chart != target.Frozen.Chart:
		return "another chart of the same version"
	case before.Basis != target.Basis:
		return "its definition, or what valuesFrom reads, has changed"
	case !p.Def.BuiltIn() && before.Digest != target.Digest:
		return "the cluster's version or its APIs have changed"
	case p.Release.Head.Deployed() && p.Release.Head.Stamped():
		return "the chart of this addonctl differs"
	}
	return "someone else changed the release"
}

func minor(kubernetes string) string {
	v, err := version.ParseGeneric(kubernetes)
	if err != nil {
		return kubernetes
	}
	return version.MajorMinor(v.Major(), v.Minor()).String()
}

func (p *planner) deploy(writes []Write) {
	p.backUp(backup.Routine, "the damaged revisions of the release", p.Release.Damaged)
	p.addRelease(Deploy{Writes: writes, Deployment: p.deployment()})
	p.deleteDamaged()
}

func (p *planner) deleteDamaged() {
	for _, secret := range p.Release.Damaged {
		p.delete(secret, "Helm cannot read the revision that it holds")
	}
}

func (p *planner) deployment() helm.Deployment {
	set, applied := p.want.Set, p.next.Applied
	d := helm.Deployment{
		Chart: set.Chart, Addon: p.Def.Name, Earlier: p.Revisions, Failed: p.failedRevisions(),
		Objects: p.want.Released, Gated: set.Gated, Hooks: set.Hooks, Digest: set.Digest, Serial: p.next.Serial,
		Note: helm.Note{
			Reason: applied.Reason, Constraint: applied.Spec.Version, Kubernetes: applied.Kubernetes,
			TakesBack: p.rollingBack(), CertificateLifetime: set.Lifetime, Basis: applied.Basis, Sensitive: set.Sensitive,
		},
	}
	if spec := applied.Spec; !p.Def.BuiltIn() || !reflect.ValueOf(spec.Options).IsZero() {
		d.Note.Spec = new(spec.API())
	}
	if set.Declared != nil {
		d.Note.Declared = new(*set.Declared)
		d.Note.Declared.Frozen, d.Note.Declared.KeptSecrets = applied.Frozen, p.next.KeptSecrets
	}
	if p.resumes() {
		d.Earlier = d.Earlier[:len(d.Earlier)-1]
	}
	for _, fallback := range p.Record.Fallbacks(p.Now) {
		d.Keep = append(d.Keep, fallback.Digest)
	}
	return d
}

// addRelease adds the step that writes the objects of a new revision.
func (p *planner) addRelease(op Op) {
	action := report.Upgrade
	switch progress := cmp.Or(p.next.Progress, &record.Progress{}); {
	case progress.Operation == record.Adoption:
		action = report.Adopt
	case p.rollingBack():
		action = report.RollBack
	case !p.Release.Head.Installed(), progress.Operation == record.Install:
		action = report.Install
	}
	p.add(action, p.want.Set.Chart.Release.Ref(), p.next.Applied.Reason, p.releaseDiff(), op)
}

// releaseDiff shows a first install only in a dry run of a declared add-on, whose chart the user may not know.
func (p *planner) releaseDiff() string {
	before := cmp.Or(p.want.Before, p.want.Installed)
	if before == nil && (p.Def.BuiltIn() || !p.want.Request.DryRun) {
		return ""
	}
	var diff strings.Builder
	for _, after := range p.want.Set.Released {
		diff.WriteString(p.want.Secrets().Diff(before.Find(kube.Ref(after)), after))
	}
	return diff.String()
}
