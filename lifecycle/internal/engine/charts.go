package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/internal/chart"
	"addonctl.dev/addonctl/lifecycle/internal/store/charts"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
	"addonctl.dev/addonctl/lifecycle/report"
)

// Fetcher returns an Engine's Fetch. base says what the caller may use beside a definition's pull Secret.
func Fetcher(c client.Reader, base chart.Source) func(context.Context, *addon.Definition, v1alpha1.ChartVersion) (*chart.Archive, error) {
	return func(ctx context.Context, def *addon.Definition, row v1alpha1.ChartVersion) (_ *chart.Archive, err error) {
		source := base
		source.Chart, source.Repo, source.Version, source.Digest = row.Chart, row.Repo, row.Version, row.Digest
		// A path in the cluster's definition is one on the machine of whoever wrote it.
		if row.Repo == "" && !strings.Contains(row.Chart, "://") {
			return nil, errors.New("it is a path, which only the command that writes the definition can read")
		}
		source.Login, err = Login(ctx, c, def.Declared.PullSecret)
		if err != nil {
			return nil, err
		}
		return chart.Fetch(ctx, source)
	}
}

// Login reads a pull Secret, which may be nil.
func Login(ctx context.Context, c client.Reader, ref *v1alpha1.SecretReference) (*corev1.Secret, error) {
	if ref == nil {
		return nil, nil
	}
	login := &corev1.Secret{}
	if err := c.Get(ctx, client.ObjectKey{Namespace: ref.Namespace, Name: ref.Name}, login); err != nil {
		return nil, fmt.Errorf("read the pull Secret %s/%s: %w", ref.Namespace, ref.Name, err)
	}
	return login, nil
}

// PruneCharts deletes the stored charts that no definition and no revision names, and that are older than the grace.
// A caller who may not read every release deletes none.
func (e *Engine) PruneCharts(ctx context.Context, grace time.Duration) ([]report.Step, error) {
	stored, err := charts.List(ctx, e.Cluster)
	if len(stored) == 0 {
		return nil, ignoreForbidden(err)
	}
	var definitions v1alpha1.AddonDefinitionList
	if err := e.Cluster.List(ctx, &definitions); client.IgnoreNotFound(err) != nil {
		return nil, ignoreForbidden(err)
	}
	for _, definition := range definitions.Items {
		for _, row := range definition.Spec.Versions {
			stored = slices.DeleteFunc(stored, func(s charts.Stored) bool { return s.Has(charts.Key(row)) })
		}
	}
	stored = slices.DeleteFunc(stored, func(s charts.Stored) bool { return grace > 0 && e.Cluster.Now().Sub(s.Created) < grace })
	if len(stored) == 0 {
		return nil, nil
	}
	inUse, err := helm.ChartsInUse(ctx, e.Cluster, metav1.NamespaceAll)
	if err != nil {
		return nil, ignoreForbidden(err)
	}
	var steps []report.Step
	for _, s := range stored {
		if inUse(s.Digest) {
			continue
		}
		if err := charts.Delete(ctx, e.Cluster, s.Digest); err != nil {
			return steps, ignoreForbidden(err)
		}
		step := report.Step{Action: report.Delete, Object: charts.Ref(s.Digest), Reason: "no revision or definition names it any more"}
		e.progress(report.Progress{Step: &step})
		steps = append(steps, step)
	}
	return steps, nil
}

// tidyCharts prunes the stored charts. It first stores any of the command's own charts that is missing:
// another command may have pruned it before its definition was written.
func (e *Engine) tidyCharts(ctx context.Context, result *report.Result, run Run) error {
	if run.Together && !slices.ContainsFunc(run.Jobs, func(job Job) bool { return !job.Def.BuiltIn() }) {
		return nil
	}
	stored, err := charts.List(ctx, e.Cluster)
	if err != nil {
		return ignoreForbidden(err)
	}
	for _, job := range run.Jobs {
		for _, archive := range job.Request.Charts {
			key := cmp.Or(archive.ManifestDigest, archive.Digest)
			isStored := slices.ContainsFunc(stored, func(s charts.Stored) bool { return s.Has(key) })
			if result.Succeeded && !isStored {
				err = cmp.Or(err, charts.Save(ctx, e.Cluster, archive))
			}
		}
	}
	if err != nil || len(stored) == 0 {
		return err
	}
	steps, err := e.PruneCharts(ctx, 0)
	addSteps(result, steps)
	return err
}
