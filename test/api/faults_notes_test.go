package api

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle"
	"addonctl.dev/addonctl/test/internal/fault"
	"addonctl.dev/addonctl/test/internal/kit"
)

// note is something that addonctl stores about an add-on.
type note string

const (
	recordNote  note = "record"
	publicNote  note = "copy"
	releaseNote note = "release"
)

// harm is what happens to a note.
type harm string

const (
	damaged harm = "damaged"
	// aged is put back as it was before the operation, as a restore of the cluster would.
	aged    harm = "aged"
	removed harm = "removed"
)

// accident harms some notes at once.
type accident struct {
	harm  harm
	notes []note
}

func (a accident) String() string {
	names := make([]string, len(a.notes))
	for i, n := range a.notes {
		names[i] = string(n)
	}
	return strings.Join(names, ",") + " " + string(a.harm)
}

func accidents(harms ...harm) []accident {
	var all []accident
	for _, harm := range harms {
		for _, notes := range [][]note{
			{recordNote}, {publicNote}, {releaseNote}, {recordNote, publicNote}, {recordNote, publicNote, releaseNote},
		} {
			all = append(all, accident{harm, notes})
		}
	}
	return all
}

// harmNotes has each accident happen before the operation, after it, and after a kill between every two of its writes.
func (h harness) harmNotes(t *testing.T) {
	for _, a := range sample(h.random, 1, accidents(damaged, removed)) {
		h.try(t, a.String()+" before", func(h harness) { h.harmBefore(a) })
	}
	all := accidents(damaged, aged, removed)
	for _, a := range sample(h.random, 1, all) {
		h.try(t, a.String()+" afterwards", func(h harness) { h.harmAfterwards(a) })
	}
	type interruption struct {
		accident accident
		kill     fault.Fault
	}
	var interruptions []interruption
	for write := range len(h.writes) {
		for _, a := range all {
			interruptions = append(interruptions, interruption{a, fault.Fault{Write: write + 1, Kind: fault.Killed, After: true}})
		}
	}
	for _, i := range sample(h.random, 1, interruptions) {
		h.try(t, fmt.Sprint(i.accident, " when ", i.kill), func(h harness) { h.harmMidway(i.accident, i.kill) })
	}
}

func (h harness) harmBefore(a accident) {
	h.suffer(a, nil)
	h.requireProofFirst(func(engine *lifecycle.Client) {
		h.requireSuccess(h.ask(engine))
	})
}

func (h harness) harmAfterwards(a accident) {
	before := h.find(a.notes...)
	h.runWith(fault.Fault{})
	// Without values in the spec, the settings must come from the notes that are left.
	// An old record and an old release agree with each other, so there only the spec can tell.
	if a.harm != aged || !slices.Contains(a.notes, recordNote) || !slices.Contains(a.notes, releaseNote) {
		h.Edit("Addon vpa", `{"spec": {"values": null}}`)
	}
	h.suffer(a, before)
	h.passWithoutProof()
	h.requireProofFirst(func(engine *lifecycle.Client) {
		h.requireSuccess(engine.Reconcile(h.T.Context(), nil, lifecycle.RunOptions{}))
	})
}

func (h harness) harmMidway(a accident, kill fault.Fault) {
	before, generation := h.find(a.notes...), h.Addon("vpa").Generation
	h.runWith(kill)
	h.suffer(a, before)
	h.passWithoutProof()
	h.requireProofFirst(func(engine *lifecycle.Client) {
		// Only the record holds the consent to a take-over or a purge. Without it, the user must ask again.
		if (h.op.change.TakeOver || h.op.change.Purge) && slices.Contains(a.notes, recordNote) {
			h.requireSuccess(h.ask(engine))
		} else {
			h.requireSuccess(h.resume(engine, generation))
		}
	})
}

// find reads the objects of some notes. A release has one for each revision, the newest last.
func (h harness) find(notes ...note) []*unstructured.Unstructured {
	var found []*unstructured.Unstructured
	for _, n := range notes {
		switch n {
		case recordNote:
			found = append(found, h.Find(vpaRecord))
		case publicNote:
			found = append(found, h.Find(vpaPublicRecord))
		case releaseNote:
			found = append(found, h.All(client.MatchingLabels{"owner": "helm", "name": "addonctl-vpa"}, "Secret")...)
		}
	}
	return slices.DeleteFunc(found, func(o *unstructured.Unstructured) bool { return o == nil })
}

// suffer makes the accident happen. An aged note becomes its earlier objects.
func (h harness) suffer(a accident, earlier []*unstructured.Unstructured) {
	if a.harm == damaged {
		for _, n := range a.notes {
			h.damage(n)
		}
		return
	}
	for _, o := range h.find(a.notes...) {
		h.Remove(kit.Ref(o))
	}
	if a.harm == aged {
		for _, o := range earlier {
			o.SetResourceVersion("")
			require.NoError(h.T, h.Create(h.T.Context(), o))
		}
	}
}

// damage cuts a note short: of a release, its newest revision.
func (h harness) damage(n note) {
	patches := map[note]string{
		recordNote:  `{"stringData": {"record.json": "{\"format\": 2, \"acc"}}`,
		publicNote:  `{"data": {"record.json": "{\"format\": 2, \"acc"}}`,
		releaseNote: `{"stringData": {"release": "H4sIAAAAAAAA"}}`,
	}
	if objects := h.find(n); len(objects) > 0 {
		h.Edit(kit.Ref(objects[len(objects)-1]), patches[n])
	}
}

// claims are what only a proof may bring about.
type claims struct {
	// evictions is the UID of the binding that grants them.
	evictions types.UID
	ready     bool
}

// readClaims never fails the test, since proofs call it from goroutines of their own.
func (h harness) readClaims() claims {
	binding, a := kit.Named(kit.Evictions), &v1alpha1.Addon{}
	assert.NoError(h.T, client.IgnoreNotFound(h.Get(h.T.Context(), client.ObjectKeyFromObject(binding), binding)))
	assert.NoError(h.T, client.IgnoreNotFound(h.Get(h.T.Context(), client.ObjectKey{Name: "vpa"}, a)))
	return claims{evictions: binding.GetUID(), ready: a.Status.Phase == v1alpha1.PhaseReady}
}

func (h harness) assertNoNewClaim(before claims) {
	now := h.readClaims()
	assert.Contains(h.T, []types.UID{"", before.evictions}, now.evictions, "evictions are granted without a proof")
	assert.False(h.T, now.ready && !before.ready, "the Addon is Ready without a proof")
}

// passWithoutProof runs a pass that does not wait. It may be blocked, but it must claim nothing.
func (h harness) passWithoutProof() {
	before := h.readClaims()
	_, err := h.engine.Reconcile(h.T.Context(), nil, lifecycle.RunOptions{NoWait: true})
	require.NoError(h.T, err)
	h.assertNoNewClaim(before)
}

// requireProofFirst gives run an engine, and requires that nothing is claimed before its first proof.
func (h harness) requireProofFirst(run func(*lifecycle.Client)) {
	before := h.readClaims()
	var first sync.Once
	var proven atomic.Bool
	defs := vpaAlone()
	for i := range defs[0].Proofs {
		defs[0].Proofs[i].Run = func(context.Context, addon.Cluster, string) addon.ProofResult {
			first.Do(func() { h.assertNoNewClaim(before) })
			proven.Store(true)
			return addon.ProofResult{Verdict: addon.Passed}
		}
	}
	run(connect(h.T, h.Config, defs))
	if !proven.Load() {
		assert.Equal(h.T, claims{}, h.readClaims(), "no proof has run")
	}
}

func TestAnyOneNoteKeepsTheSettings(t *testing.T) {
	c := start(t)
	h := harness{Cluster: c, wipe: reset(c), engine: connect(t, c.Config, vpaAlone())}
	h.op = operation{keptCRDs: allCRDs, arrange: func(c kit.Cluster, engine *lifecycle.Client) {
		apply(c.T, engine, true, recommenders(3))
	}}
	h.arrange()
	h.want = stateOf(c)
	for survivor, lost := range map[string][]note{
		"record": {publicNote, releaseNote}, "release": {recordNote, publicNote}, "status": {recordNote, publicNote, releaseNote},
	} {
		for _, harm := range []harm{damaged, removed} {
			h.try(t, fmt.Sprintf("only the %s is not %s", survivor, harm), func(h harness) {
				if survivor == "status" {
					h.Edit("Addon vpa", `{"spec": {"values": null}}`)
				} else {
					h.Remove("Addon vpa")
				}
				h.suffer(accident{harm, lost}, nil)
				h.Remove(kit.Evictions)
				h.passWithoutProof()
				h.requireProofFirst(func(engine *lifecycle.Client) { apply(h.T, engine, true, enableVPA) })
			})
		}
	}
}
