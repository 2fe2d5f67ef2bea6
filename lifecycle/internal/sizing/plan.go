package sizing

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor"
	"addonctl.dev/addonctl/doctor/snapshot"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/internal/suggest"
	"addonctl.dev/addonctl/lifecycle/report"
	"addonctl.dev/addonctl/rightsize"
)

// Selection chooses the VPAs of a command.
type Selection struct {
	rightsize.Scope
	// Names are VPAs in the scope's namespace. They need not be ours.
	Names []string
}

// check refuses a name that no VPA has.
func (s Selection) check(all map[snapshot.Key]vpa) error {
	for _, name := range s.Names {
		if _, found := all[s.key(name)]; found {
			continue
		}
		message := fmt.Sprintf("there is no VPA %.80q in the namespace %s", name, s.Namespace)
		var names []string
		for key := range all {
			names = append(names, key.Name)
		}
		if len(names) > 0 {
			message += "; " + suggest.Advice(name, slices.Sorted(slices.Values(names)), strconv.Quote)
		}
		return &report.InputError{Message: message}
	}
	return nil
}

func (s Selection) key(name string) snapshot.Key {
	return snapshot.Key{Kind: snapshot.KindVPA, Namespace: s.Namespace, Name: name}
}

func (s Selection) names(v *snapshot.VPA) bool { return slices.Contains(s.Names, v.Name) }

// plan is what Apply would do.
type plan struct {
	changes []*change
	// unproven says why the webhook cannot be relied on. It is nil if it can, or if nothing needs it.
	unproven *addon.Finding
}

// change is the plan for one workload.
type change struct {
	report.SizedWorkload
	advice *rightsize.Workload
	// before and after are its VPA. record is that of before, or nil.
	before, after vpa
	record        *record
	excluded      exclusions
	warnings      []addon.Finding
}

// makePlan does no I/O. The workloads that an earlier run left unfinished come first, and then the others as a report has them.
func makePlan(s *snapshot.Snapshot, all map[snapshot.Key]vpa, o ApplyOptions) (*plan, error) {
	if err := o.check(all); err != nil {
		return nil, err
	}
	p := &plan{}
	advice := rightsize.Advise(s, rightsize.Options{Scope: o.Scope, MinHistory: o.MinHistory})
	var trials []*trial
	for i := range advice.Workloads {
		c := consider(&advice.Workloads[i], all, o.Selection)
		if c == nil {
			continue
		}
		p.changes = append(p.changes, c)
		if c.Outcome == report.Planned && !c.is(restoring) {
			trials = append(trials, newTrial(c, s))
		}
	}
	p.addStrays(o.Selection)
	if len(trials) > 0 {
		p.unproven = unproven(s)
	}
	slices.SortStableFunc(p.changes, func(a, b *change) int { return cmp.Compare(a.rank(), b.rank()) })
	return p, runTrials(s, trials)
}

func (c *change) is(s stage) bool { return c.record != nil && c.record.Stage == s }

// keepTo leaves a workload out if it would now change a request that the user has seen as left out.
func (c *change) keepTo(shown *change) {
	for _, now := range c.Requests {
		promised := slices.ContainsFunc(shown.Requests, func(r report.RequestChange) bool {
			return r.Container == now.Container && r.Resource == now.Resource && r.LeftOut != ""
		})
		if c.Outcome == report.Planned && now.To != "" && promised {
			c.Outcome, c.Mode, c.Pods = report.LeftOut, "", nil
			c.Reason = fmt.Sprintf("The plan left out the %s of %s, which VPA would now change.", now.Resource, now.Container)
			c.Remedy = "Run the command again, to see the new plan."
		}
	}
}

func (c *change) rank() int {
	switch {
	case c.is(restoring):
		return 0
	case c.is(soaking):
		return 1
	}
	return 2
}

// consider decides what can be decided from the VPA and the advice alone. It returns nil for a workload that is not selected.
func consider(w *rightsize.Workload, all map[snapshot.Key]vpa, selection Selection) *change {
	chosen, named := w.Source.VPA(), len(selection.Names) > 0
	if named {
		i := slices.IndexFunc(w.Source.VPAs, selection.names)
		if i < 0 {
			return nil
		}
		chosen = w.Source.VPAs[i]
	}
	c := &change{SizedWorkload: report.SizedWorkload{Object: w.Object, Outcome: report.LeftOut}, advice: w}
	if chosen == nil || all[chosen.Key].Unstructured == nil {
		c.Reason = "No VPA observes it."
		return c
	}
	c.VPA, c.before = chosen.Name, all[chosen.Key]
	var err error
	if c.record, err = c.before.record(); err != nil {
		c.Reason = fmt.Sprintf("The VPA %s cannot be used: %v.", c.VPA, err)
		return c
	}
	if c.record == nil || !c.considerRecord(named) {
		c.considerAnew(chosen, named)
	}
	return c
}

// considerRecord reports whether an earlier run settles what becomes of the workload.
func (c *change) considerRecord(named bool) bool {
	switch r := c.record; {
	case r.Stage == restoring && r.Harm != "":
		c.Outcome, c.Reason = report.Planned, "An earlier run began to step it back: "+r.Harm+"."
	case r.Stage == restoring:
		c.Reason, c.Remedy = "An undo is not finished.", command("undo", c.before.key())
	case r.Stage == steppedBack && !named:
		c.Reason, c.Remedy = "It was stepped back: "+r.Harm+".", "To try again, name it:\n"+command("apply", c.before.key())
	case r.Stage == soaking && c.before.mode() != r.Mode:
		c.Outcome, c.Mode, c.Reason = report.Planned, c.before.mode(), "An earlier run did not finish its soak."
	case r.Stage == applied && c.before.mode() != r.Mode:
		c.Outcome, c.Reason = report.Unchanged, "Its VPA acts already."
	case r.Stage == soaking, r.Stage == applied:
		c.Reason, c.Remedy = "Its VPA was switched back by hand.", "Give the pods their requests back first:\n"+command("undo", c.before.key())
	default:
		return false
	}
	return true
}

func (c *change) considerAnew(chosen *snapshot.VPA, named bool) {
	source := c.advice.Source
	c.excluded = withheld(c.advice)
	switch {
	case source.Obstacle != nil:
		c.Reason, c.Remedy = source.Obstacle.Message, source.Obstacle.Remedy
	case chosen != source.VPA():
		c.Reason, c.Remedy = fmt.Sprintf("The VPA %s is not the one that serves it.", chosen.Name), doctorCommand(chosen.Key)
	case chosen.Updates() || chosen.Applies() && isBatch(source):
		c.Outcome, c.Reason = report.Unchanged, "Its VPA acts already."
	case chosen.Labels["creator"] == "Fairwinds" && chosen.Labels["source"] == "goldilocks":
		c.Reason = "Goldilocks owns its VPA, and would write the mode and the policy back in the middle of a soak."
		c.Remedy = "Turn Goldilocks off for the namespace, and once its VPAs are gone, make new ones:\n" +
			"addonctl rightsize observe -n " + shell.Quote(chosen.Namespace)
	case !named && !isOurs(chosen.Labels) && c.record == nil:
		c.Reason, c.Remedy = "Its VPA is not ours.", "To let it act, name it:\n"+command("apply", chosen.Key)
	case source.Selector == nil:
		c.Reason = "Its pods cannot be watched, since its selector could not be read."
	case len(chosen.Recommendations) == 0:
		c.Reason = "Its VPA has no recommendation yet."
	case c.changesSomething(c.excluded), named && len(c.excluded) == 0:
		c.Outcome = report.Planned
	case len(c.requests(c.excluded)) > 0:
		c.Reason, c.Requests = "Each change is left out.", c.requests(c.excluded)
	default:
		c.Outcome, c.Reason = report.Unchanged, "Its requests fit."
	}
}

// addStrays lists the named VPAs that belong to no workload of the scope.
func (p *plan) addStrays(selection Selection) {
	for _, name := range selection.Names {
		if !slices.ContainsFunc(p.changes, func(c *change) bool { return c.VPA == name }) {
			p.changes = append(p.changes, &change{SizedWorkload: report.SizedWorkload{
				Object: selection.key(name).Ref(), VPA: name, Outcome: report.LeftOut,
				Reason: "It serves none of the selected workloads.", Remedy: doctorCommand(selection.key(name)),
			}})
		}
	}
}

func command(verb string, key snapshot.Key) string {
	return fmt.Sprintf("addonctl rightsize %s -n %s %s", verb, shell.Quote(key.Namespace), shell.Quote(key.Name))
}

// unproven returns nil if the webhook has passed its proof. Without it, an evicted pod comes back unchanged, again and again.
func unproven(s *snapshot.Snapshot) *addon.Finding {
	probe, ran := s.Probes["webhook"]
	if probe.Passed {
		return nil
	}
	if !ran {
		probe.Detail = "its proof gave no verdict; it needs list on mutatingwebhookconfigurations, and create on VPAs in kube-system"
	}
	return &addon.Finding{
		Code: addon.WebhookUnreachable, Severity: addon.Error,
		Message: "Nothing is changed until VPA's webhook is proven: " + probe.Detail + ".", Remedy: "addonctl doctor -A",
	}
}

// withheld lists the requests whose advice speaks against letting VPA act.
func withheld(w *rightsize.Workload) exclusions {
	excluded := exclusions{}
	for i := range w.Containers {
		c := &w.Containers[i]
		for name, why := range c.Barred {
			excluded[request{c.Name, name}] = why
		}
		for name, why := range c.Withheld {
			if why.Reason.Objects() {
				excluded[request{c.Name, name}] = why.Message
			}
		}
	}
	// A container without a recommendation, such as a sidecar, needs no policy.
	maps.DeleteFunc(excluded, func(r request, _ string) bool { return !slices.Contains(sizedContainers(w), r.container) })
	return excluded
}

func sizedContainers(w *rightsize.Workload) (names []string) {
	for i := range w.Containers {
		if len(w.Containers[i].Target) > 0 {
			names = append(names, w.Containers[i].Name)
		}
	}
	return names
}

func (c *change) changesSomething(excluded exclusions) bool {
	return slices.ContainsFunc(c.requests(excluded), func(r report.RequestChange) bool { return r.To != "" })
}

// requests lists what VPA would change, and what it is kept from.
func (c *change) requests(excluded exclusions) (changes []report.RequestChange) {
	for i := range c.advice.Containers {
		container := &c.advice.Containers[i]
		for _, name := range rightsize.Resources {
			row := report.RequestChange{Container: container.Name, Resource: string(name), LeftOut: excluded[request{container.Name, name}]}
			if from := container.Requests[name]; from > 0 {
				row.From = snapshot.Format(name, from)
			}
			if _, advised := container.Advice[name]; advised && row.LeftOut == "" {
				c.describeMove(&row, container, name)
			}
			if row.To != "" || row.LeftOut != "" {
				changes = append(changes, row)
			}
		}
	}
	return changes
}

// describeMove gives VPA's own target, which is not rounded as the advice is.
func (c *change) describeMove(row *report.RequestChange, container *rightsize.Container, name rightsize.Resource) {
	values := c.advice.Source.VPA().Policy(container.Name).Values
	keepsLimit := values == "RequestsOnly" || values == "" && isOurs(c.before.GetLabels())
	target, limit := container.Target[name], container.Limits[name]
	switch {
	case keepsLimit && container.Noted(name, rightsize.LosesGuarantee):
		row.To, row.Note = snapshot.Format(name, target), "the pods' QoS class changes from Guaranteed to Burstable"
	case limit == 0, keepsLimit && target <= limit:
		row.To = snapshot.Format(name, target)
	case !keepsLimit:
		row.To, row.Note = snapshot.Format(name, target), "this VPA moves the limit in proportion"
	case container.Requests[name] < limit:
		row.To, row.Note = snapshot.Format(name, limit), "the limit holds it below the target of "+snapshot.Format(name, target)
	default:
		row.LeftOut = fmt.Sprintf("it is at its limit, which must rise to %s first", snapshot.Format(name, target))
	}
}

func (c *change) source() *doctor.Workload { return c.advice.Source }
