package manifests

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/util/json"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/folder"
	"addonctl.dev/addonctl/doctor/snapshot"
	"addonctl.dev/addonctl/internal/document"
)

// object is one object of the input, before it is known which snapshot and which namespace it belongs to.
type object struct {
	key    snapshot.Key
	origin snapshot.Origin
	header folder.Header
	// document has no JSON if the snapshot cannot take the object. It has a Node only for a VPA.
	document document.Document
	named    bool
	// unplaced is set if the object gets its namespace only when it is applied.
	unplaced bool
	// written is the object as it was found. It is kept only if it has variables.
	written *folder.Object
	// appliedFrom is the path of the Kustomization of Flux that applies the object, if one is known to.
	appliedFrom string
	// fragment is set if the object lacks the target or the selector that each of its kind has, as a patch does.
	fragment bool

	// target is that of an autoscaler.
	target *snapshot.Reference
	// replicas are those that a manifest pins.
	replicas *int64
	// makes are the namespaces in which a HelmRelease or the like makes objects.
	makes []maker
	// undecided are the checks that depend on a value which is filled in later.
	undecided []addon.Code
	faults    []addon.Finding

	// part is the one that the object belongs to. Others may borrow it.
	part *part
}

// name is how a reference names a target. As in VPA, the group does not count.
type name struct{ kind, name string }

func nameOf(kind, objectName string) name { return name{strings.ToLower(kind), objectName} }

func (o *object) name() name { return nameOf(o.header.Kind, o.key.Name) }

func (o *object) wants() name { return nameOf(o.target.Kind, o.target.Name) }

// scope is the folder with which the object is applied.
func (o *object) scope() string { return cmp.Or(o.origin.Build, filepath.Dir(o.origin.File)) }

func (o *object) where() string { return fmt.Sprintf("%s:%d", o.origin.File, o.origin.Line) }

var (
	autoscalerKinds = []snapshot.Kind{snapshot.KindVPA, snapshot.KindHPA, snapshot.KindScaledObject}
	workloadKinds   = []snapshot.Kind{
		snapshot.KindDeployment, snapshot.KindStatefulSet, snapshot.KindDaemonSet, snapshot.KindReplicaSet,
		snapshot.KindReplicationController, snapshot.KindJob, snapshot.KindCronJob,
	}
)

func (o *object) isAutoscaler() bool { return slices.Contains(autoscalerKinds, o.key.Kind) }

func (o *object) isWorkload() bool { return slices.Contains(workloadKinds, o.key.Kind) }

func fromCluster(h folder.Header) bool {
	return h.Metadata.UID+h.Metadata.Created+h.Metadata.ResourceVersion != ""
}

// parse returns nil for an object that no check needs. With an error it returns what is known of the object.
func parse(found folder.Object, variables map[string]string) (*object, error) {
	kind := snapshot.KindOf(found.APIVersion, found.Kind)
	retired, misfiled := everRemoved(found.APIVersion, found.Kind), meantAPI(found.Header) != ""
	if !kind.IsRead() && !retired && !misfiled {
		return nil, nil
	}
	o := &object{
		key: snapshot.Key{Kind: kind}, origin: snapshot.Origin{File: found.File, Line: found.Line, Build: found.Build},
		header: found.Header, document: found.Document, named: found.Named,
	}
	if o.substitute(variables) {
		o.written = &found
	}
	o.key.Name = o.header.Metadata.Name
	if !kind.ClusterScoped() {
		o.key.Namespace, o.unplaced = o.header.Metadata.Namespace, o.header.Metadata.Namespace == ""
	}
	name, err := snapshot.Validate(kind, o.document.JSON)
	o.key.Name = cmp.Or(name, o.key.Name)
	switch {
	case misfiled, retired && (err != nil || !kind.IsRead()):
		o.document = document.Document{}
		return o, nil
	case err != nil:
		if err := o.checkTypes(found.Node, err); err != nil {
			return o, err
		}
	case name == "":
		return nil, nil
	}
	o.readSpec()
	o.checkFields(found.Node)
	o.checkBounds(found.Node)
	o.checkTriggers(found.JSON, found.Node)
	if kind != snapshot.KindVPA || o.origin.Build != "" {
		// Nodes are large. That of a VPA shows an unquoted Off, which Kustomize quotes.
		o.document.Node = nil
	}
	return o, nil
}

func (o *object) readSpec() {
	if !o.isAutoscaler() && !o.isWorkload() && !o.key.Kind.Custom() {
		return
	}
	var content struct {
		Spec struct {
			TargetRef      *snapshot.Reference `json:"targetRef"`
			ScaleTargetRef *snapshot.Reference `json:"scaleTargetRef"`
			Replicas       any                 `json:"replicas"`
			Selector       any                 `json:"selector"`
		} `json:"spec"`
	}
	// A custom kind may use these names for other types.
	_ = json.Unmarshal(o.document.JSON, &content)
	spec := content.Spec
	if replicas, isNumber := spec.Replicas.(int64); isNumber && !fromCluster(o.header) {
		o.replicas = &replicas
	}
	switch o.key.Kind {
	case snapshot.KindVPA:
		o.target = spec.TargetRef
	case snapshot.KindHPA:
		o.target = spec.ScaleTargetRef
	case snapshot.KindScaledObject:
		if o.target = spec.ScaleTargetRef; o.target != nil {
			o.target.Kind = cmp.Or(o.target.Kind, snapshot.KindDeployment.Name())
		}
	}
	needsSelector := o.isWorkload() && o.header.APIVersion == "apps/v1"
	o.fragment = o.isAutoscaler() && o.target == nil || needsSelector && spec.Selector == nil
	o.makes = makersOf(o.key.Kind, o.document.JSON)
}

// fault records a finding. Its object is filled in once the namespace is known.
func (o *object) fault(code addon.Code, severity addon.Severity, line int, message, remedy string) {
	o.faults = append(o.faults, addon.Finding{Code: code, Severity: severity, Line: line, Message: message, Remedy: remedy})
}

// isMisread reports whether a field was dropped, so that the checks would see another object than the one that was meant.
func (o *object) isMisread() bool {
	return slices.ContainsFunc(o.faults, func(f addon.Finding) bool { return f.Code == addon.FieldUnknown || f.Code == refusedAs[o.key.Kind] })
}

// lineOf returns the line of the key at a path, or 0. A number in the path is the position in a list.
func lineOf(node *yaml.Node, path []any) (line int) {
	for _, step := range path {
		var next *yaml.Node
		for i := 0; node != nil && i < len(node.Content); i++ {
			if node.Kind == yaml.SequenceNode && step == i {
				next = node.Content[i]
			} else if node.Kind == yaml.MappingNode && i%2 == 0 && step == node.Content[i].Value {
				next, line = node.Content[i+1], node.Content[i].Line
			}
		}
		if node = next; node == nil {
			return 0
		}
	}
	return line
}
