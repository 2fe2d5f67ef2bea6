package lifecycle

import (
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/suggest"
	"addonctl.dev/addonctl/lifecycle/internal/backup"
	"addonctl.dev/addonctl/lifecycle/internal/object"
	"addonctl.dev/addonctl/lifecycle/internal/pass"
	"addonctl.dev/addonctl/lifecycle/report"
)

// Backups lists the backups, oldest first.
func (c *Client) Backups(ctx context.Context) ([]report.Backup, error) {
	ids, err := c.backupIDs(ctx)
	all := []report.Backup{}
	for _, id := range ids {
		saved, err := backup.Load(ctx, c.cluster, id)
		if err != nil {
			return nil, c.env.Explain(err, false)
		}
		all = append(all, describeBackup(saved))
	}
	return all, err
}

// Backup returns a backup with its objects, their Secret data hidden.
func (c *Client) Backup(ctx context.Context, id string) (report.Backup, []*unstructured.Unstructured, error) {
	saved, err := c.loadBackup(ctx, id)
	var objects []*unstructured.Unstructured
	for _, o := range saved.Objects {
		objects = append(objects, object.Redact(o))
	}
	return describeBackup(saved), objects, err
}

// RestoreBackup puts the saved objects back. Unless overwrite is set, it changes nothing if one of them exists and differs.
func (c *Client) RestoreBackup(ctx context.Context, id string, overwrite bool, o RunOptions) (*report.Result, error) {
	saved, err := c.loadBackup(ctx, id)
	if err != nil {
		return nil, err
	}
	return c.env.Restore(ctx, pass.Restore{Backup: saved, Overwrite: overwrite, DryRun: o.DryRun, Timeout: o.Timeout})
}

func (c *Client) backupIDs(ctx context.Context) ([]string, error) {
	if err := c.env.Reach(ctx); err != nil {
		return nil, err
	}
	ids, err := backup.IDs(ctx, c.cluster)
	return ids, c.env.Explain(err, false)
}

func (c *Client) loadBackup(ctx context.Context, id string) (backup.Backup, error) {
	ids, err := c.backupIDs(ctx)
	switch {
	case err != nil:
		return backup.Backup{}, err
	case len(ids) == 0:
		return backup.Backup{}, &report.InputError{Message: fmt.Sprintf("there is no backup %q: this cluster has no backups", id)}
	case !slices.Contains(ids, id):
		return backup.Backup{}, &report.InputError{Message: fmt.Sprintf("there is no backup %q; did you mean %q? See: addonctl backup list", id, suggest.Nearest(id, ids))}
	}
	saved, err := backup.Load(ctx, c.cluster, id)
	return saved, c.env.Explain(err, false)
}

func describeBackup(saved backup.Backup) report.Backup {
	described := report.Backup{
		ID: saved.ID, Addon: saved.Addon, Time: saved.Time, Reason: saved.Reason, Kept: saved.Class == backup.TakeOver, Objects: []addon.ObjectRef{},
	}
	for _, o := range saved.Objects {
		described.Objects = append(described.Objects, object.Ref(o))
	}
	return described
}
