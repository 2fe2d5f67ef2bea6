package manifests

import (
	"path/filepath"
	"slices"

	"k8s.io/apimachinery/pkg/util/json"

	"addonctl.dev/addonctl/doctor/snapshot"
)

// mostCandidates is against how many namesakes of its target an autoscaler is examined.
const mostCandidates = 16

// These stand for any namespace, of the objects that name none and of those that do.
const (
	anyUnplaced = "?"
	anyPlaced   = "*"
)

// search finds what one part lacks in the others.
type search struct {
	*input
	// below holds the possible targets under each folder.
	below  map[nearby][]*object
	makers map[string]string
	crds   map[snapshot.Kind]*object
	// limitRanges are by namespace, under their own folder and under "".
	limitRanges map[nearby][]*object
	// These three hold the folders, the namespaces and the names that have a workload.
	scopes, namespaces, names map[string]bool
}

type nearby struct {
	folder string
	place
}

// findTargets lends each part the targets that it lacks, or says why they may exist all the same.
// It adds a part for each further namesake that is just as near.
func (in *input) findTargets(parts []*part) []*part {
	s := in.newSearch()
	for _, p := range parts {
		for _, o := range p.current() {
			if o.target == nil || p.dumped {
				continue
			}
			for _, namesake := range s.findTarget(p, o) {
				other := newPart()
				other.put(o)
				s.lend(other, o, namesake)
				s.lendContext(other, o)
				parts = append(parts, other)
			}
			s.lendContext(p, o)
		}
	}
	return parts
}

func (in *input) newSearch() *search {
	s := &search{
		input: in, below: map[nearby][]*object{}, makers: in.makers(), crds: map[snapshot.Kind]*object{}, limitRanges: map[nearby][]*object{},
		scopes: map[string]bool{}, namespaces: map[string]bool{}, names: map[string]bool{},
	}
	lacking := map[name]bool{}
	for _, o := range in.objects {
		if o.target != nil && o.part.byPlace[o.targetPlace()] == nil {
			lacking[o.wants()] = true
		}
	}
	for _, o := range in.objects {
		s.index(o)
		if lacking[o.name()] {
			for _, folder := range upwards(o.scope()) {
				for _, namespace := range []string{o.key.Namespace, anyNamespace(o.unplaced)} {
					key := nearby{folder, place{namespace, o.name()}}
					s.below[key] = append(s.below[key], o)
				}
			}
		}
	}
	return s
}

func (s *search) index(o *object) {
	switch {
	case o.isWorkload():
		s.scopes[o.scope()], s.namespaces[o.key.Namespace], s.names[o.key.Name] = true, true, true
		if snapshot.Placeholder.MatchString(o.key.Name) {
			s.Incomplete[o.scope()] = true
		}
	case o.key.Kind == snapshot.KindRollout:
		s.names[o.key.Name] = true
	case o.key.Kind == snapshot.KindCRD:
		s.crds[definedKind(o.document.JSON)] = o
	case o.key.Kind == snapshot.KindLimitRange:
		own, shared := nearby{o.scope(), place{namespace: o.key.Namespace}}, nearby{place: place{namespace: o.key.Namespace}}
		s.limitRanges[own] = append(s.limitRanges[own], o)
		if !o.unplaced {
			s.limitRanges[shared] = s.limitRanges[own]
		}
	}
}

func definedKind(crd []byte) snapshot.Kind {
	var content struct {
		Spec struct {
			Group string `json:"group"`
			Names struct {
				Kind string `json:"kind"`
			} `json:"names"`
		} `json:"spec"`
	}
	_ = json.Unmarshal(crd, &content) // It was validated.
	return snapshot.Kind(content.Spec.Names.Kind + "." + content.Spec.Group)
}

func anyNamespace(unplaced bool) string {
	if unplaced {
		return anyUnplaced
	}
	return anyPlaced
}

// upwards lists a folder, those above it, and "" for the whole input.
func upwards(folder string) []string {
	folders := []string{folder}
	for ; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		folders = append(folders, filepath.Dir(folder))
	}
	return append(folders, "")
}

// findTarget returns the namesakes other than the one that it has lent to the part.
func (s *search) findTarget(p *part, autoscaler *object) (others []*object) {
	if target := p.byPlace[autoscaler.targetPlace()]; target != nil && target.part == p {
		s.lend(p, autoscaler, target)
		return nil
	}
	if found := s.nearest(autoscaler, autoscaler.key.Namespace); len(found) > 0 {
		s.lend(p, autoscaler, found[0])
		return slices.DeleteFunc(found, func(o *object) bool { return o == p.byKey[o.key] })
	}
	becameRollout := p.byPlace[place{autoscaler.key.Namespace, nameOf(snapshot.KindRollout.Name(), autoscaler.target.Name)}] != nil
	if why := s.whyElsewhere(autoscaler); why != "" {
		p.markElsewhere(autoscaler, why)
	} else if becameRollout || !autoscaler.named && s.scopes[autoscaler.scope()] {
		// The workloads of a folder are complete, whatever their kinds.
		for _, kind := range workloadKinds {
			p.snapshot.Cover(snapshot.Key{Kind: kind})
		}
	}
	return nil
}

// nearest returns the objects with the name of an autoscaler's target that share the longest path with it.
func (s *search) nearest(autoscaler *object, namespace string) []*object {
	for _, folder := range upwards(autoscaler.scope()) {
		found := s.below[nearby{folder, place{namespace, autoscaler.wants()}}]
		found = slices.DeleteFunc(slices.Clone(found[:min(len(found), mostCandidates)]), func(o *object) bool {
			return isOtherEnvironment(autoscaler, o)
		})
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

// isOtherEnvironment reports whether a workload belongs to another build with an autoscaler for the same job.
// That the overlay for staging has the target does not help the one for production.
func isOtherEnvironment(autoscaler, workload *object) bool {
	isAlternative := func(o *object) bool { return o.part == workload.part && sameJob(o, autoscaler) }
	appliedTogether := autoscaler.appliedFrom != "" && autoscaler.appliedFrom == workload.appliedFrom
	return !appliedTogether && autoscaler.origin.Build != "" && workload.origin.Build != "" &&
		slices.ContainsFunc(workload.part.autoscalers[workload.place()], isAlternative)
}

// sameJob reports whether two autoscalers both set requests, or both set replicas.
func sameJob(a, b *object) bool {
	return (a.key.Kind == snapshot.KindVPA) == (b.key.Kind == snapshot.KindVPA)
}

// lend adds a target, and its autoscalers for the other job, with which this one may conflict.
// One for the same job may be an alternative, unless Flux applies both.
func (s *search) lend(p *part, autoscaler, target *object) {
	if target.document.JSON == nil {
		p.markElsewhere(autoscaler, "its target is written in an API that was removed")
	}
	if target.part == p {
		return
	}
	p.borrow(target)
	others := target.part.autoscalers[target.place()]
	for _, other := range others[:min(len(others), mostCandidates)] {
		if (!sameJob(other, autoscaler) || autoscaler.appliedFrom != "" && other.appliedFrom != "") && other.part == target.part {
			p.borrow(other)
		}
	}
}

// lendContext adds what is often kept apart from the workloads: the CRD of the target, and the defaults of the namespace.
func (s *search) lendContext(p *part, autoscaler *object) {
	p.borrow(s.crds[autoscaler.target.Key("").Kind])
	namespace := place{namespace: autoscaler.key.Namespace}
	limitRanges := s.limitRanges[nearby{autoscaler.scope(), namespace}]
	if len(limitRanges) == 0 {
		limitRanges = s.limitRanges[nearby{place: namespace}]
	}
	for _, limitRange := range limitRanges[:min(len(limitRanges), mostCandidates)] {
		p.borrow(limitRange)
	}
}

// whyElsewhere says why a target that is nowhere in the input may exist, or returns "".
func (s *search) whyElsewhere(autoscaler *object) string {
	namespace, scope := autoscaler.key.Namespace, autoscaler.scope()
	switch maker := s.makerFor(autoscaler); {
	case fromCluster(autoscaler.header):
		return ""
	case snapshot.Placeholder.MatchString(autoscaler.target.Name):
		return "the name of its target is filled in later"
	case maker != "":
		return maker + " may make its target"
	case s.Incomplete[scope]:
		return "a part of its folder could not be read"
	case len(s.nearest(autoscaler, anyNamespace(!autoscaler.unplaced))) > 0:
		return "its target may be one in another folder, if both are applied to one namespace"
	case autoscaler.named || s.scopes[scope]:
		return ""
	case len(s.Unread)+len(s.Incomplete)+s.Charts > 0:
		return "its target may come from a chart, or from what could not be read"
	case !s.namespaces[namespace] && !s.names[autoscaler.target.Name]:
		return "the input holds no workload of its namespace"
	}
	return ""
}
