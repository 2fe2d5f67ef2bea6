package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/Masterminds/semver/v3"
	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/catalog"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/cmd/addonctl/internal/input"
	"addonctl.dev/addonctl/lifecycle"
	"addonctl.dev/addonctl/lifecycle/report"
)

// chartFlags are --chart and those that need it.
var chartFlags = []string{"chart", "repo", "digest", "ca-file", "plain-http", "verify", "keyring"}

func addChartFlags(cmd *cobra.Command, source *lifecycle.ChartSource) {
	cmd.Flags().StringVar(&source.Chart, "chart", "",
		"the Helm `CHART` to run: a folder, a .tgz, a URL, an oci:// reference, or a name in --repo")
	cmd.Flags().StringVar(&source.Repo, "repo", "", "the `URL` of the chart's repository")
	cmd.Flags().StringVar(&source.Digest, "digest", "",
		"refuse the chart unless its archive or its OCI manifest has this `DIGEST`, as sha256:HEX")
	complete(cmd, "repo", cobra.NoFileCompletions)
	complete(cmd, "digest", cobra.NoFileCompletions)
	addAccessFlags(cmd, source)
}

// addAccessFlags adds Helm's flags for how charts are fetched.
func addAccessFlags(cmd *cobra.Command, source *lifecycle.ChartSource) {
	cmd.Flags().StringVar(&source.CAFile, "ca-file", "", "trust the CAs in this `FILE` when fetching a chart")
	cmd.Flags().BoolVar(&source.PlainHTTP, "plain-http", false, "reach a chart's registry without TLS")
	cmd.Flags().BoolVar(&source.Verify, "verify", false, "refuse a chart unless a key of the keyring signed its provenance file")
	cmd.Flags().StringVar(&source.Keyring, "keyring", "", "the `FILE` of public keys for --verify, in place of ~/.gnupg/pubring.gpg")
}

// checkChartFlags gets a definition only for a built-in add-on.
func checkChartFlags(cmd *cobra.Command, source lifecycle.ChartSource, builtIn *addon.Definition) error {
	given := slices.IndexFunc(chartFlags, cmd.Flags().Changed)
	switch {
	case given > 0:
		return usagef("--%s needs --chart; name the chart, or leave --%[1]s out", chartFlags[given])
	case source.Chart != "" && builtIn != nil:
		return usagef("%s is a built-in add-on, and has its own chart; leave --chart out, or give your chart another name", builtIn.Name)
	}
	return checkAccessFlags(cmd, source)
}

func checkAccessFlags(cmd *cobra.Command, source lifecycle.ChartSource) error {
	if source.Keyring != "" && !source.Verify {
		return usagef("--keyring needs --verify; without it no signature is checked")
	}
	return refuseEmpty(cmd.Flags(), chartFlags...)
}

// declareChart fetches the chart of --chart, and makes it the only version of the add-on.
func declareChart(ctx context.Context, change *lifecycle.Change, source lifecycle.ChartSource) error {
	if change.Version != addon.AutoVersion {
		source.Version = change.Version
	}
	chart, err := lifecycle.FetchChart(ctx, source)
	if err != nil {
		return err
	}
	change.Definition = &v1alpha1.AddonDefinitionSpec{
		Namespace: change.Namespace,
		Versions:  []v1alpha1.ChartVersion{{Version: chart.Version, Chart: source.Chart, Repo: source.Repo, Digest: chart.Digest}},
	}
	// A constraint that stayed in the Addon would refuse the next --chart.
	change.Version, change.VersionsOnly, change.Charts = addon.AutoVersion, true, []*lifecycle.Chart{chart}
	_, err = catalog.Declare(change.Name, *change.Definition)
	return badInput(err)
}

// download is a chart to fetch. Rows with equal ones share it.
type download struct {
	source     lifecycle.ChartSource
	pullSecret v1alpha1.SecretReference
}

type fetched struct {
	chart *lifecycle.Chart
	err   error
	// absent is true when the source is out of reach, which says nothing against the chart.
	absent bool
}

// parallelFetches bounds the load on a registry, and the charts that are unpacked at once.
const parallelFetches = 8

// fetchRows gives each definition its charts, and each of its rows a digest.
func (a *app) fetchRows(ctx context.Context, requests []input.Request, access lifecycle.ChartSource, fleet *fleetFlags) error {
	engines := sync.OnceValues(func() ([]engine, error) { return a.engines(fleet) })
	results := map[download]*fetched{}
	rows := make([][]*fetched, len(requests))
	var group errgroup.Group
	group.SetLimit(parallelFetches)
	for i, request := range requests {
		for j, place := range request.Rows {
			d := newDownload(request.Definition, j, place.Folder(), access)
			if results[d] == nil {
				result := &fetched{}
				results[d] = result
				group.Go(func() error {
					*result = d.fetch(ctx, engines)
					return ctx.Err()
				})
			}
			rows[i] = append(rows[i], results[d])
		}
	}
	if group.Wait() != nil {
		return errInterruptedEarly
	}
	var problems []error
	for i := range requests {
		for j, result := range rows[i] {
			problems = append(problems, a.fillRow(&requests[i], j, result))
		}
	}
	return input.Join(problems)
}

func newDownload(definition *v1alpha1.AddonDefinitionSpec, index int, folder string, source lifecycle.ChartSource) download {
	row := definition.Versions[index]
	source.Chart, source.Repo, source.Version, source.Digest = row.Chart, row.Repo, row.Version, row.Digest
	if !source.Remote() {
		source = locate(source, folder)
	}
	if !source.Remote() || definition.PullSecret == nil {
		return download{source: source}
	}
	return download{source, *definition.PullSecret}
}

// locate makes a path start at the folder. What is no file there may still be repo/name in one of Helm's repositories.
func locate(source lifecycle.ChartSource, folder string) lifecycle.ChartSource {
	path := strings.TrimPrefix(source.Chart, "file://")
	if !filepath.IsAbs(path) {
		path = filepath.Join(folder, path)
	}
	if missing(path) {
		if resolved, err := source.Resolved(); err == nil && resolved.Remote() {
			return resolved
		}
	}
	source.Chart = path
	return source
}

func missing(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// fetch takes a pull Secret from the first cluster that can be reached.
func (d download) fetch(ctx context.Context, engines func() ([]engine, error)) (result fetched) {
	if d.pullSecret.Name == "" {
		result.chart, result.err = lifecycle.FetchChart(ctx, d.source)
	} else {
		clusters, err := engines()
		if err != nil {
			return fetched{err: err}
		}
		for _, e := range clusters {
			result.chart, result.err = e.FetchChart(ctx, d.source, &d.pullSecret)
			if failure, ok := errors.AsType[*report.FindingError](result.err); !ok || failure.Finding.Code != addon.ClusterUnreachable {
				break
			}
		}
	}
	result.absent = result.err != nil && (!isBadInput(result.err) || !d.source.Remote() && missing(d.source.Chart))
	return result
}

// fillRow lets a row with a digest do without its source, since the cluster may have stored that chart.
func (a *app) fillRow(request *input.Request, index int, result *fetched) error {
	row, at := &request.Definition.Versions[index], fmt.Sprintf("%s: spec.versions[%d]", request.Rows[index], index)
	switch {
	case result.absent && row.Digest != "":
		note := a.text(a.Err)
		note.Line("%s: relying on the chart that the cluster has stored: %v", at, result.err)
		_ = note.Flush() // There is nowhere left to report this.
		return nil
	case isBadInput(result.err):
		return usagef("%s: %v", at, result.err)
	case result.err != nil:
		// Wrapped, a finding would be printed alone: without its place, and without the other rows' problems.
		return errors.New(at + ": " + result.err.Error())
	case !sameVersion(row.Version, result.chart.Version):
		return usagef("%s: the chart's version is %s, not %s; correct the row, or name another chart", at, result.chart.Version, row.Version)
	}
	row.Digest = cmp.Or(row.Digest, result.chart.Digest)
	request.Charts = append(request.Charts, result.chart)
	return nil
}

// sameVersion passes over a leading v.
func sameVersion(row, chart string) bool {
	a, badRow := semver.NewVersion(row)
	b, badChart := semver.NewVersion(chart)
	return badRow == nil && badChart == nil && a.Equal(b)
}
