package record

import (
	"context"
	"encoding/json"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/build"
	"addonctl.dev/addonctl/lifecycle/internal/cluster"
)

const dataKey = "record.json"

// Stored is a record with its place in the cluster. It is a ConfigMap, so that read-only credentials can see it.
type Stored struct {
	Record
	addon           string
	resourceVersion string
}

// Ref names the ConfigMap of an add-on's record.
func Ref(name string) addon.ObjectRef {
	return addon.ObjectRef{Kind: cluster.ConfigMap.Kind, Namespace: cluster.HomeNamespace, Name: "addonctl-" + name}
}

// Load reads an add-on's record. An add-on without one gets an empty record.
func Load(ctx context.Context, c client.Reader, name string) (*Stored, error) {
	ref := Ref(name)
	var stored corev1.ConfigMap
	err := c.Get(ctx, client.ObjectKey{Namespace: ref.Namespace, Name: ref.Name}, &stored)
	if apierrors.IsNotFound(err) {
		return &Stored{addon: name}, nil
	}
	if err != nil {
		return nil, fmt.Errorf("read the record of %s: %w", name, err)
	}
	record, err := Decode([]byte(stored.Data[dataKey]))
	if err != nil {
		return nil, fmt.Errorf("%s is not a record of addonctl (%w); delete it, and the next pass rebuilds it from the release", ref, err)
	}
	return &Stored{Record: record, addon: name, resourceVersion: stored.ResourceVersion}, nil
}

// Decode parses a stored record. Of a newer format it keeps only the format and the writer.
func Decode(raw []byte) (Record, error) {
	var header struct {
		Format int    `json:"format"`
		Writer string `json:"writer"`
	}
	if err := json.Unmarshal(raw, &header); err != nil {
		return Record{}, err
	}
	if header.Format > Format {
		return Record{Format: header.Format, Writer: header.Writer}, nil
	}
	var record Record
	err := json.Unmarshal(raw, &record)
	return record, err
}

// Exists reports whether the record is in the cluster.
func (s *Stored) Exists() bool { return s.resourceVersion != "" }

// Save replaces the record, unless someone else has done so since it was read.
func (s *Stored) Save(ctx context.Context, c client.Client, next Record) error {
	next.Format, next.Writer = Format, build.Version
	ref := Ref(s.addon)
	stored := &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: ref.Namespace, Name: ref.Name, ResourceVersion: s.resourceVersion,
			Labels: map[string]string{addon.AddonLabel: s.addon},
		},
		Data: map[string]string{dataKey: string(next.encode())},
	}
	var err error
	if s.Exists() {
		err = c.Update(ctx, stored)
	} else {
		err = c.Create(ctx, stored)
	}
	if err == nil {
		s.Record, s.resourceVersion = next, stored.ResourceVersion
	}
	return err
}

// FromNewerBuild reports whether a newer addonctl wrote the record. This one must then leave the add-on alone.
func (r Record) FromNewerBuild() bool {
	return r.Format > Format || build.OlderThan(r.Writer)
}
