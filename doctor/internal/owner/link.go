// Package owner follows owner references as VPA follows them, and finds pods by label and by owner.
package owner

import (
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"

	"addonctl.dev/addonctl/doctor/snapshot"
)

// State is what VPA finds at the end of a reference.
type State int

// The states of a link.
const (
	// Unknown means that the snapshot cannot tell.
	Unknown State = iota
	// WellKnown is one of the seven workload kinds, which VPA reads directly.
	WellKnown
	// Scalable is a custom resource whose scale subresource answers.
	Scalable
	// Plain has no scale subresource.
	Plain
	// Absent is an object that does not exist.
	Absent
	// Unserved is a kind that does not exist.
	Unserved
	// Node is never a valid owner.
	Node
	// KindCollision is a custom kind that VPA takes for the well-known kind of the same name.
	KindCollision
	// ScaleFails is a custom resource whose replicas field is unset, so that its scale answers with an error.
	ScaleFails
)

// Link is one object of an owner chain.
type Link struct {
	snapshot.Reference
	// Key is where VPA looks for the object.
	Key   snapshot.Key
	State State
	// Why says what the snapshot lacks, for an Unknown link or one that is Guessed.
	Why string
	// Guessed is set when the link is Unserved or Absent only because a dump lacks its CRD, or all of its namespace.
	Guessed  bool
	Workload *snapshot.Workload
	Custom   *snapshot.Custom
	// CRD and API describe a custom kind, as far as they were read.
	CRD *snapshot.CRD
	API snapshot.API
}

// Owner is the controller of the object, or nil.
func (l Link) Owner() *snapshot.Reference {
	switch {
	case l.Workload != nil:
		return l.Workload.Owner
	case l.Custom != nil:
		return l.Custom.Owner
	}
	return nil
}

// Wanted is the number of pods that the object keeps running, or zero if it does not say.
func (l Link) Wanted() int {
	switch w := l.Workload; {
	case w != nil && w.Deleting:
	case w != nil && w.Kind == snapshot.KindDaemonSet:
		return int(w.Pods)
	case w != nil && w.Replicas != nil:
		return int(*w.Replicas)
	case l.Custom != nil && l.Custom.Replicas != nil:
		return int(*l.Custom.Replicas)
	}
	return 0
}

// Fails reports whether the link ends VPA's walk with an error. A missing custom object ends it quietly.
func (l Link) Fails() bool {
	return l.State == Unserved || l.State == Node || l.State == KindCollision || l.State == ScaleFails ||
		l.State == Absent && !l.Key.Kind.Custom()
}

// workloadKind is a well-known kind.
type workloadKind struct {
	kind       snapshot.Kind
	apiVersion string
	scalable   bool
}

var wellKnown = map[string]workloadKind{
	"Deployment":            {snapshot.KindDeployment, "apps/v1", true},
	"ReplicaSet":            {snapshot.KindReplicaSet, "apps/v1", true},
	"StatefulSet":           {snapshot.KindStatefulSet, "apps/v1", true},
	"DaemonSet":             {snapshot.KindDaemonSet, "apps/v1", false},
	"ReplicationController": {snapshot.KindReplicationController, "v1", true},
	"Job":                   {snapshot.KindJob, "batch/v1", false},
	"CronJob":               {snapshot.KindCronJob, "batch/v1", false},
}

// ReferenceTo spells a reference to a workload.
func ReferenceTo(w *snapshot.Workload) snapshot.Reference {
	return snapshot.Reference{APIVersion: wellKnown[w.Kind.Name()].apiVersion, Kind: w.Kind.Name(), Name: w.Name}
}

// HasScale reports whether a workload's kind has a scale subresource.
func HasScale(w *snapshot.Workload) bool { return wellKnown[w.Kind.Name()].scalable }

// builtIn reports whether Kubernetes has the kind. client-go lacks those of the two extension servers.
func builtIn(kind snapshot.Kind) bool {
	versions := scheme.Scheme.VersionsForGroupKind(schema.ParseGroupKind(string(kind)))
	return len(versions) > 0 || kind == snapshot.KindCRD || kind == snapshot.KindAPIService
}

// Resolve looks a reference up as VPA does: a well-known kind by its name alone, any other through its scale.
func (x *Index) Resolve(namespace string, reference snapshot.Reference) Link {
	known, isWellKnown := wellKnown[reference.Kind]
	if !isWellKnown {
		return x.ResolveExactly(namespace, reference)
	}
	link := x.workload(reference, snapshot.Key{Kind: known.kind, Namespace: namespace, Name: reference.Name})
	if written := reference.Key(namespace); link.Workload == nil && written.Kind.Custom() {
		if custom := x.custom(reference, written); custom.State != Absent {
			custom.State = KindCollision
			return custom
		}
	}
	return link
}

// ResolveExactly looks a reference up by its group and kind, as the HPA controller does.
func (x *Index) ResolveExactly(namespace string, reference snapshot.Reference) Link {
	key := reference.Key(namespace)
	known, isWellKnown := wellKnown[reference.Kind]
	switch {
	case key.Kind.Custom():
		return x.custom(reference, key)
	case isWellKnown && known.kind == key.Kind:
		return x.workload(reference, key)
	case key.Kind == snapshot.KindNode:
		return Link{Reference: reference, Key: key, State: Node}
	case !isWellKnown && builtIn(key.Kind):
		return Link{Reference: reference, Key: key, State: Plain}
	}
	return Link{Reference: reference, Key: key, State: Unserved}
}

// Recase restores a kind that is written in lower case, which the API server's clients accept.
func (x *Index) Recase(reference snapshot.Reference) (snapshot.Reference, bool) {
	kind, found := x.lowerCase[snapshot.KindOf(reference.APIVersion, reference.Kind)]
	if found {
		reference.Kind = kind
	}
	return reference, found
}

func lowerCaseKinds(s *snapshot.Snapshot) map[snapshot.Kind]string {
	kinds := map[snapshot.Kind]string{}
	add := func(kind snapshot.Kind) {
		if lower := snapshot.Kind(strings.ToLower(string(kind))); lower != kind {
			kinds[lower] = kind.Name()
		}
	}
	for _, known := range wellKnown {
		add(known.kind)
	}
	for kind := range s.APIs {
		add(kind)
	}
	for _, crd := range s.CRDs {
		add(crd.Defines)
	}
	return kinds
}

func (x *Index) workload(reference snapshot.Reference, key snapshot.Key) Link {
	link := Link{Reference: reference, Key: key, Workload: x.s.Workloads[key]}
	switch {
	case link.Workload != nil:
		link.State = WellKnown
	case x.s.KnowsObject(key):
		link.State = Absent
		if x.Observed && !x.s.Live && len(x.workloads[key.Namespace])+len(x.pods[key.Namespace]) == 0 && !x.names[key.Name] {
			link.Guessed, link.Why = true, "the input holds no workload of a target's namespace"
		}
	default:
		link.Why = x.s.WhyNot(key)
	}
	return link
}

func (x *Index) custom(reference snapshot.Reference, key snapshot.Key) Link {
	link := Link{Reference: reference, Key: key, Custom: x.s.Customs[key], CRD: x.s.Definition(key.Kind)}
	api, served := x.s.APIs[key.Kind]
	if !served && link.CRD != nil {
		api, served = link.CRD.API, true
	}
	link.API = api
	switch {
	case !served:
		return x.undefined(link)
	case !link.API.Namespaced:
		// VPA asks for the scale in the pod's namespace, and gets a 404.
		link.State = Plain
	case link.Custom == nil && x.s.KnowsObject(key):
		link.State = Absent
	case !link.API.Scalable:
		link.State = Plain
	case link.Custom == nil:
		link.Why = x.s.WhyNot(key)
	case link.Custom.Resolved && link.Custom.Replicas == nil && (x.Observed || link.Custom.HasStatus):
		link.State = ScaleFails
	default:
		link.State = Scalable
	}
	return link
}

func (x *Index) undefined(link Link) Link {
	answers, discovered := x.s.Groups[link.Key.Kind.Group()]
	switch {
	case x.s.Groups != nil && (answers || !discovered):
		link.State = Unserved
	case x.s.Live:
		link.Why = "the discovery of " + link.Key.Kind.Group() + " failed"
	default:
		link.Why = "no CRD of " + string(link.Key.Kind) + " in the input"
		if x.Observed && x.s.Knows(snapshot.KindCRD, "") && !x.s.Knows(link.Key.Kind, "") {
			link.State, link.Guessed = Unserved, true
		}
	}
	return link
}
