package folder

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"addonctl.dev/addonctl/internal/document"
)

const (
	chartFile = "Chart.yaml"
	// maxBuiltBytes bounds all builds together, since many small overlays can each repeat one large base.
	maxBuiltBytes = 512 << 20
	// batch is how many results are held before they are visited.
	batch = 8
)

// build is a job with its outcome. Its objects count as those of the folder top.
type build struct {
	Job
	run    func(context.Context, Job) (*Built, error)
	top    string
	result *Built
	err    error
}

func (t *tree) build(ctx context.Context) error {
	for builds := range slices.Chunk(t.plan(), batch) {
		var running sync.WaitGroup
		for i := range builds {
			b := &builds[i]
			if t.builtBytes > maxBuiltBytes {
				b.err = fmt.Errorf("the builds before it made more than %d MiB; name a smaller folder", maxBuiltBytes>>20)
				continue
			}
			running.Go(func() { b.result, b.err = b.run(ctx, b.Job) })
		}
		running.Wait()
		if ctx.Err() != nil {
			return ctx.Err()
		}
		for i := range builds {
			if err := t.visitBuilt(builds[i]); err != nil {
				return err
			}
			builds[i].result = nil
		}
	}
	return nil
}

func (t *tree) plan() (builds []build) {
	for _, top := range t.topOverlays() {
		t.Overlays++
		for _, job := range t.overlayJobs(top, map[string]bool{}) {
			builds = append(builds, build{Job: job, run: t.Builder.Overlay, top: top})
		}
	}
	for _, dir := range t.charts {
		switch {
		case document.Text(t.firstDocument(filepath.Join(dir, chartFile)), "type") == "library":
			t.PassedOver++
		case t.Builder == nil:
			t.skip(t.shown(dir), "it is a chart")
		default:
			t.Charts++
			job := Job{Root: t.root, Dir: dir, Namespace: t.Namespace, Kubernetes: t.Kubernetes}
			builds = append(builds, build{Job: job, run: t.Builder.Chart, top: dir})
		}
	}
	return builds
}

func (t *tree) visitBuilt(b build) error {
	top := t.shown(b.top)
	lacks := func(why string) {
		t.Incomplete[top] = true
		t.skip(t.shown(b.Dir), strings.ReplaceAll(why, string(t.root)+string(filepath.Separator), ""))
	}
	if b.err != nil {
		lacks(b.err.Error())
		t.reach(b.Dir, t.failed)
		return nil
	}
	if len(b.result.Lacks) > 0 {
		lacks("it was built without " + strings.Join(b.result.Lacks, ", "))
	}
	for _, file := range b.result.Read {
		t.used[file] = true
	}
	sources := map[string]*source{}
	for _, built := range b.result.Objects {
		t.builtBytes += len(built.JSON)
		o := Object{Document: document.Document{File: t.shown(built.File), JSON: built.JSON}, Header: HeaderOf(built.JSON), Build: top}
		if !o.isObject() {
			continue
		}
		if sources[built.File] == nil {
			sources[built.File] = t.source(built.File)
		}
		o.Line, o.Node = sources[built.File].find(o.Header)
		if err := t.emit(o); err != nil {
			return err
		}
	}
	return nil
}
