package vpa

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/internal/finding"
	"addonctl.dev/addonctl/doctor/internal/running"
	"addonctl.dev/addonctl/doctor/snapshot"
)

// unavailableField finds a field that the running VPA does not have, or has behind a closed gate.
func (e *Exam) unavailableField() obstacle {
	remove := "remove the field:\n" + finding.Kubectl("edit", e.vpa.Key)
	for _, field := range e.vpa.NewerFields {
		if old := olderThan(e.watching, snapshot.AdmissionController, field.Since); old != nil {
			return obstacle{
				fmt.Sprintf("The field %s needs VPA %s, and %s runs %s. So it has no effect.", field.Name, field.Since, old.Key, old.Version),
				"Upgrade VPA and its CRDs, or " + remove,
			}
		}
		if e.gateClosed(snapshot.AdmissionController, field.Gate) {
			return obstacle{
				fmt.Sprintf("The admission controller refuses this VPA: the field %s needs the feature gate %s.", field.Name, field.Gate),
				fmt.Sprintf("Give VPA's components --feature-gates=%s=true, or %s", field.Gate, remove),
			}
		}
	}
	return obstacle{}
}

// gateClosed reports whether a program of a known version runs without an alpha feature gate.
func (e *Exam) gateClosed(program, gate string) bool {
	return slices.ContainsFunc(e.watching.Of(program), func(c *running.Component) bool { return c.Version != "" && !c.Gate(gate, false) })
}

func refusedValue(v *snapshot.VPA) string {
	for _, field := range v.NewerFields {
		if field.Invalid != "" {
			return field.Name + " " + field.Invalid
		}
	}
	for _, requirement := range v.EvictionRequirements {
		if requirement.Change != targetHigher && requirement.Change != targetLower {
			return fmt.Sprintf("an eviction requirement asks for %q, and only %s and %s exist", requirement.Change, targetHigher, targetLower)
		}
	}
	return ""
}

// knownResources checks the names in controlledResources. It returns false if the VPA is refused, or controls less than was meant.
func (e *Exam) knownResources() bool {
	var unknown, commands []string
	harmless := true
	for i, p := range e.vpa.Policies {
		written := ptr.Deref(p.Resources, nil)
		strange := slices.DeleteFunc(slices.Clone(written), func(name corev1.ResourceName) bool { return slices.Contains(resources, name) })
		if len(strange) == 0 {
			continue
		}
		for _, name := range strange {
			unknown = append(unknown, strconv.Quote(string(name)))
		}
		meant := meantResources(written)
		harmless = harmless && len(meant) == len(written)-len(strange)
		commands = append(commands, e.replaceInPolicy(i, "controlledResources", `["`+strings.Join(meant, `","`)+`"]`))
	}
	if len(unknown) == 0 {
		return true
	}
	const effect = "Up to 1.7, VPA ignores any other name and so sets no such request. From 1.8 it refuses a new VPA with one."
	severity := addon.Error
	if stored := !e.vpa.Created.IsZero() || !e.silent(); harmless && (stored || e.before(snapshot.AdmissionController, "1.8")) {
		severity = addon.Warning
	}
	e.report(addon.UpdateModeInvalid, severity,
		fmt.Sprintf("controlledResources names %s, and only cpu and memory exist. %s", finding.List(unknown), effect),
		steps("Correct the list:", steps(commands...)))
	return severity != addon.Error
}

// meantResources reads names such as CPU, mem and requests.memory. A list without any stands for the default, which is both.
func meantResources(written []corev1.ResourceName) []string {
	var meant []string
	for _, name := range resources {
		resembles := func(w corev1.ResourceName) bool { return finding.CorrectTypo(string(w), []string{string(name)}) != "" }
		if slices.ContainsFunc(written, resembles) {
			meant = append(meant, string(name))
		}
	}
	if len(meant) == 0 {
		return []string{string(cpu), string(memory)}
	}
	return meant
}
