package api

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/report"
	"addonctl.dev/addonctl/test/internal/kit"
)

func listBackups(c kit.Cluster) map[string]report.Backup {
	byID := map[string]report.Backup{}
	for _, b := range kit.JSON[struct{ Backups []report.Backup }](c, 0, "backup", "list").Backups {
		byID[b.ID] = b
	}
	return byID
}

func backupPart(name string) string { return "Secret kube-system/addonctl-backup-" + name }

func TestADamagedBackupHidesNoOtherAndCanBeDeleted(t *testing.T) {
	c := start(t)
	for _, id := range []string{"sound", "first", "second", "gzip", "newer", "count", "labels", "bare"} {
		plantBackup(c, "vpa-"+id, format1Payload)
	}
	plantBackup(c, "vpa-json", `{"id": "vpa-json", "addon": "vpa", "objects": [{"data": {"key": "c2VjcmV0"}}]}`)
	plantBackup(c, "vpa-null", `{"id": "vpa-null", "addon": "vpa", "objects": [null]}`)
	plantBackup(c, "vpa-other", `{"id": "vpa-sound", "addon": "vpa", "objects": []}`)
	c.Remove(backupPart("vpa-first-0"), backupPart("vpa-second-1"))
	c.Edit(backupPart("vpa-gzip-0"), `{"data": {"part": "bm9pc2U="}}`)
	c.Edit(backupPart("vpa-newer-0"), `{"metadata": {"annotations": {"addonctl.dev/format": "2"}}}`)
	c.Edit(backupPart("vpa-count-0"), `{"metadata": {"annotations": {"addonctl.dev/parts": "2000000000"}}}`)
	c.Edit(backupPart("vpa-labels-0"), `{"metadata": {"labels": {"addonctl.dev/backup": "vpa-sound"}}}`)
	c.Edit(backupPart("vpa-bare-0"), `{"metadata": {"labels": null, "annotations": null}}`)
	c.Edit(backupPart("vpa-bare-1"), `{"metadata": {"labels": null, "annotations": null}}`)

	listed := listBackups(c)
	require.Len(t, listed, 11)
	assert.NotContains(t, c.Addonctl(0, "backup", "list").Stdout, "c2VjcmV0")
	for id, cause := range map[string]string{
		"vpa-first": "vpa-first-0 is missing", "vpa-second": "vpa-second-1 is missing", "vpa-count": "vpa-count-2 is missing",
		"vpa-gzip": "gzip", "vpa-newer": "format 2", "vpa-json": "JSON", "vpa-null": "not the content", "vpa-other": "not the content",
	} {
		damage := listed[id].Damage
		require.NotNil(t, damage, id)
		assert.Equal(t, addon.BackupDamaged, damage.Code)
		assert.Contains(t, damage.Message, cause)
		c.Quiet(func() { assert.Contains(t, c.Addonctl(1, "backup", "restore", id).Stderr, cause) })
		_, cure, _ := strings.Cut(damage.Remedy, "or: ")
		c.Shell(cure)
	}
	for _, id := range []string{"vpa-labels", "vpa-bare"} {
		require.NotNil(t, listed[id].Damage, id)
		c.Change(0, "backup", "restore", id)
		assert.NotNil(t, c.Find("ConfigMap default/saved"))
		c.Remove("ConfigMap default/saved")
		c.Shell(listed[id].Damage.Remedy)
	}
	listed = listBackups(c)
	assert.Len(t, listed, 3)
	for id, b := range listed {
		assert.Nil(t, b.Damage, id)
		assert.Len(t, b.Objects, 1, id)
	}
}

func TestDeletingABackupCountsOnceItIsGone(t *testing.T) {
	c := start(t)
	plantBackup(c, "vpa-one", format1Payload)
	plantBackup(c, "vpa-one-1", format1Payload)
	var planned report.Result
	c.Quiet(func() {
		c.Addonctl(2, "backup", "delete", "vpa-one")
		assert.Contains(t, c.Addonctl(2, "backup", "delete", "vpa-on", "--yes").Stderr, `did you mean "vpa-one"`)
		planned = c.Change(0, "backup", "delete", "vpa-one", "--dry-run")
	})
	assert.Equal(t, []string{"delete Backup vpa-one"}, kit.Steps(planned))
	assert.Equal(t, planned.Steps, c.Change(0, "backup", "delete", "vpa-one", "--yes").Steps)
	assert.NotContains(t, listBackups(c), "vpa-one")
	assert.Len(t, listBackups(c)["vpa-one-1"].Objects, 1)

	c.Edit(backupPart("vpa-one-1-1"), `{"metadata": {"finalizers": ["example.test/hold"]}}`)
	held := c.Change(1, "backup", "delete", "vpa-one-1", "--yes", "--timeout", "1s")
	assert.Contains(t, kit.Finding(t, addon.DeletionHeld, held.Addons...).Message, "example.test/hold")
}

func pruned(result report.Result) []string {
	var ids []string
	for _, step := range result.Steps {
		if step.Action == report.Delete && step.Object.Kind == "Backup" {
			ids = append(ids, step.Object.Name)
		}
	}
	return ids
}

// pruneAsPlanned runs a command after its dry run, and requires that both drop just that backup.
func pruneAsPlanned(c kit.Cluster, id string, args ...string) {
	var planned report.Result
	c.Quiet(func() { planned = c.Change(0, append(slices.Clone(args), "--dry-run")...) })
	assert.Equal(c.T, []string{id}, pruned(planned))
	assert.Equal(c.T, planned.Steps, c.Change(0, args...).Steps)
	assert.NotContains(c.T, listBackups(c), id)
}

func TestRepeatedRepairsAreBoundedAndPushNoOtherBackupOut(t *testing.T) {
	c := start(t)
	leftover := file(t, "testdata/leftovers/webhook-that-blocks-pods.yaml")
	c.Plant(strings.Replace(leftover, "{name: vpa-webhook-config}", "{name: vpa-webhook-config, labels: {copy: only}}", 1))
	only := c.Change(0, "enable", "vpa", "--no-wait").Backups[0]
	var ids []string
	for range 10 {
		c.Plant(leftover)
		ids = append(ids, c.Change(0, "enable", "vpa", "--no-wait").Backups...)
	}
	for _, oldest := range ids[:2] {
		c.Plant(leftover)
		pruneAsPlanned(c, oldest, "enable", "vpa", "--no-wait")
	}
	assert.Len(t, listBackups(c), 11)
	c.Change(0, "backup", "restore", only)
	assert.Contains(t, c.Text("MutatingWebhookConfiguration vpa-webhook-config"), `"copy":"only"`)
}

func TestPurgesOfNothingKeepTheExportOfRealObjects(t *testing.T) {
	c := start(t)
	enable, purge := []string{"enable", "vpa", "--no-wait"}, []string{"disable", "vpa", "--purge", "--yes"}
	c.Change(0, enable...)
	c.Plant(userVPA)
	var ids []string
	for range 6 {
		ids = append(ids, c.Change(0, purge...).Backups...)
		c.Change(0, enable...)
	}
	require.Contains(t, listBackups(c), ids[0])
	pruneAsPlanned(c, ids[1], purge...)
	assert.Len(t, listBackups(c), 6)
	c.Change(0, "backup", "restore", ids[0])
	assert.NotNil(t, c.Find(userVPARef))
}
