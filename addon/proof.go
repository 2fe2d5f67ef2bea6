package addon

import (
	"context"
	"time"

	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Cluster is what a proof works on.
type Cluster interface {
	client.Client
	// Now is the API server's time.
	Now() time.Time
	// Read gets a path of the API server, and returns the body.
	Read(ctx context.Context, path string) ([]byte, error)
}

// Proof is a functional test of a running add-on. It changes nothing.
type Proof struct {
	// Name is what a chart's WaitsForAnnotation and a snapshot's probes call it.
	Name string
	// Component is what the proof tests. The proof runs only while that component is enabled.
	// It is empty for a proof of something that the add-on needs, whose failure never rolls a change back.
	Component string
	// Run tests the add-on that runs in the namespace. With no namespace it tests whichever install is there.
	Run func(ctx context.Context, c Cluster, namespace string) ProofResult
	// Rest is how long the manager trusts a pass of a proof that leaves errors in the add-on's log, while its pods are fine.
	Rest time.Duration
	// Rules are the permissions that Run needs.
	Rules []rbacv1.PolicyRule
	// RulesIn gives the namespace in which Run needs them, from that of the add-on. Nil, or an empty result, means everywhere.
	RulesIn func(namespace string) string
	// Causes are findings of the add-on's Check that explain a failure better than the proof can.
	Causes []Code
	// Incurable are such findings that no waiting cures.
	Incurable []Code
}

// WholeAddon is the Component of a proof that tests the add-on itself, and no single part of it.
const WholeAddon = "add-on"

// Verdict is the outcome of a proof.
type Verdict string

// The verdicts of a proof.
const (
	Passed Verdict = "passed"
	Failed Verdict = "failed"
	// Inconclusive means that something else answered first. It neither rolls back nor holds evictions.
	Inconclusive Verdict = "inconclusive"
	// NotPermitted means that the caller may not run the proof.
	NotPermitted Verdict = "skipped"
)

// ProofResult is a verdict with its evidence.
type ProofResult struct {
	Verdict Verdict
	// Finding explains any verdict but Passed.
	Finding Finding
	// Patience is how long the failure may last before waiting is pointless.
	Patience time.Duration
}

// FailedProof is the result of a proof that shows a fault.
func FailedProof(code Code, ref ObjectRef, message, remedy string, patience time.Duration) ProofResult {
	finding := Finding{Code: code, Severity: Error, Object: ref, Message: message, Remedy: remedy}
	return ProofResult{Verdict: Failed, Finding: finding, Patience: patience}
}

// InconclusiveProof is the result of a proof that shows nothing either way.
func InconclusiveProof(ref ObjectRef, message, remedy string, patience time.Duration) ProofResult {
	result := FailedProof(ProofInconclusive, ref, message, remedy, patience)
	result.Verdict = Inconclusive
	return result
}

// SkippedProof is the result of a proof that the caller may not run.
func SkippedProof(ref ObjectRef, message, remedy string) ProofResult {
	finding := Finding{Code: ProofSkipped, Severity: Info, Object: ref, Message: message, Remedy: remedy}
	return ProofResult{Verdict: NotPermitted, Finding: finding}
}
