package manifests

import (
	"cmp"
	stdjson "encoding/json"
	"path"
	"slices"

	"k8s.io/apimachinery/pkg/util/json"

	"addonctl.dev/addonctl/doctor/snapshot"
)

// maker is something that makes objects from a source that doctor does not read.
type maker struct {
	// noun names it in a sentence.
	noun string
	// namespace is where it makes them. It is empty for its own.
	namespace string
	// paths are the folders that it applies as they are, if that is all it does. They may be this repository's.
	paths []string
}

type application struct {
	Destination struct {
		Namespace string `json:"namespace"`
	} `json:"destination"`
	Source  *applicationSource  `json:"source"`
	Sources []applicationSource `json:"sources"`
}

type applicationSource struct {
	Path      string             `json:"path"`
	Kustomize stdjson.RawMessage `json:"kustomize"`
	Plugin    stdjson.RawMessage `json:"plugin"`
}

func (a application) maker(noun string) maker {
	m := maker{noun: noun, namespace: cmp.Or(a.Destination.Namespace, anyPlaced)}
	if a.Source != nil {
		a.Sources = append(a.Sources, *a.Source)
	}
	for _, source := range a.Sources {
		if source.Kustomize != nil || source.Plugin != nil {
			source.Path = ""
		}
		m.paths = append(m.paths, source.Path)
	}
	return m
}

func makersOf(kind snapshot.Kind, data []byte) []maker {
	var content struct {
		Spec struct {
			application
			TargetNamespace string `json:"targetNamespace"`
			Path            string `json:"path"`
			SourceRef       struct {
				Name string `json:"name"`
			} `json:"sourceRef"`
			Template struct {
				Spec application `json:"spec"`
			} `json:"template"`
		} `json:"spec"`
	}
	decode := func() { _ = json.Unmarshal(data, &content) } // A field of the wrong type stays empty.
	switch spec := &content.Spec; kind {
	case "HelmRelease.helm.toolkit.fluxcd.io", "HelmRelease.helm.fluxcd.io", "HelmChart.helm.cattle.io":
		decode()
		return []maker{{noun: "a " + kind.Name(), namespace: spec.TargetNamespace}}
	case "Application.argoproj.io":
		decode()
		return []maker{spec.maker("an Application")}
	case "ApplicationSet.argoproj.io":
		decode()
		return []maker{spec.Template.Spec.maker("an ApplicationSet")}
	case kindFluxKustomization:
		// The source flux-system is the repository from which Flux was bootstrapped.
		if decode(); spec.SourceRef.Name != "flux-system" {
			return []maker{{noun: "a Kustomization of Flux", namespace: cmp.Or(spec.TargetNamespace, anyPlaced), paths: []string{spec.Path}}}
		}
	}
	return nil
}

// makers names, for each namespace, something that makes unknown objects there. That of anyPlaced may do so anywhere,
// and that of anyUnplaced does so somewhere.
func (in *input) makers() map[string]string {
	read := map[string]bool{}
	for _, folder := range in.Folders {
		read[folder.FromTop] = true
	}
	isUnread := func(folder string) bool { return path.Clean(folder) == "." || !read[path.Clean("./"+folder)] }
	makers := map[string]string{}
	for _, o := range in.objects {
		for _, m := range o.makes {
			if len(m.paths) > 0 && !slices.ContainsFunc(m.paths, isUnread) {
				continue
			}
			namespace := cmp.Or(m.namespace, o.key.Namespace)
			if m.namespace == "" && o.unplaced || snapshot.Placeholder.MatchString(namespace) {
				namespace = anyPlaced
			}
			makers[namespace], makers[anyUnplaced] = cmp.Or(makers[namespace], m.noun), cmp.Or(makers[anyUnplaced], m.noun)
		}
	}
	return makers
}

func (s *search) makerFor(autoscaler *object) string {
	if autoscaler.unplaced {
		return s.makers[anyUnplaced]
	}
	return cmp.Or(s.makers[autoscaler.key.Namespace], s.makers[anyPlaced])
}
