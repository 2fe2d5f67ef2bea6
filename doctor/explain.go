package doctor

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/internal/check"
	"addonctl.dev/addonctl/doctor/internal/finding"
	"addonctl.dev/addonctl/doctor/internal/hpa"
	"addonctl.dev/addonctl/doctor/internal/vpa"
	"addonctl.dev/addonctl/doctor/snapshot"
)

// Explanation is one VPA, HPA or ScaledObject in full.
type Explanation struct {
	Target string `json:"target,omitempty"`
	// Mode, Owners and Requests are those of a VPA. Owners is a drawn tree.
	Mode     string        `json:"mode,omitempty"`
	Owners   string        `json:"owners,omitempty"`
	Requests []vpa.Request `json:"requests,omitempty"`
	// Pods says what the updater does with each pod of a VPA.
	Pods []PodAction `json:"pods,omitempty"`
	// Replicas and Metrics are those of an HPA or a ScaledObject.
	Replicas string   `json:"replicas,omitempty"`
	Metrics  []Metric `json:"metrics,omitempty"`
	// Next says what will happen to the pods of an object that works.
	Next string `json:"next,omitempty"`
}

// PodAction is what the updater does with one pod, and why.
type PodAction struct {
	Name   string     `json:"name"`
	Action vpa.Action `json:"action"`
	Why    string     `json:"why"`
}

// Metric is one metric of an HPA. Current is empty while the HPA shows <unknown>.
type Metric struct {
	Type    string `json:"type"`
	Name    string `json:"name"`
	Current string `json:"current,omitempty"`
	Target  string `json:"target,omitempty"`
}

// Explain examines one VPA, HPA or ScaledObject. It leaves out the findings that have no bearing on it.
// A key without a namespace stands for the only object of that name.
func Explain(s *snapshot.Snapshot, key snapshot.Key) (Diagnosis, error) {
	key, err := locate(s, key)
	if err != nil {
		return Diagnosis{}, err
	}
	x := begin(s)
	shared := len(x.Findings)
	var explanation Explanation
	var outcome check.Outcome
	switch key.Kind {
	case snapshot.KindVPA:
		exam := vpa.New(x.Context).Check(s.VPAs[key])
		explanation, outcome = explainVPA(s.VPAs[key], exam), exam.Outcome
	case snapshot.KindScaledObject:
		explanation, outcome = explainScaledObject(s, s.ScaledObjects[key]), hpa.New(x.Context).CheckScaledObject(s.ScaledObjects[key])
	default:
		explanation, outcome = explainHPA(s.HPAs[key]), hpa.New(x.Context).Check(s.HPAs[key])
	}
	x.record(key, outcome)
	causes := slices.DeleteFunc(slices.Clone(x.Findings[:shared]), func(f addon.Finding) bool { return f.Code != outcome.BlockedBy })
	x.Findings = append(causes, x.Findings[shared:]...)
	stopped := func(f addon.Finding) bool {
		stopsUpdater := f.Code == addon.TooFewReplicas || f.Code == addon.EvictionBlocked || f.Code == addon.NoPodsMatched
		return f.Severity == addon.Error || f.Severity == addon.Warning && stopsUpdater
	}
	if outcome != (check.Outcome{}) || slices.ContainsFunc(x.Findings, stopped) {
		explanation.Next = ""
	}
	diagnosis := x.end()
	diagnosis.Explanation = &explanation
	return diagnosis, nil
}

func explainVPA(v *snapshot.VPA, exam *vpa.Exam) Explanation {
	explanation := Explanation{Mode: exam.Mode(), Owners: exam.Tree(), Requests: exam.Requests(), Next: exam.Next()}
	for _, fate := range exam.Fates() {
		explanation.Pods = append(explanation.Pods, PodAction{fate.Pod.Name, fate.Action, fate.Why})
	}
	if v.Target != nil {
		explanation.Target = v.Target.String()
	}
	return explanation
}

func explainHPA(h *snapshot.HPA) Explanation {
	explanation := Explanation{
		Target: h.Target.String(), Replicas: fmt.Sprintf("%d, between %d and %d", h.CurrentReplicas, h.MinReplicas, h.MaxReplicas),
	}
	for _, m := range h.Metrics {
		name := m.Name
		if m.Container != "" {
			name += " of " + m.Container
		}
		explanation.Metrics = append(explanation.Metrics, Metric{string(m.Type), name, m.Current, m.Target})
	}
	for _, kind := range []string{"ScalingLimited", "AbleToScale"} {
		if condition, found := h.Conditions.Find(kind, true); found && condition.Message != "" {
			explanation.Next = "The HPA controller says: " + condition.Message + "."
			break
		}
	}
	return explanation
}

func locate(s *snapshot.Snapshot, key snapshot.Key) (snapshot.Key, error) {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(s.VPAs)), maps.Keys(s.HPAs))
	keys = slices.AppendSeq(keys, maps.Keys(s.ScaledObjects))
	slices.SortFunc(keys, snapshot.Key.Compare)
	var names, namespaces []string
	for _, k := range keys {
		if k.Kind == key.Kind && k.Name == key.Name {
			namespaces = append(namespaces, k.Namespace)
		} else if k.Kind == key.Kind && (key.Namespace == "" || k.Namespace == key.Namespace) {
			names = append(names, k.Name)
		}
	}
	if key.Namespace == "" && len(namespaces) == 1 {
		key.Namespace = namespaces[0]
	}
	hint := "check the name and the namespace"
	meant := finding.CorrectTypo(key.Name, names)
	switch {
	case slices.Contains(namespaces, key.Namespace):
		return key, nil
	case len(namespaces) > 0:
		hint = "that name is in " + finding.List(namespaces) + "; choose one with -n"
	case !s.Knows(key.Kind, cmp.Or(key.Namespace, s.Namespace)):
		hint = s.Why(key.Kind)
	case meant != "":
		hint = "did you mean " + meant + "?"
	}
	return key, fmt.Errorf("found no %s: %s", key, hint)
}
