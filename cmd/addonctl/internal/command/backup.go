package command

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"addonctl.dev/addonctl/cmd/addonctl/internal/output"
	"addonctl.dev/addonctl/lifecycle"
	"addonctl.dev/addonctl/lifecycle/report"
)

func (a *app) backupCommand() *cobra.Command {
	return parent("backup", "See, restore and delete the copies of what was adopted, replaced or deleted",
		a.backupListCommand(), a.backupShowCommand(), a.backupRestoreCommand(), a.backupDeleteCommand())
}

func oneBackup(cmd *cobra.Command, args []string) error {
	if len(args) == 0 || args[0] == "" {
		return errors.New("the ID of a backup is missing; take one from addonctl backup list")
	}
	return atMost(1)(cmd, args)
}

func (a *app) backupListCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List the backups in the cluster",
		Example: `  addonctl backup list`,
		Args:    atMost(0),
	}
	return reading(a, cmd, (*output.Text).Backups, func(ctx context.Context, e engine, _ []string) (*output.Backups, error) {
		backups, err := e.Backups(ctx)
		if err != nil {
			return nil, err
		}
		return &output.Backups{Backups: backups}, nil
	})
}

func (a *app) backupShowCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "show ID",
		Short: "Print the objects of a backup, with the data of Secrets hidden",
		Example: `  # Take the ID from "backup list"
  addonctl backup show "$ID"`,
		Args: oneBackup,
	}
	return reading(a, cmd, (*output.Text).Backup, func(ctx context.Context, e engine, args []string) (*output.Backup, error) {
		backup, objects, err := e.Backup(ctx, args[0])
		if err != nil {
			return nil, err
		}
		saved := &output.Backup{Backup: backup}
		for _, object := range objects {
			saved.Objects = append(saved.Objects, object.Object)
		}
		return saved, nil
	})
}

func (a *app) backupRestoreCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "restore ID",
		Short: "Put the objects of a backup back",
		Long: `Put the objects of a backup back.

An object that the cluster refuses does not stop the others. It is listed with the cause,
and the exit status is 1.`,
		Example: `  # Take the ID from "backup list"
  addonctl backup restore "$ID" --dry-run
  addonctl backup restore "$ID"`,
		Args: oneBackup,
	}
	overwrite := cmd.Flags().Bool("overwrite", false, "also replace objects that exist now")
	flags := addChangeFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return a.change(cmd.Context(), flags, func(ctx context.Context, e engine, o lifecycle.RunOptions) (*report.Result, error) {
			return e.RestoreBackup(ctx, args[0], *overwrite, o)
		})
	}
	return cmd
}

func (a *app) backupDeleteCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "delete ID",
		Short: "Delete a backup for good",
		Example: `  # Take the ID from "backup list"
  addonctl backup delete "$ID" --dry-run
  addonctl backup delete "$ID" --yes`,
		Args: oneBackup,
	}
	yes := cmd.Flags().BoolP("yes", "y", false, "confirm that the backup is no longer needed")
	flags := addChangeFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !*yes && !flags.run.DryRun {
			return usagef("the backup %q may hold the only copy of its objects; add --yes to delete it, or --dry-run to see the step", args[0])
		}
		return a.change(cmd.Context(), flags, func(ctx context.Context, e engine, o lifecycle.RunOptions) (*report.Result, error) {
			return e.DeleteBackup(ctx, args[0], o)
		})
	}
	return cmd
}
