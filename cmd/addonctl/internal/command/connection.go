package command

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/suggest"
	"addonctl.dev/addonctl/lifecycle/report"
)

// connection turns kubectl's flags and the kubeconfig into the configuration of a client.
type connection struct {
	flags *genericclioptions.ConfigFlags
	set   *pflag.FlagSet
	// opened is set once the kubeconfig has been read. No cluster is asked before that.
	opened atomic.Bool
}

func newConnection() *connection {
	c := &connection{flags: genericclioptions.NewConfigFlags(false), set: pflag.NewFlagSet("connection", pflag.ContinueOnError)}
	// Commands have their own meanings for --namespace, and nothing is cached on disk.
	c.flags.Namespace, c.flags.CacheDir = nil, nil
	c.flags.AddFlags(c.set)
	return c
}

func (c *connection) register(root *cobra.Command) {
	c.set.VisitAll(func(f *pflag.Flag) { f.Hidden = f.Name != "kubeconfig" && f.Name != "context" })
	c.set.Lookup("kubeconfig").Usage = "the kubeconfig `FILE`, in place of KUBECONFIG or ~/.kube/config"
	c.set.Lookup("context").Usage = "the `NAME` of the kubeconfig context to use"
	root.PersistentFlags().AddFlagSet(c.set)
	complete(root, "context", c.completeContexts)
}

func (c *connection) optionsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "options",
		Short: "List the connection flags, which are kubectl's and work on every command",
		Args:  atMost(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			c.set.VisitAll(func(f *pflag.Flag) { f.Hidden = false })
			_, err := fmt.Fprint(cmd.OutOrStdout(), c.set.FlagUsages())
			return err
		},
	}
}

func (c *connection) kubeconfig() (clientcmdapi.Config, error) {
	raw, err := c.flags.ToRawKubeConfigLoader().RawConfig()
	if err != nil {
		return raw, usagef("cannot read the kubeconfig: %v", err)
	}
	c.opened.Store(true)
	return raw, nil
}

func contextNames(raw clientcmdapi.Config) []string { return slices.Sorted(maps.Keys(raw.Contexts)) }

// errNoCluster is the cause of a failure for which no cluster was named at all.
var errNoCluster = errors.New("no cluster is configured")

// config is for the one cluster that the flags and the kubeconfig name, or that this process runs in.
func (c *connection) config() (*rest.Config, error) {
	// An empty one would fall back to the current cluster, which is not the one that a script meant.
	if err := refuseEmpty(c.set, "context", "kubeconfig"); err != nil {
		return nil, err
	}
	raw, err := c.kubeconfig()
	if err != nil {
		return nil, err
	}
	name := cmp.Or(*c.flags.Context, raw.CurrentContext)
	context := raw.Contexts[name]
	if name != "" && context == nil && len(raw.Contexts) > 0 {
		return nil, usagef("the kubeconfig has no context %.80q; %s", name, suggest.Advice(name, contextNames(raw), strconv.Quote))
	}
	config, err := c.flags.ToRESTConfig()
	if err != nil && !clientcmd.IsEmptyConfig(err) {
		return nil, usagef("cannot use the kubeconfig: %v", err)
	}
	cluster := raw.Clusters[cmp.Or(*c.flags.ClusterName, cmp.Or(context, &clientcmdapi.Context{}).Cluster)]
	named := *c.flags.APIServer != "" || cluster != nil && cluster.Server != ""
	// With no server named, client-go falls back to localhost:8080.
	if err != nil || !named && config.Host == clientcmd.ClusterDefaults.Server {
		return nil, noCluster(raw, name)
	}
	return config, nil
}

func noCluster(raw clientcmdapi.Config, context string) error {
	finding := addon.Finding{
		Code: addon.ClusterUnreachable, Severity: addon.Error,
		Message: "no kubeconfig names a cluster",
		Remedy:  "set KUBECONFIG, pass --kubeconfig FILE, or put one at ~/.kube/config",
	}
	switch {
	case context != "":
		finding.Message = fmt.Sprintf("the kubeconfig names no server for the context %q", context)
		finding.Remedy = "correct the context's cluster in the kubeconfig, or pass another --context"
	case len(raw.Contexts) > 0:
		finding.Message = "the kubeconfig has no current context"
		finding.Remedy = "pass --context with one of " + strings.Join(contextNames(raw), ", ")
	}
	return &report.FindingError{Finding: finding, Cause: errNoCluster}
}

// fleetWide lists the connection flags that make sense for every cluster at once.
var fleetWide = []string{"kubeconfig", "as", "as-uid", "as-group", "request-timeout", "disable-compression"}

// checkFleet keeps one cluster's address or credentials from being used for all.
func (c *connection) checkFleet() (err error) {
	c.set.VisitAll(func(f *pflag.Flag) {
		if f.Changed && !slices.Contains(fleetWide, f.Name) {
			err = usagef("--%s is for one cluster, and cannot go with --contexts or --all-contexts", f.Name)
		}
	})
	return err
}

// configFor is for one context of a fleet.
func (c *connection) configFor(raw clientcmdapi.Config, context string) (*rest.Config, error) {
	overrides := &clientcmd.ConfigOverrides{
		AuthInfo: clientcmdapi.AuthInfo{
			Impersonate: *c.flags.Impersonate, ImpersonateUID: *c.flags.ImpersonateUID, ImpersonateGroups: *c.flags.ImpersonateGroup,
		},
		ClusterInfo: clientcmdapi.Cluster{DisableCompression: *c.flags.DisableCompression},
		Timeout:     *c.flags.Timeout,
	}
	access := c.flags.ToRawKubeConfigLoader().ConfigAccess()
	config, err := clientcmd.NewNonInteractiveClientConfig(raw, context, overrides, access).ClientConfig()
	switch {
	case clientcmd.IsEmptyConfig(err):
		return nil, noCluster(raw, context)
	case err != nil:
		return nil, fmt.Errorf("cannot use the kubeconfig: %w", err)
	}
	return config, nil
}
