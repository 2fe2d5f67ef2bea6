package output

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/internal/values"
	"addonctl.dev/addonctl/lifecycle/report"
)

var phaseColors = map[v1alpha1.Phase]color{
	v1alpha1.PhaseReady: green, v1alpha1.PhaseProgressing: yellow, v1alpha1.PhaseDegraded: red,
	v1alpha1.PhaseBlocked: red, v1alpha1.PhaseDisabled: faint,
}

// Status adds the problems, a row for each add-on, and what else is worth knowing.
func (t *Text) Status(status *report.Status, detailed bool) {
	problems, notes := split(Gather(status.Addons).Findings)
	t.Findings(problems)
	t.addons(status.Addons)
	for _, a := range status.Addons {
		if detailed {
			t.details(a)
		}
	}
	t.Findings(notes)
	t.Skipped(Gather(status.Addons).Skipped)
	t.Paragraph()
	t.Sentence("Kubernetes %s. %s", status.KubernetesVersion, managerSentence(status.Manager))
}

func managerSentence(m report.Manager) string {
	switch {
	case m.Unknown != "":
		return "Whether a manager is watching is unknown: " + m.Unknown
	case m.Watching && m.Identity != "":
		return "The manager " + m.Identity + " is watching."
	case m.Watching:
		return "A manager is watching."
	}
	return "No manager is watching."
}

// Gather merges the findings and the skipped checks of add-ons.
func Gather(addons []report.Addon) (all addon.Report) {
	for _, a := range addons {
		all.Merge(addon.Report{Findings: a.Findings, Skipped: a.Skipped})
	}
	return all
}

// Summary sums add-ons up in one line.
func Summary(addons []report.Addon) string {
	parts := make([]string, len(addons))
	for i, a := range addons {
		parts[i] = strings.Join(strings.Fields(a.Name+" "+a.Version+" "+string(a.Phase)), " ")
	}
	return strings.Join(parts, ", ")
}

func (t *Text) addons(addons []report.Addon) {
	rows, colors := make([][]string, len(addons)), map[cell]color{}
	for i, a := range addons {
		rows[i] = []string{a.Name, string(a.Phase), a.Version, a.Namespace, pods(a.Components), proofs(a.Proofs), marks(a)}
		colors[cell{i, 1}], colors[cell{i, 6}] = phaseColors[a.Phase], yellow
	}
	t.table([]string{"NAME", "PHASE", "VERSION", "NAMESPACE", "PODS", "PROOFS", "NOTE"}, rows, colors)
}

func pods(components []report.Component) string {
	if len(components) == 0 {
		return ""
	}
	var ready, desired int32
	for _, c := range components {
		ready, desired = ready+c.Ready, desired+c.Desired
	}
	return fmt.Sprintf("%d/%d", ready, desired)
}

// proofs names those that did not pass, and counts the rest.
func proofs(all []report.Proof) string {
	var parts []string
	for _, p := range all {
		if p.Verdict != addon.Passed {
			parts = append(parts, p.Name+" "+string(p.Verdict))
		}
	}
	if passed := len(all) - len(parts); passed > 0 {
		parts = append(parts, fmt.Sprintf("%d passed", passed))
	}
	return strings.Join(parts, ", ")
}

func marks(a report.Addon) string {
	var parts []string
	for mark, applies := range map[string]bool{
		"paused": a.Paused, "evictions paused": a.EvictionsPaused, "evictions held": a.EvictionsHeld,
		"unmanaged":                   a.Enabled && !a.Managed,
		"someone else's install runs": slices.ContainsFunc(a.Findings, func(f addon.Finding) bool { return f.Code == addon.OtherInstall }),
	} {
		if applies {
			parts = append(parts, mark)
		}
	}
	slices.Sort(parts)
	return strings.Join(parts, ", ")
}

func (t *Text) details(a report.Addon) {
	var components, settings [][]string
	for _, c := range a.Components {
		components = append(components, []string{c.Name, pods([]report.Component{c}), c.Image})
	}
	leaves := values.Leaves(a.Values)
	for _, key := range slices.Sorted(maps.Keys(leaves)) {
		// A line may break after each comma of a list or a map.
		encoded, _ := json.MarshalIndent(leaves[key], "", "") // Values come from JSON.
		settings = append(settings, []string{key, strings.NewReplacer(",\n", ", ", "\n", "").Replace(string(encoded))})
	}
	t.Table([]string{"COMPONENT", "PODS", "IMAGE"}, components)
	t.Table([]string{"SETTING", "VALUE"}, settings)
	if a.CertificateExpires != nil {
		t.Paragraph()
		t.Line("The certificate of %s expires at %s.", a.Name, moment(*a.CertificateExpires))
	}
}

func moment(at time.Time) string {
	if at.IsZero() {
		return ""
	}
	return at.UTC().Format(time.RFC3339)
}
