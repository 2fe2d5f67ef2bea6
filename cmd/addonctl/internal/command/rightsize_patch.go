package command

import (
	"cmp"
	"context"
	"slices"

	"github.com/spf13/cobra"

	"addonctl.dev/addonctl/cmd/addonctl/internal/output"
	"addonctl.dev/addonctl/doctor/snapshot"
	"addonctl.dev/addonctl/rightsize"
	"addonctl.dev/addonctl/rightsize/patch"
)

type sizePatchOptions struct {
	rightsize.Options
	files, from []string
	write       bool

	manifests []patch.Manifest
	// home is the namespace of the manifests that name none.
	home string
	// namespaces are those of the manifests. It is nil when the flags set the scope.
	namespaces map[string]bool
}

func (a *app) rightsizePatchCommand() *cobra.Command {
	o := sizePatchOptions{Options: rightsize.Options{OfTemplates: true}}
	cmd := &cobra.Command{
		Use:   "patch -f PATH",
		Short: "Write the advised requests into manifests",
		Long: `Write the advised requests into manifests.

It prints a diff for Git, and with --write edits the files. Only requests change: comments, order and layout
stay. For a workload that a chart makes, it names the release and prints the snippet for its values. It
changes nothing in the cluster.

Without -n or -A it takes the namespaces that the manifests name, and the current one for those that name none.`,
		Example: `  # See the changes, and then make them
  addonctl rightsize patch -f manifests/
  addonctl rightsize patch -f manifests/ --write

  # Only the snippets for the Helm releases of a namespace
  addonctl rightsize patch -n monitoring`,
		Args: atMost(0),
	}
	cmd.Flags().StringArrayVarP(&o.files, "filename", "f", nil, "change the manifests in this file or folder, the `PATH`; may be repeated")
	cmd.Flags().BoolVar(&o.write, "write", false, "edit the files")
	scope := addScopeFlags(cmd)
	minHistory := minHistoryFlag(cmd)
	cmd.Flags().StringArrayVar(&o.from, "from", nil, "take the advice from a dump or a snapshot of doctor's in this `FILE`, and no cluster")
	complete(cmd, "filename", completeDocuments)
	complete(cmd, "from", completeDocuments)
	timeout := readTimeout(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		o.MinHistory = *minHistory
		if err := o.complete(cmd.Context(), a, scope); err != nil {
			return err
		}
		op := operation[patch.Result]{do: o.onCluster, view: output.View[patch.Result]{Text: (*output.Text).Patch}, timeout: *timeout}
		if len(o.from) == 0 {
			return execute(cmd.Context(), a, nil, op)
		}
		s, err := readDump(o.from, a.In, o.Namespace)
		if err != nil {
			return err
		}
		result, err := o.patch(s)
		return show(a, op, result, nil, err)
	}
	return cmd
}

// complete finds the manifests, and works out which namespaces they need.
func (o *sizePatchOptions) complete(ctx context.Context, a *app, flags *scopeFlags) (err error) {
	switch {
	case slices.Contains(o.files, "-"):
		return usagef("-f - has no file to change; name the file or its folder")
	case o.write && len(o.files) == 0:
		return usagef("--write needs the files to edit; name them with -f")
	case len(o.from) > 0:
		o.Scope, err = flags.given()
	default:
		o.Scope, err = a.scope(flags)
	}
	if err != nil {
		return err
	}
	o.home = o.Namespace
	if o.manifests, err = patch.Find(ctx, o.files); err != nil {
		return badInput(err)
	}
	if flags.namespace != "" || o.home == "" || len(o.manifests) == 0 {
		return nil
	}
	o.namespaces = map[string]bool{}
	for _, m := range o.manifests {
		o.Namespace = cmp.Or(m.Namespace, o.home)
		o.namespaces[o.Namespace] = true
	}
	if len(o.namespaces) > 1 {
		o.Namespace = ""
	}
	return nil
}

func (o *sizePatchOptions) onCluster(ctx context.Context, e engine) (*patch.Result, error) {
	s, err := e.WorkloadSnapshot(ctx, o.Namespace)
	if err != nil {
		return nil, err
	}
	return o.patch(s)
}

func (o *sizePatchOptions) patch(s *snapshot.Snapshot) (*patch.Result, error) {
	r, err := advise(s, o.Options)
	if err != nil {
		return nil, err
	}
	workloads := slices.DeleteFunc(r.Workloads, func(w rightsize.Workload) bool {
		return o.namespaces != nil && !o.namespaces[w.Object.Namespace]
	})
	result := patch.Plan(o.manifests, workloads, patch.Options{Scope: o.Scope, Home: o.home})
	if o.write {
		if err := result.Write(); err != nil {
			return nil, err
		}
	}
	return result, nil
}
