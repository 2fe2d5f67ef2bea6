package chart

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"k8s.io/apimachinery/pkg/util/json"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"
	"sigs.k8s.io/yaml"

	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

// edit is one document of a patch.
type edit struct {
	selects func(*kube.Object) bool
	// apply returns nil to delete the object.
	apply func(*kube.Object) (*kube.Object, error)
	// named is the object that a patch without a target names. It must be there.
	named *kube.Object
}

// applyPatches works as the patches of a kustomization do. An object without a namespace counts as being in home.
func applyPatches(manifests []*manifest, patches []v1alpha1.Patch, home string) ([]*manifest, error) {
	for i, patch := range patches {
		edits, err := parsePatch(patch, home)
		if err != nil {
			return nil, unusablef("patches[%d]: %v", i, err)
		}
		for _, e := range edits {
			if err := e.applyTo(manifests); err != nil {
				return nil, unusablef("patches[%d]: %v", i, err)
			}
			manifests = slices.DeleteFunc(manifests, func(m *manifest) bool { return m.object == nil })
		}
	}
	return manifests, nil
}

func (e edit) applyTo(manifests []*manifest) error {
	matched := false
	for _, m := range manifests {
		if !e.selects(m.object) {
			continue
		}
		patched, err := e.apply(m.object)
		if err != nil {
			return fmt.Errorf("cannot patch %s: %w", kube.Ref(m.object), err)
		}
		m.object, matched = patched, true
	}
	if e.named != nil && !matched {
		return fmt.Errorf("no resource matches strategic merge patch for %s; correct its apiVersion, kind, name or namespace", kube.Ref(e.named))
	}
	return nil
}

func parsePatch(patch v1alpha1.Patch, home string) ([]edit, error) {
	documents, err := patchDocuments(patch.Patch)
	if err != nil {
		return nil, err
	}
	if patch.Target == nil {
		return namedEdits(documents, home)
	}
	target, err := compileSelector(*patch.Target)
	if err != nil {
		return nil, fmt.Errorf("target: %w", err)
	}
	if len(documents) > 1 {
		return nil, errors.New("a patch with a target must be one document")
	}
	e := edit{selects: func(o *kube.Object) bool { return target.selects(o, home) }, apply: strategicMerge(documents[0])}
	if documents[0].YNode().Kind == kyaml.SequenceNode {
		e.apply, err = jsonPatch(patch.Patch)
	}
	return []edit{e}, err
}

func patchDocuments(text string) ([]*kyaml.RNode, error) {
	var documents []*kyaml.RNode
	decoder := kyaml.NewDecoder(strings.NewReader(text))
	for {
		node := &kyaml.Node{}
		err := decoder.Decode(node)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, errors.New(unquotedCause(err))
		}
		document := kyaml.NewRNode(node)
		if document.IsTaggedNull() {
			continue
		}
		if err := document.DeAnchor(); err != nil {
			return nil, errors.New(unquotedCause(err))
		}
		if document.YNode().Kind == kyaml.ScalarNode {
			return nil, errors.New("the patch is neither a strategic merge patch nor a JSON patch")
		}
		documents = append(documents, document)
	}
	if len(documents) == 0 {
		return nil, errors.New("the patch is empty")
	}
	return documents, nil
}

// namedEdits are strategic merge patches that name their objects themselves.
func namedEdits(documents []*kyaml.RNode, home string) ([]edit, error) {
	var edits []edit
	for _, document := range documents {
		if document.YNode().Kind == kyaml.SequenceNode {
			return nil, errors.New("a JSON patch needs a target")
		}
		named, err := objectOfNode(document)
		if err != nil {
			return nil, err
		}
		if field := missingField(named, false); field != "" {
			return nil, fmt.Errorf("a patch without a target needs its own %s", field)
		}
		edits = append(edits, edit{named: named, apply: strategicMerge(document), selects: func(o *kube.Object) bool {
			return o.GroupVersionKind() == named.GroupVersionKind() && o.GetName() == named.GetName() &&
				effectiveNamespace(o, home) == effectiveNamespace(named, home)
		}})
	}
	return edits, nil
}

// jsonPatch uses Kustomize's library without its filter, which would round large numbers.
func jsonPatch(text string) (func(*kube.Object) (*kube.Object, error), error) {
	converted, err := yaml.YAMLToJSON([]byte(text))
	if err != nil {
		return nil, errors.New(unquotedCause(err))
	}
	operations, err := jsonpatch.DecodePatch(converted)
	if err != nil {
		return nil, errors.New("a JSON patch is a list of operations, each with op and path")
	}
	return func(o *kube.Object) (*kube.Object, error) {
		before, err := json.Marshal(o.Object)
		if err != nil {
			return nil, err
		}
		after, err := operations.Apply(before)
		if err != nil {
			return nil, err // It names only the operation and its path.
		}
		patched := &kube.Object{}
		return patched, json.Unmarshal(after, &patched.Object)
	}, nil
}

// Patch applies patches to objects that were rendered elsewhere. An object without a namespace counts as being in home.
func Patch(objects []*kube.Object, patches []v1alpha1.Patch, home string) ([]*kube.Object, error) {
	manifests := make([]*manifest, len(objects))
	for i, o := range objects {
		manifests[i] = &manifest{object: o}
	}
	manifests, err := applyPatches(manifests, patches, home)
	var patched []*kube.Object
	for _, m := range manifests {
		patched = append(patched, m.object)
	}
	return patched, err
}
