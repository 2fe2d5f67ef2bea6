package manifests

import (
	"cmp"
	"slices"
	"time"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/snapshot"
	"addonctl.dev/addonctl/internal/document"
	"addonctl.dev/addonctl/internal/ordered"
)

// part is the objects that are examined together.
type part struct {
	snapshot *snapshot.Snapshot
	// dumped is set if the snapshot already holds objects of a cluster.
	dumped bool

	objects []*object
	byKey   map[snapshot.Key]*object
	byPlace map[place]*object
	// autoscalers are by the place of their target.
	autoscalers map[place][]*object
	origins     map[snapshot.Key]*snapshot.Origin
}

func newPart() *part {
	return &part{
		snapshot: &snapshot.Snapshot{}, byKey: map[snapshot.Key]*object{}, byPlace: map[place]*object{},
		autoscalers: map[place][]*object{}, origins: map[snapshot.Key]*snapshot.Origin{},
	}
}

// put returns the object that the new one replaces, or nil.
func (p *part) put(o *object) *object {
	replaced := p.byKey[o.key]
	p.objects, p.byKey[o.key], p.byPlace[o.place()] = append(p.objects, o), o, o
	if o.target != nil {
		p.autoscalers[o.targetPlace()] = append(p.autoscalers[o.targetPlace()], o)
	}
	return replaced
}

// borrow adds another part's object, unless its name is taken.
func (p *part) borrow(o *object) {
	if o != nil && p.byKey[o.key] == nil {
		p.put(o)
	}
}

// current lists the objects that no later one has replaced.
func (p *part) current() []*object {
	return slices.DeleteFunc(slices.Clone(p.objects), func(o *object) bool { return p.byKey[o.key] != o })
}

func (p *part) add(d document.Document, namespace string, origin snapshot.Origin) error {
	key, err := p.snapshot.AddDocument(d, namespace)
	p.origins[key] = &origin
	return err
}

// fill completes the snapshot.
func (p *part) fill() error {
	s, objects := p.snapshot, p.current()
	for _, o := range objects {
		if o.document.JSON == nil {
			continue
		}
		if err := p.add(o.document, o.key.Namespace, o.origin); err != nil {
			return err
		}
	}
	s.Complete()
	for meta := range s.All() {
		meta.Origin = cmp.Or(p.origins[meta.Key], meta.Origin)
	}
	if !p.dumped && !slices.ContainsFunc(objects, func(o *object) bool { return o.named }) {
		forgetCluster(s)
	}
	manifestsOnly := !s.Observed()
	for _, o := range objects {
		var faults []addon.Finding
		if o.part == p || o.isAutoscaler() {
			faults = o.faults
		}
		if o.target != nil {
			target := p.byPlace[o.targetPlace()]
			p.noteUndecided(o, target)
			if manifestsOnly && target != nil && !o.isUndecided(addon.ReplicasContested) && !o.isMisread() {
				faults = slices.Concat(faults, contestedReplicas(s, o, target))
			}
		}
		for _, f := range faults {
			f.Object, f.File, f.Line = o.key.Ref(), o.origin.File, cmp.Or(f.Line, o.origin.Line)
			s.Files.Faults = append(s.Files.Faults, snapshot.Fault{Finding: f, Build: o.origin.Build})
		}
	}
	return nil
}

// forgetCluster keeps manifests from passing for a dump, in which all that is absent does not exist.
// A repository may hold Endpoints, or a workload that someone has exported with its status.
func forgetCluster(s *snapshot.Snapshot) {
	exported := 0
	for _, w := range s.Workloads {
		if w.Pods > 0 || !w.Created.IsZero() {
			exported++
		}
	}
	if 2*exported >= len(s.Workloads) || slices.ContainsFunc(s.Pods.Sorted(), func(pod *snapshot.Pod) bool { return pod.Phase != "" }) {
		return
	}
	s.Endpoints = nil
	for _, w := range s.Workloads {
		w.Pods, w.ReadyPods, w.Created = 0, 0, time.Time{}
	}
}

func (p *part) noteUndecided(autoscaler, target *object) {
	codes := slices.Clone(autoscaler.undecided)
	if target != nil {
		codes = append(codes, target.undecided...)
	}
	if len(codes) == 0 {
		return
	}
	files := &p.snapshot.Files
	if files.Undecided == nil {
		files.Undecided = map[string][]addon.Code{}
	}
	slices.Sort(codes)
	files.Undecided[autoscaler.key.String()] = ordered.Distinct(codes)
}

// markElsewhere records that the target of an autoscaler may exist, though the part lacks it.
func (p *part) markElsewhere(autoscaler *object, why string) {
	files := &p.snapshot.Files
	if files.Elsewhere == nil {
		files.Elsewhere = map[string]string{}
	}
	files.Elsewhere[autoscaler.target.Key(autoscaler.key.Namespace).String()] = why
}
