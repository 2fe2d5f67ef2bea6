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
	"addonctl.dev/addonctl/doctor/snapshot"
)

type doctorOptions struct {
	// namespace is empty for all.
	namespace     string
	allNamespaces bool
	files         []string
	save          string
	// object has no name unless one is to be explained.
	object snapshot.Key
}

func (a *app) doctorCommand() *cobra.Command {
	var o doctorOptions
	cmd := &cobra.Command{
		Use:   "doctor [vpa/NAME | hpa/NAME]",
		Short: "Say why a VPA or an HPA does not work, and what cures it",
		Long: `Say why a VPA or an HPA does not work, and what cures it.

It changes nothing, and serves any cluster, whoever installed its VPA. It examines the current namespace
and runs the cluster-wide checks. With -f it examines manifests, dumps or a saved snapshot, and needs no
cluster. It exits 1 on a finding of severity error.`,
		Example: `  # The current namespace, or every one
  addonctl doctor
  addonctl doctor -A

  # One VPA in full: its requests beside its recommendation, and when the updater acts
  addonctl doctor -n shop vpa/queue

  # A pull request
  addonctl doctor -f manifests/

  # A snapshot for someone else to examine, without Secret data or environment values
  addonctl doctor -A --save snapshot.json`,
		Args: atMost(2),
	}
	cmd.Flags().StringVarP(&o.namespace, "namespace", "n", "", "examine the VPAs and HPAs of this `NAMESPACE`")
	cmd.Flags().BoolVarP(&o.allNamespaces, "all-namespaces", "A", false, "examine those of every namespace")
	cmd.Flags().StringArrayVarP(&o.files, "filename", "f", nil,
		"examine a YAML or JSON `FILE`, a folder of them, or - for stdin; may be repeated")
	cmd.Flags().StringVar(&o.save, "save", "", "write the snapshot to `FILE`, which -f reads")
	complete(cmd, "filename", completeDocuments)
	complete(cmd, "namespace", cobra.NoFileCompletions)
	timeout := readTimeout(cmd)
	fleet := a.addFleetFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := cmp.Or(refuseEmpty(cmd.Flags(), "namespace", "save"), badInput(o.complete(args, fleet.several()))); err != nil {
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
			s, err := snapshot.Read(o.files, a.In, o.namespace)
			if err != nil {
				return badInput(err)
			}
			diagnosis, err := o.examine(s)
			return show(a, op, diagnosis, nil, err)
		}
		if o.namespace == "" && !o.allNamespaces && !fleet.several() {
			// A kubeconfig that cannot be read is reported when the connection is made.
			o.namespace, _, _ = a.connection.flags.ToRawKubeConfigLoader().Namespace()
		}
		return execute(cmd.Context(), a, fleet, op)
	}
	return cmd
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
	case o.save == "-":
		return errors.New("--save needs a file, since the findings go to stdout")
	}
	err := input.CheckNamespace(o.namespace)
	if err == nil && len(args) > 0 {
		o.object, err = parseAutoscaler(strings.Join(args, "/"))
	}
	return cmp.Or(err, o.checkSave())
}

// parseAutoscaler takes the names that kubectl takes and prints for the two kinds.
func parseAutoscaler(word string) (snapshot.Key, error) {
	kind, name, _ := strings.Cut(word, "/")
	kind, _, _ = strings.Cut(strings.ToLower(kind), ".")
	key := snapshot.Key{Name: name}
	switch strings.TrimSuffix(kind, "s") {
	case "vpa", "verticalpodautoscaler":
		key.Kind = snapshot.KindVPA
	case "hpa", "horizontalpodautoscaler":
		key.Kind = snapshot.KindHPA
	}
	if key.Kind == "" || name == "" || strings.Contains(name, "/") {
		return key, fmt.Errorf("%.80q names no VPA or HPA; write vpa/NAME or hpa/NAME, or -f FILE for a file", word)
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
	s, err := e.Snapshot(ctx, o.namespace)
	if err != nil {
		return nil, err
	}
	return o.examine(s)
}

// examine returns the diagnosis even if the snapshot could not be saved.
func (o *doctorOptions) examine(s *snapshot.Snapshot) (*doctor.Diagnosis, error) {
	if o.object.Name == "" {
		return new(doctor.Examine(s, o.namespace)), saveSnapshot(s, o.save)
	}
	diagnosis, err := doctor.Explain(s, snapshot.Key{Kind: o.object.Kind, Namespace: o.namespace, Name: o.object.Name})
	if err != nil {
		return nil, badInput(err)
	}
	return &diagnosis, saveSnapshot(s, o.save)
}

func saveSnapshot(s *snapshot.Snapshot, path string) error {
	if path == "" {
		return nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err == nil {
		err = errors.Join(s.Save(file), file.Close())
	}
	if err != nil {
		return fmt.Errorf("save the snapshot: %w", err)
	}
	return nil
}
