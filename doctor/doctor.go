// Package doctor says why a VPA or an HPA does not work, and what cures it. Its only input is a snapshot.
//
// Package collect reads a snapshot from a cluster, and package manifests from files. The checks are in internal:
// vpa and hpa for each object, install and metrics for the whole cluster.
package doctor

import (
	"cmp"
	"slices"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/folder"
	"addonctl.dev/addonctl/doctor/internal/check"
	"addonctl.dev/addonctl/doctor/internal/hpa"
	"addonctl.dev/addonctl/doctor/internal/vpa"
	"addonctl.dev/addonctl/doctor/snapshot"
)

// Diagnosis is the findings, the most severe first, and the state of each VPA and HPA.
type Diagnosis struct {
	addon.Report
	Objects []Object `json:"objects"`
	// Input counts the files that were read.
	Input *folder.Tally `json:"input,omitempty"`
	// Explanation is set when one object was asked for.
	Explanation *Explanation `json:"explanation,omitempty"`
}

// State says whether a VPA or an HPA works.
type State string

// The states of an object.
const (
	// Healthy means that no check that ran found anything wrong.
	Healthy State = "Healthy"
	// Faulty means that an error or a warning names the object.
	Faulty State = "Faulty"
	// Blocked means that a finding on another object keeps this one from working.
	Blocked State = "Blocked"
	// Unclear means that the object may not work, and no check found a cause.
	Unclear State = "Unclear"
)

// Object is a VPA or an HPA that was examined.
type Object struct {
	addon.ObjectRef
	State State `json:"state"`
	// Reason is the code that blocks the object, or what is unclear about it.
	Reason string `json:"reason,omitempty"`
	// File and Line say where the object is written. Build is the overlay or the chart that makes it.
	File  string `json:"file,omitempty"`
	Line  int    `json:"line,omitempty"`
	Build string `json:"build,omitempty"`
}

// Examine runs the cluster-wide checks, and those of each VPA and HPA in a namespace, or in all if that is empty.
func Examine(s *snapshot.Snapshot, namespace string) Diagnosis {
	x := begin(s)
	vpas := vpa.New(x.Context)
	for _, v := range s.VPAs.Sorted() {
		if namespace == "" || v.Namespace == namespace {
			x.record(v.Key, vpas.Check(v).Outcome)
		}
	}
	vpas.CheckCrashes()
	x.noteFaulty()
	scalers := hpa.New(x.Context)
	for _, object := range s.ScaledObjects.Sorted() {
		if namespace == "" || object.Namespace == namespace {
			x.record(object.Key, scalers.CheckScaledObject(object))
		}
	}
	for _, h := range s.HPAs.Sorted() {
		if namespace == "" || h.Namespace == namespace {
			x.record(h.Key, scalers.Check(h))
		}
	}
	// Saved from one namespace, a snapshot knows the kinds there and not everywhere.
	scope := cmp.Or(namespace, s.Namespace)
	hasVPAs, hasHPAs := x.Knows(snapshot.KindVPA, scope, vpa.Codes...), x.Knows(snapshot.KindHPA, scope, hpa.Codes...)
	hasScaledObjects := x.Knows(snapshot.KindScaledObject, scope, hpa.ScaledObjectCodes...)
	if !hasVPAs && !hasHPAs && !hasScaledObjects {
		x.Skip(s.Why(snapshot.KindVPA), sharedCodes...)
	}
	x.addOtherFaults(namespace)
	return x.end()
}

// sharedCodes are the checks that are skipped when neither the VPAs nor the HPAs were read.
var sharedCodes = []addon.Code{
	addon.TargetNotFound, addon.TargetNotScalable, addon.TargetSelectorEmpty, addon.MetricsAPIMissing, addon.NodeMetricsMissing,
	addon.FieldUnknown, addon.ReplicasContested,
}

type examination struct {
	*check.Context
	objects []Object
	// recorded counts the findings of the cluster-wide checks and of the objects that are done.
	recorded int
	// faults are those of the manifests that are not among the findings yet.
	faults map[addon.ObjectRef][]addon.Finding
	// faulty holds the objects that an error or a warning names. The check of one scaler may name another.
	faulty map[addon.ObjectRef]bool
}

func begin(s *snapshot.Snapshot) *examination {
	shared := CheckVPAInstall(s)
	x := &examination{Context: check.NewContext(s, shared), objects: []Object{}, faults: faultsByObject(s), faulty: map[addon.ObjectRef]bool{}}
	x.noteFaulty()
	return x
}

func (x *examination) noteFaulty() {
	for _, f := range x.Findings[x.recorded:] {
		x.faulty[f.Object] = x.faulty[f.Object] || f.Severity != addon.Info
	}
	x.recorded = len(x.Findings)
}

// record notes the state of the object that was just checked.
func (x *examination) record(key snapshot.Key, outcome check.Outcome) {
	if x.asWritten(key) {
		outcome.Doubt = filledInLater
	}
	x.noteFaulty()
	object := Object{ObjectRef: key.Ref(), State: Healthy}
	switch {
	case x.faulty[object.ObjectRef]:
		object.State = Faulty
	case outcome.BlockedBy != "":
		object.State, object.Reason = Blocked, string(outcome.BlockedBy)
	case outcome.Doubt != "":
		object.State, object.Reason = Unclear, outcome.Doubt
	}
	x.objects = append(x.objects, object)
}

func (x *examination) end() Diagnosis {
	findings := append([]addon.Finding{}, x.Findings...)
	slices.SortStableFunc(findings, addon.BySeverity)
	// A check with a finding is not listed as skipped, unless it may have been skipped for another object.
	found := map[addon.Code]bool{}
	for _, f := range findings {
		found[f.Code] = len(x.objects) <= 1
	}
	skipped := slices.DeleteFunc(append([]addon.Skipped{}, x.Skipped...), func(s addon.Skipped) bool { return found[s.Code] })
	return Diagnosis{Report: addon.Report{Findings: findings, Skipped: skipped}, Objects: x.objects}
}
