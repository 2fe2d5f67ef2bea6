// Package declared builds the proofs that an AddonDefinition declares. None stores anything.
// No finding shows what the API server answered, since that may be a Secret's data.
package declared

import (
	"context"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
)

const (
	// requestTimeout is just above a webhook's default timeout.
	requestTimeout = 12 * time.Second
	// patience lets a controller issue a certificate or fill a cache after its pods are ready.
	patience = 60 * time.Second
)

// Problem is one mistake in a definition.
type Problem struct {
	Field *field.Path
	// Message names the cause and the cure.
	Message string
}

// outcome is a verdict with the words for it.
type outcome struct {
	verdict         addon.Verdict
	message, remedy string
}

var passed = outcome{verdict: addon.Passed}

// Proof builds a proof of the add-on. It is of no use if there are problems.
func Proof(def *addon.Definition, spec v1alpha1.Proof, at *field.Path) (addon.Proof, []Problem) {
	proof := addon.Proof{Name: spec.Name, Component: addon.WholeAddon}
	var run func(context.Context, addon.Cluster, string) outcome
	var problems []Problem
	switch {
	case spec.Denied != nil && spec.Admitted == nil && spec.Get == nil:
		var d *dryRun
		d, problems = newDenied(def, spec.Denied, at.Child("denied"))
		run, proof.Rules, proof.RulesIn = d.denied, d.rules(), d.namespace
	case spec.Admitted != nil && spec.Denied == nil && spec.Get == nil:
		var d *dryRun
		d, problems = newAdmitted(def, spec.Admitted, at.Child("admitted"))
		run, proof.Rules, proof.RulesIn = d.admitted, d.rules(), d.namespace
	case spec.Get != nil && spec.Denied == nil && spec.Admitted == nil:
		var g *get
		g, problems = newGet(spec.Get, at.Child("get"))
		run, proof.Rules, proof.RulesIn = g.run, g.target.rules(), func(string) string { return g.target.namespace }
	default:
		return proof, []Problem{{at, "give exactly one of denied, admitted and get"}}
	}
	proof.Run = func(ctx context.Context, c addon.Cluster, namespace string) addon.ProofResult {
		if namespace == "" {
			namespace = def.Namespace()
		}
		o := run(ctx, c, namespace)
		if ctx.Err() != nil {
			o = outcome{addon.Inconclusive, "it was interrupted", "try again"}
		}
		return o.result(def, spec.Name)
	}
	return proof, problems
}

func (o outcome) result(def *addon.Definition, name string) addon.ProofResult {
	finding := addon.Finding{
		Severity: addon.Error, Object: addon.ObjectRef{Kind: v1alpha1.DefinitionKind, Name: def.Name}, Remedy: o.remedy,
	}
	var how string
	switch o.verdict {
	case addon.Passed:
		return addon.ProofResult{Verdict: addon.Passed}
	case addon.Failed:
		finding.Code, how = addon.ProofFailed, "fails"
	case addon.Inconclusive:
		finding.Code, how = addon.ProofInconclusive, "has no verdict"
	case addon.NotPermitted:
		finding.Code, how = addon.ProofSkipped, "did not run"
		finding.Severity = addon.Info
	}
	finding.Message = fmt.Sprintf("the proof %q %s: %s", name, how, o.message)
	return addon.ProofResult{Verdict: o.verdict, Finding: finding, Patience: patience}
}
