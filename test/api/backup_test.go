package api

import (
	"bytes"
	"compress/gzip"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/test/internal/kit"
)

// Clusters hold backups of this form. If it stops opening, raise the format and migrate; never edit these texts.
const (
	format1Payload = `{"id": "vpa-0123456789", "addon": "vpa", "class": "take-over", "reason": "the install that was taken over", "objects": [
{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "saved", "namespace": "default"}, "data": {"key": "kept"}}]}`
	format1Part = `
apiVersion: v1
kind: Secret
type: addonctl.dev/backup
metadata:
  name: addonctl-backup-vpa-0123456789-%d
  namespace: kube-system
  labels: {addonctl.dev/backup: vpa-0123456789, addonctl.dev/backup-of: vpa, addonctl.dev/backup-class: take-over}
  annotations: {addonctl.dev/format: "1", addonctl.dev/parts: "2", addonctl.dev/time: "2026-01-02T03:04:05Z"}
data: {part: "%s"}
`
)

// plantBackup stores a payload in two parts, with that ID in place of the one in the texts above.
func plantBackup(c kit.Cluster, id, payload string) {
	withID := strings.NewReplacer("vpa-0123456789", id).Replace
	var packed bytes.Buffer
	compressor := gzip.NewWriter(&packed)
	_, err := compressor.Write([]byte(withID(payload)))
	require.NoError(c.T, errors.Join(err, compressor.Close()))
	for i, part := range [][]byte{packed.Bytes()[:40], packed.Bytes()[40:]} {
		c.Plant(withID(fmt.Sprintf(format1Part, i, base64.StdEncoding.EncodeToString(part))))
	}
}

func TestABackupOfFormat1OpensWhole(t *testing.T) {
	c := start(t)
	plantBackup(c, "vpa-0123456789", format1Payload)
	assert.Regexp(t, `(?s)vpa-0123456789.*2026-01-02T03:04:05Z`, c.Addonctl(0, "backup", "list", "-o", "json").Stdout)
	c.Change(0, "backup", "restore", "vpa-0123456789")
	assert.Contains(t, c.Text("ConfigMap default/saved"), `"key":"kept"`)
}

func TestRestoreOverwritesOnlyWhenTold(t *testing.T) {
	c := start(t)
	c.Plant(file(t, "testdata/leftovers/unannotated-webhook.yaml"))
	id := c.Change(0, "enable", "vpa", "--no-wait").Backups[0]
	c.Quiet(func() { assert.Contains(t, c.Addonctl(1, "backup", "restore", id).Stdout, "--overwrite") })
	ours := essence(c.Object(kit.Webhook))
	overwritten := c.Change(0, "backup", "restore", id, "--overwrite").Backups[0]
	assert.Contains(t, c.Text(kit.Webhook), "old.vpa.k8s.io")
	c.Change(0, "backup", "restore", overwritten, "--overwrite")
	assert.Equal(t, ours, essence(c.Object(kit.Webhook)))
}

func TestPurgeExportsEveryObjectAndRestoreBringsThemBack(t *testing.T) {
	c := start(t)
	c.Change(0, "enable", "vpa", "--no-wait")
	// Random text does not compress, so this needs several Secrets.
	const count = 12
	for i := range count {
		var noise strings.Builder
		for range 6000 {
			noise.WriteString(rand.Text())
		}
		c.Plant(strings.Replace(userVPA, "name: shop,", fmt.Sprintf("name: shop-%d, annotations: {noise: x%s},", i, &noise), 1))
	}
	c.Plant("{apiVersion: autoscaling.k8s.io/v1, kind: VerticalPodAutoscalerCheckpoint, " +
		"metadata: {name: shop, namespace: default}, status: {totalSamplesCount: 7}}")
	recommend(c, "VerticalPodAutoscaler default/shop-3")
	before := c.Object("VerticalPodAutoscaler default/shop-3")

	id := c.Change(0, "disable", "vpa", "--purge", "--yes").Backups[0]
	require.Nil(t, c.Find(kit.VPACRD))
	assert.Greater(t, len(c.All(client.MatchingLabels{"addonctl.dev/backup": id}, "Secret")), 1)
	c.Change(0, "backup", "restore", id)
	assert.Len(t, c.All(client.MatchingLabels{}, "VerticalPodAutoscaler"), count)
	assert.Equal(t, essence(before), essence(c.Object("VerticalPodAutoscaler default/shop-3")))
	assert.Equal(t, before.Object["status"], c.Object("VerticalPodAutoscaler default/shop-3").Object["status"])
	assert.Contains(t, c.Text("VerticalPodAutoscalerCheckpoint default/shop"), `"totalSamplesCount":7`)
	assert.NotContains(t, kit.Codes(c.Change(0, "enable", "vpa", "--no-wait").Addons...), addon.CRDRecreated)

	c.Remove(kit.VPACRD)
	kit.Finding(t, addon.CRDRecreated, c.Change(0, "reconcile", "--no-wait").Addons...)
	assert.NotNil(t, c.Find(kit.VPACRD))
}
