// Package charts keeps fetched charts in the cluster, so that a change needs neither their source nor the CLI.
//
// An archive is cut into immutable Secrets that are named after its digest, so two writers write the same.
// Part 0 is written last and deleted first. It alone bears the keys under which the chart is found.
package charts

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/internal/chart"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

const (
	// chartLabel is on every part, and holds the start of the digest.
	chartLabel = "addonctl.dev/chart"
	// keyPrefix and a key's hash name a label to select by, and an annotation that holds the key.
	keyPrefix    = "chart.addonctl.dev/"
	secretType   = "addonctl.dev/chart"
	dataKey      = "part"
	partBytes    = 768 << 10
	digestPrefix = "sha256:"
)

// Key returns what the chart of a version is found by: its digest, or else a key for its source.
func Key(v v1alpha1.ChartVersion) string {
	if v.Digest != "" {
		return v.Digest
	}
	return fmt.Sprintf("source:%x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q", v.Chart, strings.TrimSuffix(v.Repo, "/"), v.Version)))
}

// Ref names a stored chart in a step.
func Ref(digest string) addon.ObjectRef { return addon.ObjectRef{Kind: "Chart", Name: digest} }

// Stored describes a chart in the cluster.
type Stored struct {
	Digest string
	// Keys are sorted. A half-written chart has none.
	Keys []string
	// Created is when its newest part was written.
	Created time.Time
}

// Has reports whether a key names the chart.
func (s Stored) Has(key string) bool { return key == s.Digest || slices.Contains(s.Keys, key) }

func secretName(digest string, part int) string {
	return "addonctl-chart-" + strings.TrimPrefix(digest, digestPrefix) + "-" + strconv.Itoa(part)
}

var secretNamePattern = regexp.MustCompile(`^addonctl-chart-([0-9a-f]{64})-\d+$`)

// digestIn returns the digest in a Secret's name, or "" if the Secret is not a part.
func digestIn(name string) string {
	if match := secretNamePattern.FindStringSubmatch(name); match != nil {
		return digestPrefix + match[1]
	}
	return ""
}

// shortDigest fits into a label's value.
func shortDigest(digest string) string {
	return fmt.Sprintf("%.40s", strings.TrimPrefix(digest, digestPrefix))
}

func keyLabel(key string) string {
	return fmt.Sprintf("%s%.20x", keyPrefix, sha256.Sum256([]byte(key)))
}

func keysOn(head metav1.Object) []string {
	var keys []string
	for name, key := range head.GetAnnotations() {
		if name == keyLabel(key) {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

func addKeys(head *corev1.Secret, keys ...string) {
	for _, key := range keys {
		if key != "" {
			metav1.SetMetaDataLabel(&head.ObjectMeta, keyLabel(key), "")
			metav1.SetMetaDataAnnotation(&head.ObjectMeta, keyLabel(key), key)
		}
	}
}

// split returns the Secrets of an archive, in the order in which they are written.
func split(archive *chart.Archive, keys []string) []*corev1.Secret {
	var parts []*corev1.Secret
	for data := range slices.Chunk(archive.Data, partBytes) {
		part := &corev1.Secret{
			ObjectMeta: metav1.ObjectMeta{
				Namespace: kube.HomeNamespace, Name: secretName(archive.Digest, len(parts)),
				Labels: map[string]string{chartLabel: shortDigest(archive.Digest)},
			},
			Type: secretType, Immutable: new(true),
			Data: map[string][]byte{dataKey: data},
		}
		if len(parts) == 0 {
			addKeys(part, archive.Digest, archive.ManifestDigest)
			addKeys(part, keys...)
		}
		parts = append(parts, part)
	}
	slices.Reverse(parts)
	return parts
}

// join reads parts until they have the digest. It returns nil if they run out first: the chart is absent or damaged.
func join(digest string, read func(name string) ([]byte, error)) ([]byte, error) {
	var data []byte
	hash := sha256.New()
	for part := 0; len(data) < chart.MaxPackedBytes; part++ {
		next, err := read(secretName(digest, part))
		if err != nil || len(next) == 0 {
			return nil, err
		}
		data = append(data, next...)
		hash.Write(next)
		if fmt.Sprintf("%s%x", digestPrefix, hash.Sum(nil)) == digest {
			return data, nil
		}
	}
	return nil, nil
}

// summarize groups parts into charts, sorted by digest.
func summarize(parts []metav1.PartialObjectMetadata) []Stored {
	byDigest := map[string]Stored{}
	for _, part := range parts {
		digest := digestIn(part.Name)
		if digest == "" {
			continue
		}
		stored := byDigest[digest]
		stored.Digest = digest
		if part.Name == secretName(digest, 0) {
			stored.Keys = keysOn(&part)
		}
		if part.CreationTimestamp.After(stored.Created) {
			stored.Created = part.CreationTimestamp.Time
		}
		byDigest[digest] = stored
	}
	return slices.SortedFunc(maps.Values(byDigest), func(a, b Stored) int { return strings.Compare(a.Digest, b.Digest) })
}
