package chart

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"maps"
	"slices"
	"sort"
	"strings"

	helmchart "helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/releaseutil"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/sets"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"

	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

const notesFile = "NOTES.txt"

// manifest is one object on its way from a file to the output.
type manifest struct {
	object *kube.Object
	file   string
	// list is the document that the object was an item of, if any.
	list *kube.Object
	// inCRDFolder marks an object from crds/, where hook annotations mean nothing.
	inCRDFolder bool
}

// document is what Helm sorts, and reads hook annotations from. It does not look into a list.
func (m *manifest) document() *kube.Object { return cmp.Or(m.list, m.object) }

// assemble parses the rendered files, patches the objects, and sorts them into the output.
func assemble(crds []*manifest, files map[string]string, in *Input) (*Output, error) {
	manifests, err := parseTemplates(files)
	if err != nil {
		return nil, err
	}
	for _, extra := range in.Extra {
		manifests = append(manifests, &manifest{object: extra, file: "extraObjects"})
	}
	slices.SortStableFunc(manifests, func(a, b *manifest) int { return compareKinds(a.document().GetKind(), b.document().GetKind()) })
	manifests, err = applyPatches(slices.Concat(crds, manifests), in.Patches, in.Namespace)
	if err != nil {
		return nil, err
	}
	if err := checkSize(manifests); err != nil {
		return nil, err
	}
	if in.WithFiles {
		return withFiles(manifests)
	}
	return classify(manifests)
}

func classify(manifests []*manifest) (*Output, error) {
	output, crdNames := &Output{}, sets.New[string]()
	var hooks []*manifest
	for _, m := range manifests {
		hook := !m.inCRDFolder && isHook(m.document())
		if hook && len(hookEvents(m.document())) == 0 {
			continue
		}
		// A CRD is lifted out even if it is a hook, since a hook is deleted, and a CRD would take its objects along.
		crd := kube.Is(m.object, kube.CRD)
		if field := missingField(m.object, hook && !crd); field != "" {
			return nil, unusablef("%s: an object has no %s", m.file, field)
		}
		switch {
		case crd && crdNames.Has(m.object.GetName()): // Two subcharts bring it. Helm creates the first.
		case crd:
			crdNames.Insert(m.object.GetName())
			output.CRDs = append(output.CRDs, m.object)
		case hook:
			hooks = append(hooks, m)
		default:
			output.Objects = append(output.Objects, m.object)
		}
	}
	output.Hooks = sortedHooks(hooks)
	return output, nil
}

// missingField names the first field that an object lacks to be created.
func missingField(o *kube.Object, hook bool) string {
	switch {
	case o.GetKind() == "":
		return "kind"
	case o.GroupVersionKind().Version == "":
		return "apiVersion"
	case o.GetName() == "" && (!hook || o.GetGenerateName() == ""):
		return "metadata.name"
	}
	return ""
}

// compareKinds gives Helm's install order. Kinds that it does not list come last, by name.
func compareKinds(a, b string) int {
	rank := func(kind string) int {
		if i := slices.Index(releaseutil.InstallOrder, kind); i >= 0 {
			return i
		}
		return len(releaseutil.InstallOrder)
	}
	return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a, b))
}

var errRenderTooLarge = unusablef("the chart renders more than %d MiB", MaxRenderSize>>20)

// checkSize measures the objects, which YAML aliases and patches can make larger than their text.
func checkSize(manifests []*manifest) error {
	size := 0
	for _, m := range manifests {
		encoded, err := json.Marshal(m.object.Object)
		if err != nil {
			return unusablef("%s: an object cannot be written as JSON", m.file)
		}
		size += len(encoded)
		if size > MaxRenderSize {
			return errRenderTooLarge
		}
	}
	return nil
}

func parseTemplates(files map[string]string) ([]*manifest, error) {
	size := 0
	for _, text := range files {
		size += len(text)
	}
	if size > MaxRenderSize {
		return nil, errRenderTooLarge
	}
	var manifests []*manifest
	for _, file := range slices.Sorted(maps.Keys(files)) {
		if strings.HasSuffix(file, notesFile) {
			continue
		}
		documents := releaseutil.SplitManifests(files[file])
		keys := slices.Collect(maps.Keys(documents))
		sort.Sort(releaseutil.BySplitManifestsOrder(keys))
		for _, key := range keys {
			// Helm ends each document with a newline, which a block scalar at its end keeps.
			parsed, err := parseDocument(file, []byte(documents[key]+"\n"))
			if err != nil {
				return nil, err
			}
			manifests = append(manifests, parsed...)
		}
	}
	return manifests, nil
}

// parseCRDFolders reads crds/ of the chart and of its enabled subcharts.
func parseCRDFolders(loaded *helmchart.Chart) ([]*manifest, error) {
	var manifests []*manifest
	for _, crd := range loaded.CRDObjects() {
		documents := utilyaml.NewYAMLReader(bufio.NewReader(bytes.NewReader(crd.File.Data)))
		for {
			document, err := documents.Read()
			if errors.Is(err, io.EOF) {
				break
			}
			if err != nil {
				return nil, unusablef("YAML parse error on %s: %s", crd.Filename, unquotedCause(err))
			}
			parsed, err := parseDocument(crd.Filename, document)
			if err != nil {
				return nil, err
			}
			manifests = append(manifests, parsed...)
		}
	}
	for _, m := range manifests {
		m.inCRDFolder = true
	}
	return manifests, nil
}

func parseDocument(file string, document []byte) ([]*manifest, error) {
	converted, err := yaml.YAMLToJSON(document)
	if err != nil {
		return nil, unusablef("YAML parse error on %s: %s", file, unquotedCause(err))
	}
	var content any
	if err := json.Unmarshal(converted, &content); err != nil {
		return nil, unusablef("YAML parse error on %s: %s", file, unquotedCause(err))
	}
	return unpackLists(file, content, nil)
}

// unpackLists returns the objects of a document: none if it is empty, and the items if it is a list.
func unpackLists(file string, content any, list *kube.Object) ([]*manifest, error) {
	if content == nil {
		return nil, nil
	}
	fields, isMap := content.(map[string]any)
	if !isMap {
		return nil, unusablef("YAML parse error on %s: a document is text or a list, and no object", file)
	}
	o := &kube.Object{Object: fields}
	if !o.IsList() && (!strings.HasSuffix(o.GetKind(), "List") || o.GetName() != "") {
		return []*manifest{{object: o, file: file, list: list}}, nil
	}
	items, _ := fields["items"].([]any)
	var manifests []*manifest
	for _, item := range items {
		// The items of a ConfigMapList need not repeat their kind.
		if item, isMap := item.(map[string]any); isMap && item["kind"] == nil && item["apiVersion"] == nil {
			item["kind"], item["apiVersion"] = strings.TrimSuffix(o.GetKind(), "List"), o.GetAPIVersion()
		}
		unpacked, err := unpackLists(file, item, cmp.Or(list, o))
		if err != nil {
			return nil, err
		}
		manifests = append(manifests, unpacked...)
	}
	return manifests, nil
}
