package vpa

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/internal/finding"
	"addonctl.dev/addonctl/doctor/snapshot"
)

const modePath = "spec.updatePolicy.updateMode"

var modes = []string{modeOff, modeInitial, modeRecreate, modeInPlaceOrRecreate, modeInPlace, modeAuto}

func knownMode(v *snapshot.VPA) bool { return v.Mode == "" || slices.Contains(modes, v.Mode) }

// validSpec checks what the CRD's schema and the admission controller check.
func (e *Exam) validSpec() bool {
	v := e.vpa
	invalid := func(message, remedy string) bool {
		e.report(addon.UpdateModeInvalid, addon.Error, message, remedy)
		return false
	}
	switch {
	case len(v.Booleans) > 0:
		return invalid(fmt.Sprintf("%s is a boolean, not a mode: Kubernetes reads an unquoted Off as false, and refuses the VPA.",
			finding.List(v.Booleans)),
			`Write the mode in quotes: "Off".`)
	case !knownMode(v):
		remedy := "Choose one of \"Off\", Initial, Recreate and InPlaceOrRecreate."
		if meant := finding.CorrectTypo(v.Mode, modes); meant != "" {
			remedy = fmt.Sprintf("Write %q:\n%s", meant, finding.Patch(v.Key, modePath, meant))
		}
		return invalid(fmt.Sprintf("There is no updateMode %q.", v.Mode), remedy)
	case v.HasUpdatePolicy && v.Mode == "" && v.Created.IsZero() && len(v.Conditions) == 0:
		// Once it is stored, such a VPA works as Recreate.
		return invalid("updatePolicy has no updateMode, so the admission controller refuses the VPA.", "Add updateMode: Recreate.")
	}
	if o := e.unavailableField(); o.why != "" {
		return invalid(o.why, o.remedy)
	}
	if why := cmp.Or(refusal(v), refusedValue(v)); why != "" {
		return invalid("The cluster refuses this VPA: "+why+".", "Correct that field:\n"+finding.Kubectl("edit", v.Key))
	}
	if !e.knownResources() {
		return false
	}
	if why := e.modeUnavailable(); why != "" {
		return invalid(fmt.Sprintf("The updateMode %s is not available: %s.", v.Mode, why),
			"Use Recreate until that changes:\n"+finding.Patch(v.Key, modePath, modeRecreate))
	}
	if v.Mode == modeAuto {
		e.report(addon.UpdateModeInvalid, addon.Info, "The updateMode Auto is deprecated. It acts as Recreate.",
			"Say so:\n"+finding.Patch(v.Key, modePath, modeRecreate))
	}
	return true
}

func refusal(v *snapshot.VPA) string {
	if v.MinReplicas != nil && *v.MinReplicas < 1 {
		return "updatePolicy.minReplicas must be at least 1"
	}
	if len(v.Recommenders) > 1 {
		return "it names more than one recommender"
	}
	for _, p := range v.Policies {
		switch {
		case p.Container == "":
			return "a container policy has no containerName"
		case !slices.Contains([]string{"", modeAuto, modeOff}, p.Mode):
			return fmt.Sprintf("the policy for %q has the mode %q, and only Auto and \"Off\" exist", p.Container, p.Mode)
		case !slices.Contains([]string{"", requestsOnly, "RequestsAndLimits"}, p.Values):
			return fmt.Sprintf("the policy for %q has the controlledValues %q, and only RequestsAndLimits and RequestsOnly exist",
				p.Container, p.Values)
		case p.Fraction != "":
			return fmt.Sprintf("the policy for %q has the bound %s, which is no whole number of millicores or bytes", p.Container, p.Fraction)
		case p.Mode == modeOff && p.Values == "RequestsAndLimits":
			return fmt.Sprintf("the policy for %q is Off and still sets controlledValues", p.Container)
		}
		for _, name := range resources {
			if most, set := p.Max.Get(name); set && most < amount(p.Min, name) {
				return fmt.Sprintf("the policy for %q has a maxAllowed of %s below its minAllowed", p.Container, name)
			}
		}
	}
	return ""
}

func (e *Exam) modeUnavailable() string {
	mode := e.vpa.Mode
	if !strings.HasPrefix(mode, modeInPlace) {
		return ""
	}
	since := map[string]string{modeInPlaceOrRecreate: "1.4", modeInPlace: "1.7"}[mode]
	actors := e.watching.Of(snapshot.Updater, snapshot.AdmissionController)
	for _, c := range actors {
		if c.Before(since) {
			return fmt.Sprintf("%s runs VPA %s, and the mode came in %s", c.Key, c.Version, since)
		}
		if !c.Gate(mode, mode == modeInPlaceOrRecreate && !c.Before("1.5")) {
			return fmt.Sprintf("%s lacks --feature-gates=%s=true", c.Key, mode)
		}
	}
	if len(actors) == 0 {
		e.Skip(e.whyNoComponents(), addon.UpdateModeInvalid)
	}
	if e.kubernetesBefore(33) {
		return "resizing in place needs Kubernetes 1.33, and the cluster has " + e.kubernetes.String()
	}
	crd := e.Snapshot.Definition(snapshot.KindVPA)
	if crd != nil && len(crd.UpdateModes) > 0 && !slices.Contains(crd.UpdateModes, mode) && !e.Reported(addon.CRDOutdated) {
		return "VPA's CRD admits only " + strings.Join(crd.UpdateModes, ", ")
	}
	return ""
}

// wins reports whether no older VPA takes the target's pods.
func (e *Exam) wins() bool {
	v := e.vpa
	winner := cmp.Or(e.winners[targetID{v.Namespace, v.Target.Kind, v.Target.Name}], v)
	if winner.Key == v.Key {
		return true
	}
	message := fmt.Sprintf("The VPA %s has the same target, %s, and comes first by age and name. Only that one is applied.",
		winner.Name, v.Target)
	remedy := fmt.Sprintf("Move what you need into %s. Then delete this VPA, or keep it for its recommendation:\n%s",
		winner.Name, finding.Patch(v.Key, modePath, modeOff))
	switch {
	case !winner.Applies():
		message += " It is Off, but from VPA 1.7 its startupBoost makes it take the pods."
		remedy = "Move its startupBoost into this VPA, then delete it:\n" + finding.Kubectl("delete", winner.Key)
	case v.Boosts():
		remedy = fmt.Sprintf("Move the startupBoost, and what else you need, into %s. Then delete this VPA:\n%s",
			winner.Name, finding.Kubectl("delete", v.Key))
	case v.Updates() && !winner.Updates() && !winner.Boosts():
		message += " This one still evicts the pods, which come back with the other's requests."
	}
	e.report(addon.DuplicateVPA, addon.Error, message, remedy)
	return false
}
