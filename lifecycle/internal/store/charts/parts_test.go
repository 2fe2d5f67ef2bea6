package charts

import (
	"crypto/rand"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/internal/chart"
)

func archiveOfSize(size int) *chart.Archive {
	data := make([]byte, size)
	_, _ = rand.Read(data)
	return &chart.Archive{Data: data, Digest: chart.DigestOf(data)}
}

func joined(t *testing.T, digest string, parts []*corev1.Secret) []byte {
	data, err := join(digest, func(name string) ([]byte, error) {
		for _, part := range parts {
			if part.Name == name {
				return part.Data[dataKey], nil
			}
		}
		return nil, nil
	})
	require.NoError(t, err)
	return data
}

func metadataOf(parts []*corev1.Secret) []metav1.PartialObjectMetadata {
	var metadata []metav1.PartialObjectMetadata
	for _, part := range parts {
		metadata = append(metadata, metav1.PartialObjectMetadata{ObjectMeta: part.ObjectMeta})
	}
	return metadata
}

func TestPartsAreValidSecretsAndJoinAgain(t *testing.T) {
	for size, count := range map[int]int{1: 1, partBytes: 1, partBytes + 1: 2, chart.MaxPackedBytes: 22} {
		archive := archiveOfSize(size)
		parts := split(archive, []string{Key(v1alpha1.ChartVersion{Chart: "demo"})})
		require.Len(t, parts, count)
		for _, part := range parts {
			assert.Empty(t, apivalidation.ValidateObjectMeta(&part.ObjectMeta, true, apivalidation.NameIsDNSSubdomain, field.NewPath("metadata")))
			assert.Less(t, len(part.Data[dataKey]), corev1.MaxSecretSize)
			assert.True(t, *part.Immutable)
			assert.NotContains(t, part.Labels, addon.AddonLabel)
			assert.NotContains(t, part.Labels, "owner")
		}
		assert.Equal(t, archive.Digest, chart.DigestOf(joined(t, archive.Digest, parts)))
	}
}

func TestOnlyTheLastWriteMakesAChartWhole(t *testing.T) {
	archive := archiveOfSize(2*partBytes + 1)
	archive.ManifestDigest = chart.DigestOf(nil)
	parts := split(archive, []string{"source:a", ""})
	for written := 1; written < len(parts); written++ {
		assert.Nil(t, joined(t, archive.Digest, parts[:written]))
		assert.NotContains(t, parts[written-1].Labels, keyLabel(archive.Digest))
		assert.Equal(t, []Stored{{Digest: archive.Digest}}, summarize(metadataOf(parts[:written])))
	}
	whole := summarize(metadataOf(parts))
	require.Len(t, whole, 1)
	assert.ElementsMatch(t, []string{archive.Digest, archive.ManifestDigest, "source:a"}, whole[0].Keys)
	for _, key := range whole[0].Keys {
		assert.Contains(t, parts[len(parts)-1].Labels, keyLabel(key))
		assert.True(t, whole[0].Has(key))
	}
	assert.False(t, whole[0].Has("source:b"))
}

func TestADamagedChartCountsAsAbsent(t *testing.T) {
	archive := archiveOfSize(2*partBytes + 1)
	for i := range 3 {
		parts := split(archive, nil)
		assert.Nil(t, joined(t, archive.Digest, slices.Delete(slices.Clone(parts), i, i+1)))
		parts[i].Data[dataKey] = []byte("other")
		assert.Nil(t, joined(t, archive.Digest, parts))
	}
}

func TestAFailedReadIsNotAnAbsentChart(t *testing.T) {
	failure := errors.New("timeout")
	_, err := join(chart.DigestOf(nil), func(string) ([]byte, error) { return nil, failure })
	assert.ErrorIs(t, err, failure)
}

func TestAChartIsAsOldAsItsNewestPart(t *testing.T) {
	archive := archiveOfSize(2*partBytes + 1)
	parts := metadataOf(split(archive, nil))
	for i, second := range []int64{1, 3, 2} {
		parts[i].CreationTimestamp = metav1.Unix(second, 0)
	}
	assert.Equal(t, []Stored{{Digest: archive.Digest, Keys: []string{archive.Digest}, Created: time.Unix(3, 0)}}, summarize(parts))
}

func TestKeyTellsSourcesApart(t *testing.T) {
	version := v1alpha1.ChartVersion{Chart: "demo", Repo: "https://example.com", Version: "1.0.0"}
	for _, other := range []v1alpha1.ChartVersion{
		{Chart: "other", Repo: version.Repo, Version: version.Version},
		{Chart: version.Chart, Repo: "https://example.org", Version: version.Version},
		{Chart: version.Chart, Repo: version.Repo, Version: "1.0.1"},
	} {
		assert.NotEqual(t, Key(version), Key(other))
	}
	assert.Equal(t, Key(version), Key(v1alpha1.ChartVersion{Chart: "demo", Repo: "https://example.com/", Version: "1.0.0", Kubernetes: ">1"}))
	version.Digest = chart.DigestOf(nil)
	assert.Equal(t, version.Digest, Key(version))
}
