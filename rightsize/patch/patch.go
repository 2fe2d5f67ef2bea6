// Package patch writes a report's advice into manifests. It changes requests, and no other byte.
package patch

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/encoding"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/snapshot"
	"addonctl.dev/addonctl/internal/phrase"
	"addonctl.dev/addonctl/rightsize"
)

// Result is what becomes of the advice.
type Result struct {
	Files  []File  `json:"files"`
	Charts []Chart `json:"charts"`
	Left   []Left  `json:"left"`
	// Written is set once the files are edited.
	Written bool `json:"written"`
}

// File is one file to edit.
type File struct {
	Path    string   `json:"path"`
	Changes []Change `json:"changes"`
	Diff    string   `json:"diff"`
	// UTF16 is set for a file that Git takes as binary, so that the diff is only for reading.
	UTF16 bool `json:"utf16,omitempty"`

	content []byte
}

// Place is a workload, or the request of one of its containers.
type Place struct {
	Object    addon.ObjectRef    `json:"object"`
	Container string             `json:"container,omitempty"`
	Resource  rightsize.Resource `json:"resource,omitempty"`
}

func (p Place) String() string {
	if p.Container == "" {
		return p.Object.String()
	}
	return fmt.Sprintf("%s (%s of %s)", p.Object, p.Resource, p.Container)
}

// Change is one new request.
type Change struct {
	Place
	// From is empty if the manifest had no request.
	From  string   `json:"from,omitempty"`
	To    string   `json:"to"`
	Notes []string `json:"notes,omitempty"`
}

// Chart is the advice for a container that a chart makes. Where its values take the snippet, only the chart knows.
type Chart struct {
	Object  addon.ObjectRef `json:"object"`
	Release string          `json:"release"`
	// Addon is set if the release is that of an add-on, whose values addonctl update changes.
	Addon     string   `json:"addon,omitempty"`
	Container string   `json:"container"`
	Snippet   string   `json:"snippet"`
	Notes     []string `json:"notes,omitempty"`
}

// Left is something that stays as it is, though a reader may expect a change.
type Left struct {
	Place
	Why string `json:"why"`
}

// Options say how manifests are matched with workloads.
type Options struct {
	// Scope is that of the report.
	rightsize.Scope
	// Home is the namespace of the manifests that name none. If it is empty, each belongs to the one workload of its kind and name.
	Home string
}

// Plan works out the edits. It reads the files, and changes none.
func Plan(manifests []Manifest, workloads []rightsize.Workload, o Options) *Result {
	p := &planner{files: map[string]*file{}, unloaded: map[string]error{}}
	byWorkload := p.match(manifests, workloads, o)
	for i := range workloads {
		p.workload(&workloads[i], byWorkload[workloads[i].Source.Key])
	}
	for _, path := range slices.Sorted(maps.Keys(p.files)) {
		p.finish(p.files[path])
	}
	return &p.Result
}

type planner struct {
	Result
	files    map[string]*file
	unloaded map[string]error
}

func (p *planner) leave(place Place, format string, args ...any) {
	p.Left = append(p.Left, Left{place, fmt.Sprintf(format, args...)})
}

func (p *planner) match(manifests []Manifest, workloads []rightsize.Workload, o Options) map[snapshot.Key][]Manifest {
	namespaces := map[snapshot.Key][]string{}
	for i := range workloads {
		w := workloads[i].Source
		named := snapshot.Key{Kind: w.Kind, Name: w.Name}
		namespaces[named], namespaces[w.Key] = append(namespaces[named], w.Namespace), []string{w.Namespace}
	}
	matched := map[snapshot.Key][]Manifest{}
	for _, m := range manifests {
		key := snapshot.Key{Kind: m.Kind, Namespace: cmp.Or(m.Namespace, o.Home), Name: m.Name}
		switch found, place := namespaces[key], (Place{Object: key.Ref()}); {
		case len(found) == 1:
			key.Namespace = found[0]
			matched[key] = append(matched[key], m)
		case len(found) > 1:
			p.leave(place, "the manifest names no namespace, and the workload runs in %s; choose one with -n", phrase.Some(found))
		case o.Selector != nil || o.Namespace != "" && o.Namespace != key.Namespace:
			// It is out of the scope.
		case m.Namespace == "" && o.Home != "":
			p.leave(place, "the manifest names no namespace, and %s has no such workload; name the right one with -n", o.Home)
		default:
			p.leave(place, "the cluster has no such workload")
		}
	}
	return matched
}

func (p *planner) workload(w *rightsize.Workload, manifests []Manifest) {
	release := w.Release
	// Argo CD renders a chart without a release, so only the chart's labels tell. A rendered copy in the files can be edited.
	if labels := w.Source.Labels; release == "" && len(manifests) == 0 && labels["app.kubernetes.io/managed-by"] == "Helm" {
		release = cmp.Or(labels["app.kubernetes.io/instance"], labels["release"])
	}
	advised := slices.ContainsFunc(w.Containers, func(c rightsize.Container) bool { return len(c.Advice) > 0 })
	if release != "" || len(manifests) > 0 {
		p.leaveWithheld(w)
	}
	switch {
	case !advised:
	case release != "":
		p.chart(w, release)
	case len(manifests) == 0:
		p.leave(Place{Object: w.Object}, "there is advice, and the files have no manifest with its pod template")
	default:
		for i := range w.Containers {
			p.container(w, &w.Containers[i], manifests)
		}
	}
}

func (p *planner) leaveWithheld(w *rightsize.Workload) {
	if w.Verdict == rightsize.Unobserved || w.Verdict == rightsize.Unmeasured {
		p.leave(Place{Object: w.Object}, "no VPA recommends anything for it; addonctl rightsize report says why")
	}
	for _, c := range w.Containers {
		for _, name := range rightsize.Resources {
			if withheld := c.Withheld[name]; withheld.Reason.Objects() {
				p.leave(Place{w.Object, c.Name, name}, "%s", withheld.Message)
			}
		}
	}
}

func (p *planner) chart(w *rightsize.Workload, release string) {
	for i := range w.Containers {
		c := &w.Containers[i]
		var requests []field
		var notes []string
		for _, name := range rightsize.Resources {
			if advice, advised := c.Advice[name]; advised {
				requests = append(requests, field{key: string(name), value: rightsize.Quantity(name, advice)})
				for _, note := range c.NotesOn(name) {
					notes = append(notes, string(name)+": "+note)
				}
			}
		}
		if len(requests) > 0 {
			snippet := strings.Join(block(nest(requestsPath, requests), "", "  "), "\n") + "\n"
			p.Charts = append(p.Charts, Chart{
				Object: w.Object, Release: release, Addon: w.Source.Labels[addon.AddonLabel], Container: c.Name, Snippet: snippet, Notes: notes,
			})
		}
	}
}

func (p *planner) finish(f *file) {
	if len(f.changes) == 0 {
		return
	}
	text, err := f.edited()
	if err == nil {
		text, err = f.encoding.NewEncoder().String(text)
	}
	if err != nil {
		for _, c := range f.changes {
			p.leave(c.Place, "%s should say %s, but %v", f.path, c.To, err)
		}
		return
	}
	p.Files = append(p.Files, File{
		Path: f.path, Changes: f.changes, Diff: diff(f.path, f.text, f.edits), UTF16: f.encoding != encoding.Nop, content: []byte(text),
	})
}
