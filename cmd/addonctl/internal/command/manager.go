package command

import (
	"context"
	"errors"
	"io/fs"
	"net"
	"os"
	"runtime/debug"
	"strconv"

	"github.com/spf13/cobra"

	"addonctl.dev/addonctl/charts"
	"addonctl.dev/addonctl/cmd/addonctl/internal/input"
	"addonctl.dev/addonctl/lifecycle"
	"addonctl.dev/addonctl/lifecycle/manager"
	"addonctl.dev/addonctl/lifecycle/report"
)

func (a *app) managerCommand() *cobra.Command {
	return parent("manager", "Run or install the controller that keeps add-ons working",
		a.managerRunCommand(), a.managerInstallCommand(), a.managerManifestsCommand(), a.managerUninstallCommand())
}

func (a *app) managerRunCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Run the manager in this process, until it is stopped",
		Long: `Run the manager in this process, until it is stopped.

It acts on Addons, repairs drift, renews certificates and follows cluster upgrades.
It logs JSON lines to stderr, or key=value lines on a terminal.`,
		Example: `  addonctl manager run

  # As a hub, for the clusters whose kubeconfig Secrets are in one namespace
  addonctl manager run --fleet --fleet-namespace clusters --metrics-address :8080`,
		Annotations: map[string]string{logsAnnotation: ""},
		Args:        atMost(0),
	}
	options := manager.Options{Catalog: a.catalog}
	cmd.Flags().BoolVar(&options.Fleet, "fleet", false, "manage the clusters whose kubeconfig Secrets this cluster holds")
	cmd.Flags().StringVar(&options.FleetNamespace, "fleet-namespace", "", "look for those Secrets only in this `NAMESPACE`")
	cmd.Flags().StringVar(&options.MetricsAddress, "metrics-address", "", "serve Prometheus metrics at this `HOST:PORT` (default off)")
	cmd.Flags().StringVar(&options.HealthAddress, "health-address", "", "serve /healthz and /readyz at this `HOST:PORT` (default off)")
	verbosity := cmd.Flags().Uint8P("v", "v", 0, "the `LEVEL` of detail in the log, from 0")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if err := checkManagerOptions(options); err != nil {
			return badInput(err)
		}
		config, err := a.connection.config()
		if err != nil {
			return err
		}
		if os.Getenv("GOGC") == "" {
			// A manager's heap is small and mostly garbage, so collecting sooner costs little and saves much.
			debug.SetGCPercent(40)
		}
		options.Logger = startLogging(a.Err, *verbosity)
		err = a.runManager(cmd.Context(), config, options)
		if cmd.Context().Err() != nil && errors.Is(err, context.Canceled) {
			return nil
		}
		return err
	}
	return cmd
}

func checkManagerOptions(o manager.Options) error {
	problems := []error{inFlag("metrics-address", checkAddress(o.MetricsAddress)), inFlag("health-address", checkAddress(o.HealthAddress))}
	if o.FleetNamespace != "" {
		problems = append(problems, inFlag("fleet-namespace", input.CheckNamespace(o.FleetNamespace)))
		if !o.Fleet {
			problems = append(problems, errors.New("--fleet-namespace needs --fleet"))
		}
	}
	return errors.Join(problems...)
}

func checkAddress(address string) error {
	if address == "" {
		return nil
	}
	_, port, splitErr := net.SplitHostPort(address)
	if _, err := strconv.ParseUint(port, 10, 16); splitErr != nil || err != nil {
		return errors.New("write HOST:PORT or :PORT, such as :8080")
	}
	return nil
}

func (a *app) managerInstallCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "install [--push REPOSITORY | --image REF]",
		Short: "Deploy the manager inside the cluster",
		Long: `Deploy the manager inside the cluster.

--push makes the image from this program, pushes it, and runs it by its digest.
It needs no Docker. With neither --push nor --image, the installed image stays.`,
		Example: `  addonctl manager install --push registry.example.com/addonctl

  # From macOS or Windows, or for nodes of another architecture
  addonctl manager install --push registry.example.com/addonctl --binary linux_arm64/addonctl

  # From an image that exists
  addonctl manager install --image registry.example.com/addonctl:1.2.3

  # Let add-ons run in a second namespace
  addonctl manager install --set 'namespaces={autoscaling}'`,
		Args: atMost(0),
	}
	var install lifecycle.ManagerInstall
	var settings input.Settings
	push := addPushFlags(cmd.Flags())
	cmd.Flags().StringVar(&install.Image, "image", "", "the full `REF` of an addonctl image")
	cmd.Flags().StringVarP(&install.Namespace, "namespace", "n", "", "the `NAMESPACE` that the manager runs in")
	addValueFlags(cmd, &settings, func([]string) fs.FS { return charts.Manager() })
	flags := addChangeFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		var err error
		install.Values, _, err = settings.Read(charts.Manager(), a.In)
		if cmd.Flags().Changed("image") {
			err = errors.Join(err, inFlag("image", input.CheckManagerImage(install.Image)))
		}
		err = errors.Join(err, refuseEmpty(cmd.Flags(), "namespace"), inFlag("namespace", input.CheckNamespace(install.Namespace)))
		if err == nil {
			install.Upload, err = push.upload()
		}
		if err != nil {
			return badInput(err)
		}
		return a.change(cmd.Context(), flags, func(ctx context.Context, e engine, o lifecycle.RunOptions) (*report.Result, error) {
			return e.InstallManager(ctx, install, o)
		})
	}
	return cmd
}

func (a *app) managerUninstallCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "uninstall",
		Short:   "Remove the manager, and leave the add-ons running",
		Example: `  addonctl manager uninstall`,
		Args:    atMost(0),
	}
	flags := addChangeFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return a.change(cmd.Context(), flags, func(ctx context.Context, e engine, o lifecycle.RunOptions) (*report.Result, error) {
			return e.UninstallManager(ctx, o)
		})
	}
	return cmd
}
