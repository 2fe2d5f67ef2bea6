package record

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"addonctl.dev/addonctl/internal/build"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

// golden is what clusters hold. If it stops opening, raise Format and migrate; never edit a field of the file.
func golden(t *testing.T) (Record, string) {
	t.Helper()
	raw, err := os.ReadFile("testdata/format-1.json")
	require.NoError(t, err)
	record, err := Decode(raw)
	require.NoError(t, err)
	return record, string(raw)
}

func TestFormat1OpensWhole(t *testing.T) {
	record, raw := golden(t)
	assert.JSONEq(t, raw, string(record.encode()))
	assert.True(t, record.Accepted.On())
	assert.Equal(t, "1.6.0", record.Installed().Version)
	assert.True(t, record.RepairPaused() && record.EvictionsPaused())
}

func TestAnEmptyRecordHoldsNothing(t *testing.T) {
	var record Record
	assert.Nil(t, record.Installed())
	assert.False(t, record.RepairPaused() || record.EvictionsPaused() || record.FromNewerBuild())
	assert.False(t, record.TakeOver.Covers(&kube.Object{}))
}

func TestANewerFormatIsNotMisread(t *testing.T) {
	record, err := Decode([]byte(`{"format": 99, "writer": "9.0.0", "accepted": ["another", "shape"]}`))
	require.NoError(t, err)
	assert.Equal(t, Record{Format: 99, Writer: "9.0.0"}, record)
	assert.True(t, record.FromNewerBuild())
}

func TestDamageIsAnError(t *testing.T) {
	for _, raw := range []string{``, `{"format": 1`, `[]`, `{}`, `null`, `{"format": 2, "applied": {}}`, `{"format": 1, "accepted": []}`} {
		_, err := Decode([]byte(raw))
		assert.Error(t, err, raw)
	}
}

func TestFromNewerBuild(t *testing.T) {
	defer func(version string) { build.Version = version }(build.Version)
	build.Version = "v1.9.0"
	for writer, want := range map[string]bool{"v1.10.0": true, "1.9.0": false, "v1.9.0-rc.1": false, "dev": false} {
		assert.Equal(t, want, Record{Format: Format, Writer: writer}.FromNewerBuild(), writer)
	}
}

func TestACopySharesNothing(t *testing.T) {
	record, raw := golden(t)
	copied := record.Copy()
	copied.Writer = "another"
	assert.True(t, record.Equal(copied))

	clear(copied.Accepted.Values)
	copied.TakeOver.Objects[0].Retire = false
	assert.False(t, record.Equal(copied))
	assert.JSONEq(t, raw, string(record.encode()))
}

func TestSameTarget(t *testing.T) {
	record, _ := golden(t)
	record.Applied.Digest = "one"
	for name, c := range map[string]struct {
		edit func(*Target)
		same bool
	}{
		"Kubernetes": {func(t *Target) { t.Kubernetes = "1.34.4" }, true},
		"constraint": {func(t *Target) { t.Spec.Version = "~1.6" }, true},
		"version":    {func(t *Target) { t.Version = "1.7.3" }, false},
		"namespace":  {func(t *Target) { t.Spec.Namespace = "vpa" }, false},
		"render":     {func(t *Target) { t.Digest = "another" }, false},
		"values":     {func(t *Target) { t.Spec.Values = nil }, false},
	} {
		other := record.Copy().Installed()
		c.edit(other)
		assert.Equal(t, c.same, record.Installed().Same(other), name)
	}
	assert.False(t, record.Installed().Same(nil))
}

func TestConsentIsToAUIDAndNotToAName(t *testing.T) {
	record, _ := golden(t)
	old := record.TakeOver.Objects[0].Empty()
	old.SetUID("uid-1")
	assert.True(t, record.TakeOver.Covers(old))
	old.SetUID("recreated")
	assert.False(t, record.TakeOver.Covers(old))
}

func TestFormat1GetsTodaysMeaning(t *testing.T) {
	record, _ := golden(t)
	assert.False(t, fromFormat1(record).GateOpen, "a pause of evictions closes the gate")

	record.Pause = nil
	assert.Equal(t, record, fromFormat1(record), "a proven gate and a rejected change of the user's stay")

	record.Rejected.Spec = record.Proven.Spec
	moved := fromFormat1(record)
	assert.Nil(t, moved.Rejected)
	assert.Equal(t, "1.6.0", moved.Postponed.Version, "a move that the cluster demanded is tried again")

	record.Proven = nil
	assert.False(t, fromFormat1(record).GateOpen)
}

func TestThePublicPartHoldsNoValueAndNoMessage(t *testing.T) {
	record, _ := golden(t)
	public := string(record.public().encode())
	for _, private := range []string{"replicas", "updater", "no node fits", "timed out", "it exits"} {
		assert.NotContains(t, public, private)
	}
	assert.Contains(t, public, `"version":"1.6.0"`)
}
