package sizing

import (
	"fmt"
	"maps"
	"slices"

	"sigs.k8s.io/yaml"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor"
	"addonctl.dev/addonctl/doctor/snapshot"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/lifecycle/report"
	"addonctl.dev/addonctl/rightsize"
)

// trial looks for the fullest change of one VPA in which doctor finds no error.
type trial struct {
	*change
	// withheld is what the advice leaves out. excluded adds the resource that is dropped for an error.
	withheld exclusions
	// droppable are the resources without which it has not been tried yet.
	droppable []rightsize.Resource
	// objection is the first error, which may concern only one resource.
	objection *addon.Finding
}

func newTrial(c *change, s *snapshot.Snapshot) *trial {
	crd := s.Definition(snapshot.KindVPA)
	switch {
	case c.is(soaking):
	case isBatch(c.source()):
		// The next run gets the recommendation, and no running one is evicted.
		c.Mode = modeInitial
	case crd != nil && len(crd.UpdateModes) > 0 && !slices.Contains(crd.UpdateModes, modeInPlace):
		c.Mode = modeRecreate
	default:
		c.Mode = modeInPlace
	}
	return &trial{change: c, withheld: c.excluded, droppable: rightsize.Resources}
}

// runTrials examines all VPAs in each round, since a round indexes the whole snapshot. There are four rounds at most.
func runTrials(s *snapshot.Snapshot, open []*trial) error {
	for len(open) > 0 {
		changed := make([]*snapshot.VPA, len(open))
		for i, t := range open {
			var err error
			if changed[i], err = t.propose(); err != nil {
				return err
			}
		}
		var again []*trial
		for i, preview := range doctor.Previews(s, changed) {
			if t := open[i]; !t.settle(preview) {
				again = append(again, t)
			}
		}
		open = again
	}
	return nil
}

func (t *trial) propose() (*snapshot.VPA, error) {
	t.after = t.before.clone()
	if !t.is(soaking) {
		t.after.setMode(t.Mode)
		narrow(t.after, sizedContainers(t.advice), t.excluded)
	}
	return t.after.trimmed()
}

// foreseenHarm are the warnings that say that pods would swing, stay Pending or not be made. No soak is needed to learn that.
var foreseenHarm = []addon.Code{addon.HPAConflict, addon.RecommendationUnschedulable, addon.ResourceQuotaConflict, addon.LimitRangeConflict}

func objects(f addon.Finding) bool {
	return f.Severity == addon.Error || f.Severity == addon.Warning && slices.Contains(foreseenHarm, f.Code)
}

// settle reports false if there is something else to try.
func (t *trial) settle(preview doctor.Preview) bool {
	at := slices.IndexFunc(preview.Findings, objects)
	if at < 0 || t.is(soaking) {
		t.accept(preview)
		return true
	}
	objection := &preview.Findings[at]
	if objection.Code == addon.UpdateModeInvalid && t.Mode == modeInPlace {
		t.Mode = modeRecreate
		return false
	}
	if t.objection == nil {
		t.objection = objection
	}
	if t.dropResource() {
		return false
	}
	t.Outcome, t.Mode = report.LeftOut, ""
	t.Reason, t.Remedy = fmt.Sprintf("%s: %s", t.objection.Code, t.objection.Message), t.objection.Remedy
	return true
}

// dropResource leaves out the next resource without which something is still changed. It reports false if there is none.
func (t *trial) dropResource() bool {
	for len(t.droppable) > 0 {
		name := t.droppable[0]
		t.droppable = t.droppable[1:]
		t.excluded = exclusions{}
		for _, container := range sizedContainers(t.advice) {
			t.excluded[request{container, name}] = fmt.Sprintf("%s: %s", t.objection.Code, t.objection.Message)
		}
		maps.Copy(t.excluded, t.withheld)
		if t.changesSomething(t.excluded) {
			return true
		}
	}
	return false
}

func (t *trial) accept(preview doctor.Preview) {
	for _, fate := range preview.Pods {
		t.Pods = append(t.Pods, report.PodChange{Name: fate.Pod.Name, Action: report.PodAction(fate.Action), Why: fate.Why})
	}
	for _, f := range preview.Findings {
		if f.Code == addon.TooFewReplicas {
			// Doctor's patch also sets the mode, which would switch the VPA on without a record or a soak.
			f.Remedy = "Run more replicas, or first accept that a resize can take a pod down for a moment:\n" + fmt.Sprintf(
				`kubectl -n %s patch %s --type=merge -p '{"spec":{"updatePolicy":{"minReplicas":1}}}'`,
				shell.Quote(t.before.GetNamespace()), shell.Quote("vpa/"+t.VPA))
		}
		if f.Severity == addon.Warning {
			t.warnings = append(t.warnings, f)
		}
	}
	if t.is(soaking) {
		return
	}
	t.Requests = t.requests(t.excluded)
	keeper := t.before.keeper()
	if keeper == "" {
		return
	}
	t.Outcome, t.Patch = report.InGit, patchOf(t.after)
	t.Reason, t.Remedy = keeper+" owns its VPA, and would undo a change.", "Merge this into the VPA's source. No soak watches it there."
	if len(t.excluded) > 0 {
		t.Remedy += "\nCommit the resourcePolicy first, and the mode once the recommendation has lost what is left out."
	}
}

// due names the pods that VPA is expected to change.
func (c *change) due() (names []string) {
	for _, pod := range c.Pods {
		if pod.Action == report.InPlace || pod.Action == report.Evict {
			names = append(names, pod.Name)
		}
	}
	return names
}

// patchOf writes the fields that Apply sets, as a patch that Kustomize and kubectl take.
func patchOf(v vpa) string {
	spec := map[string]any{"updatePolicy": map[string]any{"updateMode": v.mode()}}
	if policy := v.policy(); policy != nil {
		spec["resourcePolicy"] = policy
	}
	// All of it was read from JSON, so it can be written.
	text, _ := yaml.Marshal(map[string]any{
		"apiVersion": v.GetAPIVersion(), "kind": v.GetKind(),
		"metadata": map[string]any{"name": v.GetName(), "namespace": v.GetNamespace()}, "spec": spec,
	})
	return string(text)
}
