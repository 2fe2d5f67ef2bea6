// Package manifests turns files and repositories into snapshots, and finds the faults that only their text shows.
//
// A repository may describe several clusters, so it gives several snapshots: one for each overlay and chart, one for each folder or
// file that repeats another's names, and one for all the rest. Each borrows from the others the targets that it lacks.
package manifests

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"addonctl.dev/addonctl/doctor/folder"
	"addonctl.dev/addonctl/doctor/snapshot"
	"addonctl.dev/addonctl/internal/document"
	"addonctl.dev/addonctl/internal/ordered"
	"addonctl.dev/addonctl/upgrade"
)

// AssumedKubernetes is the version for which manifests are read, unless the options or a saved snapshot name one.
const AssumedKubernetes = "1.34"

// Options say how to read.
type Options struct {
	Stdin   io.Reader
	Builder folder.Builder
	// Namespace is that of the objects which name none. Without it, they take that of their autoscaler or target.
	Namespace  string
	Kubernetes string
}

// input is all that was read.
type input struct {
	Options
	folder.Result
	objects []*object
	// rest takes the objects that need no part of their own. Dumps go into its snapshot at once, so that they are not held twice.
	rest *part
	// saved are the snapshots of a saved file, after its first.
	saved []*snapshot.Snapshot
	// loading takes the items of a saved file.
	loading *snapshot.Snapshot
	// undecodable are the built objects that were left out.
	undecodable []leftOut
}

type leftOut struct {
	folder.Unread
	scope string
}

// Read returns at least one snapshot of files, folders and, for "-", stdin. Every error but the context's is one of input.
func Read(ctx context.Context, paths []string, options Options) ([]*snapshot.Snapshot, error) {
	in := &input{Options: options, rest: newPart()}
	result, err := folder.Each(ctx, paths, folder.Options{
		Stdin: options.Stdin, Builder: options.Builder,
		Namespace: in.defaultNamespace(), Kubernetes: cmp.Or(options.Kubernetes, AssumedKubernetes),
	}, in.take)
	if err != nil {
		return nil, err
	}
	in.Result = result
	for _, o := range in.undecodable {
		in.Unread, in.Incomplete[o.scope] = append(in.Unread, o.Unread), true
	}
	kubernetes, err := upgrade.ParseKubernetes(cmp.Or(options.Kubernetes, in.rest.snapshot.KubernetesVersion, AssumedKubernetes))
	if err != nil {
		return nil, err
	}
	in.applyFlux()
	in.passOverPatches()
	for _, o := range in.objects {
		o.checkAPI(kubernetes)
	}
	in.Unread = ordered.Distinct(in.Unread)
	in.placeInNamespaces()
	parts := in.split()
	in.noteOutsideSettings()
	return in.assemble(in.findTargets(parts))
}

func (in *input) defaultNamespace() string { return cmp.Or(in.Namespace, metav1.NamespaceDefault) }

func (in *input) take(o folder.Object) error {
	switch kind := snapshot.KindOf(o.APIVersion, o.Kind); {
	case kind.IsSaved():
		return in.load(o)
	case o.Named && o.Metadata.ResourceVersion != "":
		in.rest.dumped = true
		return in.rest.add(o.Document, in.defaultNamespace(), snapshot.Origin{File: o.File, Line: o.Line})
	case !fromCluster(o.Header) && strings.Contains(o.Metadata.Annotations.HelmHook, "test"):
		// No install or upgrade creates Helm's tests.
		return nil
	}
	parsed, err := parse(o, nil)
	switch {
	case parsed == nil:
	case err == nil:
		in.objects = append(in.objects, parsed)
	case !o.Named && (parsed.key.Kind == snapshot.KindSecret || parsed.key.Kind == snapshot.KindConfigMap):
		// In Git, these often hold a note in place of their data. The checks of manifests do without them.
	case o.Build != "":
		unread := folder.Unread{Path: o.File, Why: fmt.Sprintf("line %d: %v", o.Line, err)}
		in.undecodable = append(in.undecodable, leftOut{unread, o.Build})
	default:
		return &document.Error{File: o.File, Line: o.Line, Message: err.Error()}
	}
	return nil
}

// passOverPatches drops the fragments in a folder that have the name of a whole object. No kustomization need name a patch.
func (in *input) passOverPatches() {
	whole := map[name]bool{}
	for _, o := range in.objects {
		whole[o.name()] = whole[o.name()] || !o.fragment
	}
	before := len(in.objects)
	in.objects = slices.DeleteFunc(in.objects, func(o *object) bool {
		return o.fragment && whole[o.name()] && !o.named && o.origin.Build == "" && len(o.faults) == 0
	})
	in.PassedOver += before - len(in.objects)
}

// load adds an item of a saved file. Manifests that come with it are laid over its first snapshot.
func (in *input) load(o folder.Object) error {
	switch {
	case in.loading == nil:
		in.loading, in.rest.dumped = in.rest.snapshot, true
	case snapshot.StartsSaved(o.JSON):
		in.loading = &snapshot.Snapshot{}
		in.saved = append(in.saved, in.loading)
	}
	_, err := in.loading.AddDocument(o.Document, "")
	return err
}

func (in *input) assemble(parts []*part) ([]*snapshot.Snapshot, error) {
	var snapshots []*snapshot.Snapshot
	taken := time.Now().UTC()
	for _, p := range parts {
		if err := p.fill(); err != nil {
			return nil, err
		}
		s := p.snapshot
		s.Taken, s.KubernetesVersion = cmp.Or(s.Taken, taken), cmp.Or(in.Kubernetes, s.KubernetesVersion)
		snapshots = append(snapshots, s)
	}
	// A saved file keeps the count of the files from which it was made.
	if onlySaved := in.loading != nil && in.Files == 1 && in.Overlays+in.Charts+len(in.Unread) == 0; !onlySaved {
		snapshots[0].Files.Tally = in.Tally
	}
	return append(snapshots, in.saved...), nil
}
