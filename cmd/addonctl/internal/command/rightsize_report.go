package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/cmd/addonctl/internal/output"
	"addonctl.dev/addonctl/doctor/snapshot"
	"addonctl.dev/addonctl/internal/phrase"
	shellword "addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/rightsize"
	"addonctl.dev/addonctl/rightsize/export"
)

type sizeReportOptions struct {
	rightsize.Options
	files    []string
	format   reportFormat
	prices   pricesFlag
	failOver percentFlag
}

func (a *app) rightsizeReportCommand() *cobra.Command {
	o := sizeReportOptions{format: reportFormat{standard: &a.format}}
	cmd := &cobra.Command{
		Use:   "report",
		Short: "Say which requests to change, and how far each number can be trusted",
		Long: `Say which requests to change, and how far each number can be trusted.

It changes nothing, and uses any VPA, whoever made it. OOM kills and shortages come first, and then the most
waste. Advice is VPA's target, rounded up, for requests only. It is withheld for a reduction with under a week of
history, and for a resource on whose utilisation an HPA or a ScaledObject scales.`,
		Example: `  # The current namespace, or every one
  addonctl rightsize report
  addonctl rightsize report -A

  # One page to send, with what the requests are worth
  addonctl rightsize report --contexts 'prod-*' --prices cpu=25,memory=3.5 -o html > report.html

  # In CI: fail if a request should change by more than half
  addonctl rightsize report -n shop --fail-over 50 -o markdown`,
		Args: atMost(0),
	}
	scope := addScopeFlags(cmd)
	cmd.Flags().StringArrayVarP(&o.files, "filename", "f", nil,
		"read a dump or a snapshot of doctor's from a `FILE`, a folder, or - for stdin; may be repeated")
	cmd.Flags().VarP(&o.format, "output", "o", "how to print the report: text, json, yaml, csv, markdown or html")
	minHistory := minHistoryFlag(cmd)
	cmd.Flags().Var(&o.prices, "prices", "say what the requests are worth, at cpu=PER_CORE_MONTH,memory=PER_GIB_MONTH")
	cmd.Flags().Var(&o.failOver, "fail-over", "exit 1 if any advice changes a request by more than this share of it")
	complete(cmd, "filename", completeDocuments)
	complete(cmd, "output", cobra.FixedCompletions(reportFormats, cobra.ShellCompDirectiveNoFileComp))
	complete(cmd, "prices", cobra.NoFileCompletions)
	complete(cmd, "fail-over", cobra.NoFileCompletions)
	timeout := readTimeout(cmd)
	fleet := a.addFleetFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		switch {
		case fleet.several() && len(o.files) > 0:
			err = usagef("-f reads no cluster, so it cannot go with --contexts or --all-contexts")
		case fleet.several() || len(o.files) > 0:
			o.Scope, err = scope.given()
		default:
			o.Scope, err = a.scope(scope)
		}
		if err != nil {
			return err
		}
		o.MinHistory, o.Prices = *minHistory, o.prices.prices
		op := operation[rightsize.Report]{do: o.onCluster, view: o.view(), timeout: *timeout}
		if fleet.several() {
			return o.runOnFleet(cmd.Context(), a, fleet, op)
		}
		return o.run(cmd.Context(), a, op)
	}
	return cmd
}

func (o *sizeReportOptions) run(ctx context.Context, a *app, op operation[rightsize.Report]) error {
	var report *rightsize.Report
	var err error
	if len(o.files) > 0 {
		report, err = o.onFiles(a.In)
	} else {
		report, _, err = executeOnOne(ctx, a, op)
	}
	switch write := o.format.export(); {
	case write == nil:
		return show(a, op, report, nil, err)
	case report == nil:
		return err
	default:
		return errors.Join(err, write(a.Out, []export.Cluster{{Report: report}}))
	}
}

func (o *sizeReportOptions) runOnFleet(ctx context.Context, a *app, fleet *fleetFlags, op operation[rightsize.Report]) error {
	write := o.format.export()
	if write == nil {
		return executeOnFleet(ctx, a, fleet, op)
	}
	results, err := runOnFleet(ctx, a, fleet, op)
	if err != nil {
		return err
	}
	var clusters []export.Cluster
	var failures []error
	for _, c := range results.Clusters {
		cluster := export.Cluster{Context: c.Context, Report: c.Result, Error: cmp.Or(c.Error, string(c.State))}
		clusters = append(clusters, cluster)
		if c.Error != "" || c.Result == nil {
			failures = append(failures, fmt.Errorf("%s: %s", c.Context, cluster.Error))
		}
	}
	return errors.Join(append(failures, write(a.Out, clusters))...)
}

func (o *sizeReportOptions) onFiles(stdin io.Reader) (*rightsize.Report, error) {
	s, err := readDump(o.files, stdin, o.Namespace)
	if err != nil {
		return nil, err
	}
	return o.report(s)
}

// readDump refuses files from which no advice can come, since an empty report would pass for a good one.
func readDump(files []string, stdin io.Reader, namespace string) (*snapshot.Snapshot, error) {
	s, err := snapshot.Read(files, stdin, namespace)
	if err != nil {
		return nil, badInput(err)
	}
	if !s.Live && len(s.Workloads)+len(s.Pods) == 0 {
		return nil, usagef("the input holds no workload; save all that is needed with: addonctl doctor -A --save snapshot.json")
	}
	if namespace != "" && s.Namespace != "" && namespace != s.Namespace {
		return nil, usagef("the snapshot is of the namespace %s, and knows no VPA of %s", s.Namespace, namespace)
	}
	return s, nil
}

func (o *sizeReportOptions) onCluster(ctx context.Context, e engine) (*rightsize.Report, error) {
	s, err := e.WorkloadSnapshot(ctx, o.Namespace)
	if err != nil {
		return nil, err
	}
	return o.report(s)
}

// advise fails if the VPAs could not be read, since every workload would seem to have none.
func advise(s *snapshot.Snapshot, o rightsize.Options) (*rightsize.Report, error) {
	if why := o.Lacks(s, snapshot.KindVPA); why != "" {
		return nil, fmt.Errorf("there is no advice without the VPAs: %s", why)
	}
	return rightsize.Advise(s, o), nil
}

// report returns the report even if it fails --fail-over.
func (o *sizeReportOptions) report(s *snapshot.Snapshot) (*rightsize.Report, error) {
	r, err := advise(s, o.Options)
	if err != nil || o.failOver.percent == nil {
		return r, err
	}
	if r.Count(rightsize.Unobserved)+r.Count(rightsize.Unmeasured) == len(r.Workloads) {
		return r, errors.New("no workload has a recommendation, so --fail-over has nothing to judge")
	}
	var over []string
	for i := range r.Workloads {
		if w := &r.Workloads[i]; w.OffBy() > *o.failOver.percent {
			over = append(over, w.Object.String())
		}
	}
	if len(over) > 0 {
		return r, fmt.Errorf("a request should change by more than %g%% in %s", *o.failOver.percent, phrase.Some(over))
	}
	return r, nil
}

func (o *sizeReportOptions) view() output.View[rightsize.Report] {
	where, flags := "the cluster", "-A"
	switch {
	case o.Namespace != "":
		where, flags = "the namespace "+o.Namespace, "-n "+o.Namespace
	case len(o.files) > 0:
		where = "the input"
	}
	if o.Selector != nil {
		where, flags = where+", with the labels "+o.Selector.String(), flags+" -l "+shellword.Quote(o.Selector.String())
	}
	return output.View[rightsize.Report]{
		Text:     func(t *output.Text, r *rightsize.Report) { t.Sizes(r, where, flags) },
		Summary:  export.Tally,
		Findings: func(r *rightsize.Report) []addon.Finding { return r.Findings },
		Whole:    true,
	}
}

var reportFormats = []string{"text", "json", "yaml", "csv", "markdown", "html"}

// reportFormat is --output with the formats that only this report has. The others go to the flag that it hides.
type reportFormat struct {
	name     string
	standard *output.Format
}

func (f *reportFormat) String() string { return cmp.Or(f.name, string(output.Human)) }

func (f *reportFormat) Type() string { return "FORMAT" }

func (f *reportFormat) Set(name string) error {
	f.name = strings.ToLower(name)
	if f.export() == nil && f.standard.Set(name) != nil {
		return fmt.Errorf("the formats are %s", strings.Join(reportFormats, ", "))
	}
	return nil
}

// export is nil for a format that every command has.
func (f *reportFormat) export() func(io.Writer, []export.Cluster) error {
	return map[string]func(io.Writer, []export.Cluster) error{"csv": export.CSV, "markdown": export.Markdown, "html": export.HTML}[f.name]
}

type pricesFlag struct{ prices *rightsize.Prices }

func (f *pricesFlag) String() string { return "" }

func (f *pricesFlag) Type() string { return "PRICES" }

func (f *pricesFlag) Set(text string) error {
	const highest = 1e12
	wrong := errors.New("write the monthly price of a core and of a GiB as plain numbers, such as cpu=25,memory=3.5")
	parts, given := strings.Split(text, ","), map[string]float64{}
	for _, part := range parts {
		name, number, _ := strings.Cut(part, "=")
		price, err := parseAmount(number)
		if err != nil || price > highest {
			return wrong
		}
		given[strings.ToLower(strings.TrimSpace(name))] = price
	}
	cpu, hasCPU := given["cpu"]
	memory, hasMemory := given["memory"]
	if !hasCPU || !hasMemory || len(parts) != len(rightsize.Resources) {
		return wrong
	}
	f.prices = &rightsize.Prices{CPU: cpu, Memory: memory}
	return nil
}

type percentFlag struct{ percent *float64 }

func (f *percentFlag) String() string { return "" }

func (f *percentFlag) Type() string { return "PERCENT" }

func (f *percentFlag) Set(text string) error {
	percent, err := parseAmount(strings.TrimSuffix(text, "%"))
	if err != nil {
		return errors.New("write a percentage of 0 or more, such as 50")
	}
	f.percent = &percent
	return nil
}
