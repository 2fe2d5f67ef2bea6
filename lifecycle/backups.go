package lifecycle

import (
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/suggest"
	"addonctl.dev/addonctl/lifecycle/internal/engine"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/backup"
	"addonctl.dev/addonctl/lifecycle/report"
)

// Backups lists the backups, oldest first. One that is damaged says so, and hides no other.
func (c *Client) Backups(ctx context.Context) ([]report.Backup, error) {
	if err := c.engine.Reach(ctx); err != nil {
		return nil, err
	}
	stored, err := backup.List(ctx, c.cluster)
	if err != nil {
		return nil, c.engine.Explain(err)
	}
	all := []report.Backup{}
	for _, saved := range stored {
		described := describeBackup(saved.Backup)
		described.Damage = saved.Damage
		all = append(all, described)
	}
	return all, nil
}

// Backup returns a backup with its objects, their Secret data hidden.
func (c *Client) Backup(ctx context.Context, id string) (report.Backup, []*unstructured.Unstructured, error) {
	saved, err := c.loadBackup(ctx, id)
	var objects []*unstructured.Unstructured
	for _, o := range saved.Objects {
		objects = append(objects, kube.Redact(o))
	}
	return describeBackup(saved), objects, err
}

// RestoreBackup puts back every saved object that the cluster takes, and names the rest in findings.
// Unless overwrite is set, it changes nothing if one of them exists and differs.
func (c *Client) RestoreBackup(ctx context.Context, id string, overwrite bool, o RunOptions) (*report.Result, error) {
	saved, err := c.loadBackup(ctx, id)
	if err != nil {
		return nil, err
	}
	return c.engine.Restore(ctx, engine.Restore{Backup: saved, Overwrite: overwrite, DryRun: o.DryRun, Timeout: o.Timeout})
}

// DeleteBackup removes a backup, whether it is whole or damaged.
func (c *Client) DeleteBackup(ctx context.Context, id string, o RunOptions) (*report.Result, error) {
	if err := c.checkBackupID(ctx, id); err != nil {
		return nil, err
	}
	return c.engine.DeleteBackup(ctx, id, o.DryRun, engine.Deadline(o.Timeout))
}

func (c *Client) checkBackupID(ctx context.Context, id string) error {
	if err := c.engine.Reach(ctx); err != nil {
		return err
	}
	ids, err := backup.IDs(ctx, c.cluster)
	switch {
	case err != nil:
		return c.engine.Explain(err)
	case len(ids) == 0:
		return &report.InputError{Message: fmt.Sprintf("there is no backup %q: this cluster has no backups", id)}
	case !slices.Contains(ids, id):
		advice := "to list them: addonctl backup list"
		if meant := suggest.Meant(id, ids); meant != "" {
			advice = fmt.Sprintf("did you mean %q?", meant)
		}
		return &report.InputError{Message: fmt.Sprintf("there is no backup %q; %s", id, advice)}
	}
	return nil
}

func (c *Client) loadBackup(ctx context.Context, id string) (backup.Backup, error) {
	if err := c.checkBackupID(ctx, id); err != nil {
		return backup.Backup{}, err
	}
	saved, err := backup.Load(ctx, c.cluster, id)
	return saved, c.engine.Explain(err)
}

func describeBackup(saved backup.Backup) report.Backup {
	described := report.Backup{
		ID: saved.ID, Addon: saved.Addon, Time: saved.Time, Reason: saved.Reason,
		Kept: saved.Class == backup.TakeOver, Objects: []addon.ObjectRef{},
	}
	for _, o := range saved.Objects {
		described.Objects = append(described.Objects, kube.Ref(o))
	}
	return described
}
