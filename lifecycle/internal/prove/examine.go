package prove

import (
	"context"
	"slices"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/report"
)

// Examine looks at the rollouts, and then runs the proofs of the enabled components.
func Examine(ctx context.Context, c *kube.Cluster, set *desire.Set, o Options) (Health, error) {
	if !set.Def.BuiltIn() {
		return examineDeclared(ctx, c, set, o)
	}
	var h Health
	rollouts := map[string]rollout{}
	for _, wanted := range set.Deployments() {
		r, err := examineRollout(ctx, c, set.Def, wanted, o.Probation)
		if apierrors.IsForbidden(err) {
			h.Skipped = append(h.Skipped, addon.Finding{
				Code: addon.ProofSkipped, Severity: addon.Info, Object: kube.Ref(wanted),
				Message: "its rollout was not checked", Remedy: "grant get on deployments in " + set.Namespace(),
			})
		} else if err != nil {
			return h, err
		}
		rollouts[r.Name] = r
		h.Components = append(h.Components, r.Component)
	}
	proofs := slices.DeleteFunc(slices.Clone(set.Def.Proofs), func(p addon.Proof) bool {
		_, enabled := rollouts[p.Component]
		return p.Component != "" && !enabled
	})
	results := make([]addon.ProofResult, len(proofs))
	podsAreFine := !slices.ContainsFunc(h.Components, func(c report.Component) bool { return rollouts[c.Name].fault != nil })
	var running sync.WaitGroup
	for i, proof := range proofs {
		if o.Trusted != nil && podsAreFine && o.Trusted(proof) {
			results[i].Verdict = addon.Passed
			continue
		}
		running.Go(func() { results[i] = proof.Run(ctx, c, set.Namespace()) })
	}
	running.Wait()
	if err := ctx.Err(); err != nil {
		return h, err
	}
	for i, proof := range proofs {
		h.Proofs = append(h.Proofs, report.Proof{Name: proof.Name, Verdict: results[i].Verdict, Detail: results[i].Finding.Message})
	}
	checked := sync.OnceValue(func() []addon.Finding {
		if o.Explain == nil {
			return nil
		}
		return o.Explain(ctx, h.Proofs).Findings
	})
	var failures []Fault
	for i, proof := range proofs {
		if results[i].Verdict == addon.NotPermitted {
			h.Skipped = append(h.Skipped, results[i].Finding)
		} else if fault, failed := interpret(proof, results[i], rollouts[proof.Component], checked); failed {
			failures = append(failures, fault)
		}
	}
	for _, component := range h.Components {
		fault := rollouts[component.Name].fault
		explained := slices.ContainsFunc(failures, func(f Fault) bool {
			return f.Component == component.Name && f.Kind == Diagnosed && f.Patience == 0
		})
		if fault != nil && (!explained || fault.Code != addon.RolloutIncomplete) {
			h.Faults = append(h.Faults, *fault)
		}
	}
	h.Faults = slices.Concat(h.Faults, unready(set, o.Live), failures)
	return h, nil
}

// interpret turns a proof's result into a fault, with the best cause that the checks know.
func interpret(proof addon.Proof, result addon.ProofResult, r rollout, checked func() []addon.Finding) (Fault, bool) {
	fault := Fault{Finding: result.Finding, Component: proof.Component, Proof: proof.Name, Verdict: result.Verdict, Patience: result.Patience}
	cause := func(codes []addon.Code) bool {
		if len(codes) == 0 {
			return false
		}
		i := slices.IndexFunc(checked(), func(f addon.Finding) bool { return f.Severity == addon.Error && slices.Contains(codes, f.Code) })
		if i >= 0 {
			fault.Finding = checked()[i]
		}
		return i >= 0
	}
	// An old pod may pass the proof while its successor never will.
	if (result.Verdict == addon.Failed || r.fault != nil) && !r.unobserved && cause(proof.Incurable) {
		fault.Verdict, fault.Patience = addon.Failed, 0
		return fault, true
	}
	if r.fault != nil {
		fault.Kind = Consequence
	} else if result.Verdict == addon.Failed {
		cause(proof.Causes)
	}
	return fault, result.Verdict != addon.Passed
}
