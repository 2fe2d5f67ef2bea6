package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/cmd/addonctl/internal/input"
	"addonctl.dev/addonctl/cmd/addonctl/internal/output"
	"addonctl.dev/addonctl/doctor"
	"addonctl.dev/addonctl/doctor/manifests"
	"addonctl.dev/addonctl/doctor/snapshot"
	"addonctl.dev/addonctl/lifecycle"
	"addonctl.dev/addonctl/upgrade"
)

type doctorOptions struct {
	// namespace is empty for all.
	namespace     string
	allNamespaces bool
	files         []string
	save          string
	kubernetes    string
	sarif         bool
	// object has no name unless one is to be explained.
	object snapshot.Key
}

func (a *app) doctorCommand() *cobra.Command {
	var o doctorOptions
	cmd := &cobra.Command{
		Use:   "doctor [vpa/NAME | hpa/NAME | scaledobject/NAME]",
		Short: "Say why a VPA, an HPA or a ScaledObject does not work, and what cures it",
		Long: `Say why a VPA, an HPA or a ScaledObject does not work, and what cures it.

It changes nothing, and serves any cluster, whoever installed its VPA. It examines the current namespace
and runs the cluster-wide checks. With -f it examines manifests, dumps or a saved snapshot, and needs no
cluster. In a folder it builds the Kustomize overlays and the charts. It exits 1 on a finding of severity error.`,
		Example: `  # The current namespace, or every one
  addonctl doctor
  addonctl doctor -A

  # One VPA in full: its requests beside its recommendation, and when the updater acts
  addonctl doctor -n shop vpa/queue

  # A repository, and the same for a pull request
  addonctl doctor -f .
  addonctl doctor -f . -o sarif > doctor.sarif

  # A snapshot for someone else to examine, without Secret data or environment values
  addonctl doctor -A --save snapshot.json`,
		Args: atMost(2),
	}
	cmd.Flags().StringVarP(&o.namespace, "namespace", "n", "", "examine the autoscalers of this `NAMESPACE`")
	cmd.Flags().BoolVarP(&o.allNamespaces, "all-namespaces", "A", false, "examine those of every namespace")
	cmd.Flags().StringArrayVarP(&o.files, "filename", "f", nil,
		"examine a YAML or JSON `FILE`, a folder, or - for stdin; may be repeated")
	cmd.Flags().StringVar(&o.kubernetes, "kubernetes-version", "",
		"with -f, the `VERSION` of the cluster that the files are for (default "+manifests.AssumedKubernetes+")")
	cmd.Flags().VarP(doctorFormat{&a.format, &o.sarif}, "output", "o", "how to print the result: text, json, yaml, or with -f sarif")
	complete(cmd, "output", cobra.FixedCompletions([]string{"text", "json", "yaml", "sarif"}, cobra.ShellCompDirectiveNoFileComp))
	complete(cmd, "kubernetes-version", cobra.NoFileCompletions)
	cmd.Flags().StringVar(&o.save, "save", "", "write the snapshot to `FILE`, which -f reads")
	complete(cmd, "filename", completeDocuments)
	complete(cmd, "namespace", cobra.NoFileCompletions)
	timeout := readTimeout(cmd)
	fleet := a.addFleetFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		err := cmp.Or(refuseEmpty(cmd.Flags(), "namespace", "save", "kubernetes-version"), badInput(o.complete(args, fleet.several())))
		if err != nil {
			return err
		}
		op := operation[doctor.Diagnosis]{
			do:        o.onCluster,
			succeeded: func(d *doctor.Diagnosis) bool { return !addon.HasError(d.Findings) },
			view: output.View[doctor.Diagnosis]{
				Text:     func(t *output.Text, d *doctor.Diagnosis) { t.Diagnosis(d, o.scope()) },
				Summary:  output.DiagnosisSummary,
				Findings: func(d *doctor.Diagnosis) []addon.Finding { return d.Findings },
			},
			timeout: *timeout,
		}
		if len(o.files) > 0 {
			return o.onFiles(cmd.Context(), a, op)
		}
		if o.namespace == "" && !o.allNamespaces && !fleet.several() {
			// A kubeconfig that cannot be read is reported when the connection is made.
			o.namespace, _, _ = a.connection.flags.ToRawKubeConfigLoader().Namespace()
		}
		return execute(cmd.Context(), a, fleet, op)
	}
	return cmd
}

// doctorFormat is --output with one more format.
type doctorFormat struct {
	*output.Format
	sarif *bool
}

func (f doctorFormat) Set(name string) error {
	*f.sarif = strings.EqualFold(name, "sarif")
	if !*f.sarif && f.Format.Set(name) != nil {
		return errors.New("the formats are text, json, yaml and sarif")
	}
	return nil
}

// complete reads the arguments, and refuses the flags that cannot go together.
func (o *doctorOptions) complete(args []string, severalClusters bool) error {
	switch {
	case o.allNamespaces && o.namespace != "":
		return errors.New("-n and -A cannot go together; keep one")
	case severalClusters && len(o.files) > 0:
		return errors.New("-f reads no cluster, so it cannot go with --contexts or --all-contexts")
	case severalClusters && o.save != "":
		return errors.New("--save writes the snapshot of one cluster; use --context in place of --contexts or --all-contexts")
	case o.sarif && len(o.files) == 0:
		return errors.New("-o sarif names the file and the line of each finding, so it needs -f")
	case o.kubernetes != "" && len(o.files) == 0:
		return errors.New("--kubernetes-version goes only with -f; a cluster tells its own")
	case o.save == "-":
		return errors.New("--save needs a file, since the findings go to stdout")
	}
	if _, err := upgrade.ParseKubernetes(cmp.Or(o.kubernetes, manifests.AssumedKubernetes)); err != nil {
		return inFlag("kubernetes-version", err)
	}
	err := input.CheckNamespace(o.namespace)
	if err == nil && len(args) > 0 {
		o.object, err = parseAutoscaler(strings.Join(args, "/"))
	}
	return cmp.Or(err, o.checkSave())
}

// parseAutoscaler takes the names that kubectl takes and prints for the three kinds.
func parseAutoscaler(word string) (snapshot.Key, error) {
	kind, name, _ := strings.Cut(word, "/")
	kind, _, _ = strings.Cut(strings.ToLower(kind), ".")
	key := snapshot.Key{Name: name}
	switch strings.TrimSuffix(kind, "s") {
	case "vpa", "verticalpodautoscaler":
		key.Kind = snapshot.KindVPA
	case "hpa", "horizontalpodautoscaler":
		key.Kind = snapshot.KindHPA
	case "so", "scaledobject":
		key.Kind = snapshot.KindScaledObject
	}
	if key.Kind == "" || name == "" || strings.Contains(name, "/") {
		return key, fmt.Errorf("%.80q names no autoscaler; write vpa/NAME or hpa/NAME or scaledobject/NAME, or -f FILE for a file", word)
	}
	return key, nil
}

// checkSave fails before the cluster is read, and keeps a snapshot from replacing its own input.
func (o *doctorOptions) checkSave() error {
	if o.save == "" {
		return nil
	}
	if folder, err := os.Stat(filepath.Dir(o.save)); err != nil || !folder.IsDir() {
		return fmt.Errorf("--save %s: there is no folder %s", o.save, filepath.Dir(o.save))
	}
	existing, err := os.Stat(o.save)
	if err == nil && existing.IsDir() {
		return fmt.Errorf("--save %s is a folder; name a file in it", o.save)
	}
	for _, path := range o.files {
		if read, readErr := os.Stat(path); err == nil && readErr == nil && os.SameFile(read, existing) {
			return fmt.Errorf("--save %s would replace the input; name another file", o.save)
		}
	}
	return nil
}

func (o *doctorOptions) scope() string {
	switch {
	case o.namespace != "":
		return "the namespace " + o.namespace
	case len(o.files) > 0:
		return "the input"
	}
	return "the cluster"
}

func (o *doctorOptions) onCluster(ctx context.Context, e engine) (*doctor.Diagnosis, error) {
	take := e.Snapshot
	if o.save != "" {
		// A saved snapshot also serves "rightsize report", which needs every workload.
		take = e.WorkloadSnapshot
	}
	s, err := take(ctx, o.namespace)
	if err != nil {
		return nil, err
	}
	return o.examine(s)
}

func (o *doctorOptions) onFiles(ctx context.Context, a *app, op operation[doctor.Diagnosis]) error {
	options := manifests.Options{Stdin: a.In, Builder: lifecycle.Builder{}, Namespace: o.namespace, Kubernetes: o.kubernetes}
	snapshots, err := manifests.Read(ctx, o.files, options)
	switch {
	case ctx.Err() != nil:
		return errInterruptedEarly
	case err != nil:
		return badInput(err)
	}
	diagnosis, err := o.examine(snapshots...)
	if !o.sarif || diagnosis == nil {
		return show(a, op, diagnosis, nil, err)
	}
	err = errors.Join(err, output.SARIF(a.Out, diagnosis))
	if err == nil && !op.passed(diagnosis) {
		return errReported
	}
	return err
}

// examine returns the diagnosis even if the snapshot could not be saved.
func (o *doctorOptions) examine(s ...*snapshot.Snapshot) (*doctor.Diagnosis, error) {
	if o.object.Name == "" {
		return new(doctor.ExamineAll(s, o.namespace)), saveSnapshots(s, o.save)
	}
	diagnosis, err := doctor.ExplainAll(s, snapshot.Key{Kind: o.object.Kind, Namespace: o.namespace, Name: o.object.Name})
	if err != nil {
		return nil, badInput(err)
	}
	return &diagnosis, saveSnapshots(s, o.save)
}

func saveSnapshots(snapshots []*snapshot.Snapshot, path string) error {
	if path == "" {
		return nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err == nil {
		for _, s := range snapshots {
			err = cmp.Or(err, s.Save(file))
		}
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		return fmt.Errorf("save the snapshot: %w", err)
	}
	return nil
}
