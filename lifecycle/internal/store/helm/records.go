package helm

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"strconv"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

// record is one revision as Helm stores it in a Secret or a ConfigMap.
// It is kept as plain JSON: Helm 3's types would drop what a later Helm wrote, such as apply_method.
type record struct {
	stored *kube.Object
	// fields is nil when the record is damaged.
	fields map[string]any
}

var gzipMagic = []byte{0x1f, 0x8b}

// isRecord reports whether an object holds a revision of some release.
func isRecord(o *kube.Object) bool {
	return (kube.Is(o, kube.Secret) || kube.Is(o, kube.ConfigMap)) && o.GetLabels()["owner"] == "helm"
}

func decodeRecord(stored *kube.Object) record {
	raw, err := unpack(stored)
	var fields map[string]any
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber() // A large number in the values must keep its digits.
	if err != nil || decoder.Decode(&fields) != nil {
		return record{stored: stored}
	}
	return record{stored, fields}
}

func unpack(stored *kube.Object) ([]byte, error) {
	text, _, _ := unstructured.NestedString(stored.Object, "data", "release")
	raw, err := base64.StdEncoding.DecodeString(text)
	if err == nil && kube.Is(stored, kube.Secret) {
		raw, err = base64.StdEncoding.DecodeString(string(raw))
	}
	if err != nil || !bytes.HasPrefix(raw, gzipMagic) {
		return raw, err
	}
	decompressor, err := gzip.NewReader(bytes.NewReader(raw))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(decompressor)
}

// with returns the stored object with one field of the revision changed.
func (r record) with(value string, path ...string) (*kube.Object, error) {
	revision := (&kube.Object{Object: r.fields}).DeepCopy().Object
	if err := unstructured.SetNestedField(revision, value, path...); err != nil {
		return nil, err
	}
	var packed bytes.Buffer
	compressor := gzip.NewWriter(&packed)
	if err := errors.Join(json.NewEncoder(compressor).Encode(revision), compressor.Close()); err != nil {
		return nil, err
	}
	text := base64.StdEncoding.EncodeToString(packed.Bytes())
	if kube.Is(r.stored, kube.Secret) {
		text = base64.StdEncoding.EncodeToString([]byte(text))
	}
	changed := r.stored.DeepCopy()
	return changed, unstructured.SetNestedField(changed.Object, text, "data", "release")
}

// rewritten returns the stored object with its manifest edited, or nil when the edit changes nothing.
func (r record) rewritten(edit func(*kube.Object) *kube.Object) (*kube.Object, error) {
	before, err := parse(r.text("manifest"))
	if err != nil {
		return nil, err
	}
	var after []*kube.Object
	for _, o := range before {
		if kept := edit(o.DeepCopy()); kept != nil {
			after = append(after, kept)
		}
	}
	if kube.Digest(before) == kube.Digest(after) {
		return nil, nil
	}
	manifest, err := format(after)
	if err != nil {
		return nil, err
	}
	return r.with(manifest, "manifest")
}

func (r record) text(field string) string {
	text, _ := r.fields[field].(string)
	return text
}

// release names the release by where it runs, which need not be where it is stored.
func (r record) release() Name { return Name{r.text("namespace"), r.text("name")} }

func (r record) status() string { return r.stored.GetLabels()["status"] }

func (r record) revision() int {
	revision, _ := strconv.Atoi(r.stored.GetLabels()["version"]) // Without a number it counts as the oldest.
	return revision
}
