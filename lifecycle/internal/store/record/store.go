package record

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/internal/build"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

const (
	dataKey = "record.json"
	// Label is on the Secret of a record, with the add-on's name.
	Label = "addonctl.dev/record"
)

// State says what was found where a record should be.
type State int

// The states of a stored record.
const (
	// Absent has no record. Only its public part may be left.
	Absent State = iota
	// Intact needs no write.
	Intact
	// Outdated is whole, but in an older format or with a wrong public part.
	Outdated
	// Damaged cannot be decoded. Only its public part may be left.
	Damaged
	// Withheld may not be read by the caller, who gets its public part.
	Withheld
)

// Stored is a record with its place in the cluster. The record is a Secret, since it holds the user's values.
// A ConfigMap of the same name repeats its public part for read-only credentials.
type Stored struct {
	Record
	State State
	// Err says why the record is Damaged or Withheld.
	Err error
	// Remains is the object that is Damaged.
	Remains *kube.Object

	addon  string
	secret corev1.Secret
	config corev1.ConfigMap
}

// Ref names the Secret of an add-on's record.
func Ref(name string) addon.ObjectRef {
	return addon.ObjectRef{Kind: kube.Secret.Kind, Namespace: kube.HomeNamespace, Name: "addonctl-" + name}
}

// Load reads an add-on's record.
func Load(ctx context.Context, c client.Reader, name string) (*Stored, error) {
	s, key := &Stored{addon: name}, client.ObjectKey{Namespace: kube.HomeNamespace, Name: Ref(name).Name}
	var reads errgroup.Group
	reads.Go(func() error { return client.IgnoreNotFound(c.Get(ctx, key, &s.config)) })
	secretErr := client.IgnoreNotFound(c.Get(ctx, key, &s.secret))
	if apierrors.IsForbidden(secretErr) {
		s.State, s.Err, secretErr = Withheld, secretErr, nil
	}
	if err := cmp.Or(reads.Wait(), secretErr); err != nil {
		return nil, fmt.Errorf("read the record of %s: %w", name, err)
	}
	s.decode()
	return s, nil
}

func (s *Stored) decode() {
	public, publicErr := Decode([]byte(s.config.Data[dataKey]))
	whole, wholeErr := Decode(s.secret.Data[dataKey])
	s.Record = public.public()
	switch {
	case s.State == Withheld:
	case public.FromNewerBuild():
		s.State = Intact
	case wholeErr == nil && string(whole.public().encode()) == s.config.Data[dataKey]:
		s.Record, s.State = whole, Intact
	case wholeErr == nil:
		s.Record, s.State = whole, Outdated
	case s.secret.UID != "":
		s.State, s.Err, s.Remains = Damaged, wholeErr, kube.From(&s.secret, kube.Secret)
	case public.Format == 1:
		s.Record, s.State = fromFormat1(public), Outdated
	case s.config.UID != "" && publicErr != nil:
		s.State, s.Err, s.Remains = Damaged, publicErr, kube.From(&s.config, kube.ConfigMap)
	}
}

// NeedsRewrite reports whether the record must be saved even if nothing in it changes.
func (s *Stored) NeedsRewrite() bool {
	return s.State == Outdated || s.State == Damaged || s.State == Absent && s.config.UID != ""
}

// Save replaces the record, unless someone else has done so since it was read.
func (s *Stored) Save(ctx context.Context, c client.Client, next Record) error {
	next.Format, next.Writer = Format, build.Version
	secret := corev1.Secret{ObjectMeta: s.metadata(Label, s.secret.ResourceVersion), Data: map[string][]byte{dataKey: next.encode()}}
	if err := write(ctx, c, &secret); err != nil {
		return err
	}
	s.Record, s.State, s.secret = next, Outdated, secret
	if public := string(next.public().encode()); public != s.config.Data[dataKey] {
		config := corev1.ConfigMap{ObjectMeta: s.metadata(addon.AddonLabel, s.config.ResourceVersion), Data: map[string]string{dataKey: public}}
		if err := write(ctx, c, &config); err != nil {
			return err
		}
		s.config = config
	}
	s.State = Intact
	return nil
}

func (s *Stored) metadata(label, resourceVersion string) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Namespace: kube.HomeNamespace, Name: Ref(s.addon).Name, ResourceVersion: resourceVersion, Labels: map[string]string{label: s.addon},
	}
}

func write(ctx context.Context, c client.Client, o client.Object) error {
	if o.GetResourceVersion() == "" {
		return c.Create(ctx, o)
	}
	return c.Update(ctx, o)
}

// Decode parses a stored record of any format. Of a newer one it keeps only the format and the writer.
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
	var r Record
	if err := json.Unmarshal(raw, &r); err != nil {
		return Record{}, err
	}
	if r.Format < 1 || r.Applied != nil && (r.Applied.Version == "" || r.Applied.Spec.Namespace == "") {
		return Record{}, errors.New("fields are missing")
	}
	return r, nil
}

// fromFormat1 gives the fields of format 1 the meaning that they have now.
func fromFormat1(r Record) Record {
	// Format 1 opened the gate without a proof for a first --no-wait, and called it open during a pause of evictions.
	r.GateOpen = r.GateOpen && r.Proven != nil && !r.EvictionsPaused()
	if r.Rejected != nil && r.Proven != nil && len(Changed(r.Proven.Spec, r.Rejected.Spec)) == 0 {
		r.Rejected, r.Postponed = nil, r.Rejected
		r.Postponed.Tries = 1
	}
	return r
}

// public is what anyone may know of a record. It holds no values, and no message that might quote one.
func (r Record) public() Record {
	bare := func(t Target) Target {
		t.Spec.Values, t.Spec.Options = nil, v1alpha1.Options{}
		return Target{Spec: t.Spec, Version: t.Version, Kubernetes: t.Kubernetes}
	}
	out := Record{Format: r.Format, Writer: r.Writer, Accepted: r.Accepted, Pause: r.Pause, GateOpen: r.GateOpen}
	out.Accepted.Values, out.Accepted.Options = nil, v1alpha1.Options{}
	if r.Applied != nil {
		out.Applied = &Applied{Target: bare(r.Applied.Target)}
	}
	if r.Proven.Same(r.Installed()) {
		out.Proven = new(bare(*r.Proven))
	}
	if r.Held != nil {
		out.Held = &addon.Finding{Code: r.Held.Code, Severity: r.Held.Severity, Object: r.Held.Object, Message: string(r.Held.Code)}
	}
	return out
}

// FromNewerBuild reports whether a newer addonctl wrote the record. This one must then leave the add-on alone.
func (r Record) FromNewerBuild() bool {
	return r.Format > Format || build.OlderThan(r.Writer)
}
