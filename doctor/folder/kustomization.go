package folder

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"sigs.k8s.io/kustomize/api/konfig"

	"addonctl.dev/addonctl/internal/document"
)

// kustomization is what must be known of one before it is built.
type kustomization struct {
	isComponent bool
	// refers are the paths of what it builds on. Some are folders with a kustomization.
	refers []string
	// listed are its resources, if it only lists them and changes nothing.
	listed []string
}

// addKustomization reports whether the file is one. What is wrong with it shows when it is built.
func (t *tree) addKustomization(path string) bool {
	if !slices.Contains(konfig.RecognizedKustomizationFileNames(), filepath.Base(path)) {
		return false
	}
	node := t.firstDocument(path)
	if strings.Contains(document.Text(node, "apiVersion"), "fluxcd.io") {
		return false
	}
	dir := filepath.Dir(path)
	k := &kustomization{isComponent: document.Text(node, "kind") == "Component"}
	for _, field := range []string{"resources", "bases", "components", "generators", "transformers", "validators"} {
		for _, entry := range scalars(document.Field(node, field)) {
			k.refers = append(k.refers, filepath.Join(dir, entry))
		}
	}
	// Many fields name files, and a generator may write KEY=FILE.
	for _, text := range scalars(node) {
		t.used[filepath.Join(dir, text[strings.IndexByte(text, '=')+1:])] = true
	}
	if onlyLists(node) {
		k.listed = scalars(document.Field(node, "resources"))
	}
	if t.overlays[dir] == nil {
		t.overlayDirs = append(t.overlayDirs, dir)
	}
	t.overlays[dir] = k
	return true
}

func (t *tree) firstDocument(path string) *yaml.Node {
	if documents := t.documents(path); len(documents) > 0 {
		return documents[0].Node
	}
	return nil
}

func scalars(node *yaml.Node) (texts []string) {
	if node == nil {
		return nil
	}
	if node.Kind == yaml.ScalarNode && node.Tag != document.NullTag {
		return []string{node.Value}
	}
	for _, child := range node.Content {
		texts = append(texts, scalars(child)...)
	}
	return texts
}

func onlyLists(node *yaml.Node) bool {
	for i := 0; node != nil && i < len(node.Content); i += 2 {
		if !slices.Contains([]string{"apiVersion", "kind", "metadata", "resources"}, node.Content[i].Value) {
			return false
		}
	}
	return true
}

// topOverlays returns the kustomizations that no other builds on, and lists as unread those that none of them leads to.
func (t *tree) topOverlays() (tops []string) {
	referred := map[string]bool{}
	for k := range maps.Values(t.overlays) {
		for _, path := range k.refers {
			referred[path] = true
		}
	}
	reached := map[string]bool{}
	for _, dir := range t.overlayDirs {
		if referred[dir] {
			continue
		}
		t.reach(dir, reached)
		if t.overlays[dir].isComponent {
			t.skip(t.shown(dir), "it is a component, and no overlay uses it")
		} else {
			tops = append(tops, dir)
		}
	}
	for _, dir := range t.overlayDirs {
		if !reached[dir] {
			t.skip(t.shown(dir), "it is part of a cycle of kustomizations")
		}
	}
	return tops
}

func (t *tree) reach(dir string, reached map[string]bool) {
	if k := t.overlays[dir]; k != nil && !reached[dir] {
		reached[dir] = true
		for _, path := range k.refers {
			t.reach(path, reached)
		}
	}
}

// overlayJobs splits a kustomization that only lists others into one job for each. The objects are the same, but Kustomize's time
// grows with the square of their number, and one broken folder would hide all the rest.
func (t *tree) overlayJobs(dir string, seen map[string]bool) (jobs []Job) {
	if seen[dir] {
		return nil
	}
	seen[dir] = true
	own, listed := Job{Root: t.root, Dir: dir}, t.overlays[dir].listed
	for _, entry := range listed {
		if k := t.overlays[filepath.Join(dir, entry)]; k != nil && !k.isComponent {
			own.Without = append(own.Without, entry)
			jobs = append(jobs, t.overlayJobs(filepath.Join(dir, entry), seen)...)
		}
	}
	if len(listed) == 0 || len(own.Without) < len(listed) {
		jobs = append(jobs, own)
	}
	return jobs
}
