package vpa

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/version"

	"addonctl.dev/addonctl/doctor/internal/running"
	"addonctl.dev/addonctl/doctor/snapshot"
)

// olderThan returns a component that runs a program in a version before the given one, or nil.
// Where that program is not in sight, the others tell the version. Without any, the newest VPA is assumed.
func olderThan(components running.Components, program, number string) *running.Component {
	if own := components.Of(program); len(own) > 0 {
		components = own
	}
	if i := slices.IndexFunc(components, func(c *running.Component) bool { return c.Before(number) }); i >= 0 {
		return components[i]
	}
	return nil
}

// before reports whether the program that serves this VPA is known to be older than a version.
func (e *Exam) before(program, number string) bool {
	return olderThan(e.watching, program, number) != nil
}

// flag is the value of a flag of the program that serves this VPA, or "".
func (e *Exam) flag(program, name string) string {
	for _, c := range e.watching {
		if c.Component == program && (program != snapshot.Recommender || c.RecommenderName() == e.recommenderName()) {
			return c.Flags[name]
		}
	}
	return ""
}

// kubernetesBefore reports whether the cluster is known to be older than a minor version of Kubernetes 1.
func (c *Checker) kubernetesBefore(minor uint) bool {
	return c.kubernetes != nil && c.kubernetes.LessThan(version.MajorMinor(1, minor))
}
