package api

import (
	"bytes"
	"compress/gzip"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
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

func TestABackupOfFormat1OpensWhole(t *testing.T) {
	c := start(t)
	var packed bytes.Buffer
	compressor := gzip.NewWriter(&packed)
	_, err := compressor.Write([]byte(format1Payload))
	require.NoError(t, errors.Join(err, compressor.Close()))
	for i, part := range [][]byte{packed.Bytes()[:40], packed.Bytes()[40:]} {
		c.Plant(fmt.Sprintf(format1Part, i, base64.StdEncoding.EncodeToString(part)))
	}
	assert.Regexp(t, `(?s)vpa-0123456789.*2026-01-02T03:04:05Z`, c.Addonctl(0, "backup", "list", "-o", "json").Stdout)
	c.Change(0, "backup", "restore", "vpa-0123456789")
	assert.Contains(t, c.Text("ConfigMap default/saved"), `"key":"kept"`)
}

func TestRestoreOverwritesOnlyWhenTold(t *testing.T) {
	c := start(t)
	c.Plant(file(t, "testdata/leftovers/unannotated-webhook.yaml"))
	id := c.Change(0, "enable", "vpa", "--no-wait").Backups[0]
	c.Quiet(func() { assert.Contains(t, c.Addonctl(1, "backup", "restore", id).Stdout, "--overwrite") })
	c.Change(0, "backup", "restore", id, "--overwrite")
	assert.Contains(t, c.Text(kit.Webhook), "old.vpa.k8s.io")
}

func TestBackupsAreBounded(t *testing.T) {
	c := start(t)
	var ids []string
	for range 12 {
		c.Plant(file(t, "testdata/leftovers/webhook-that-blocks-pods.yaml"))
		ids = append(ids, c.Change(0, "enable", "vpa", "--no-wait").Backups...)
	}
	listed := c.Addonctl(0, "backup", "list").Stdout
	assert.Equal(t, ids[2:], slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return !strings.Contains(listed, id) }))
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
	c.Plant("{apiVersion: autoscaling.k8s.io/v1, kind: VerticalPodAutoscalerCheckpoint, metadata: {name: shop, namespace: default}, status: {totalSamplesCount: 7}}")
	before := c.Object("VerticalPodAutoscaler default/shop-3")

	id := c.Change(0, "disable", "vpa", "--purge", "--yes").Backups[0]
	require.Nil(t, c.Find(kit.VPACRD))
	assert.Greater(t, len(c.All(client.MatchingLabels{"addonctl.dev/backup": id}, "Secret")), 1)
	c.Change(0, "backup", "restore", id)
	assert.Len(t, c.All(client.MatchingLabels{}, "VerticalPodAutoscaler"), count)
	assert.Equal(t, essence(before), essence(c.Object("VerticalPodAutoscaler default/shop-3")))
	assert.Contains(t, c.Text("VerticalPodAutoscalerCheckpoint default/shop"), `"totalSamplesCount":7`)
	assert.NotContains(t, kit.Codes(c.Change(0, "enable", "vpa", "--no-wait").Addons...), addon.CRDRecreated)

	c.Remove(kit.VPACRD)
	kit.Finding(t, addon.CRDRecreated, c.Change(0, "reconcile", "--no-wait").Addons...)
	assert.NotNil(t, c.Find(kit.VPACRD))
}
