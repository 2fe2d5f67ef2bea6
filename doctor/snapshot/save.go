package snapshot

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
)

const (
	savedAPIVersion      = "addonctl.dev/v1alpha1"
	kindSaved       Kind = "Snapshot.addonctl.dev"
	// savedFormat goes up when an older addonctl would misread what Save writes.
	savedFormat = 1
)

// saved is one item of the List that Save writes: first the header, then each object.
type saved struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Format     int    `json:"format"`

	Source  *Source          `json:"source,omitempty"`
	Probes  map[string]Probe `json:"probes,omitempty"`
	Covered []Key            `json:"covered,omitempty"`

	Table  string          `json:"table,omitempty"`
	Object json.RawMessage `json:"object,omitempty"`
}

type table interface {
	objects() []object
	load(data []byte) (object, error)
}

func (t *Table[T]) objects() []object {
	objects := make([]object, 0, len(*t))
	for _, o := range t.Sorted() {
		objects = append(objects, o)
	}
	return objects
}

func (t *Table[T]) load(data []byte) (object, error) {
	if len(data) == 0 || data[0] != '{' {
		return nil, errors.New("it holds no object")
	}
	var o T
	if err := json.Unmarshal(data, &o); err != nil {
		return nil, err
	}
	t.put(o)
	return o, nil
}

func (s *Snapshot) tables() map[string]table {
	return map[string]table{
		"vpas": &s.VPAs, "hpas": &s.HPAs, "pods": &s.Pods, "workloads": &s.Workloads, "customs": &s.Customs, "crds": &s.CRDs,
		"budgets": &s.Budgets, "limitRanges": &s.LimitRanges, "quotas": &s.Quotas, "nodes": &s.Nodes, "services": &s.Services,
		"endpoints": &s.Endpoints, "webhooks": &s.Webhooks, "apiServices": &s.APIServices, "roles": &s.Roles,
		"bindings": &s.Bindings, "leases": &s.Leases, "secrets": &s.Secrets, "configMaps": &s.ConfigMaps, "others": &s.Others,
		"scaledObjects": &s.ScaledObjects, "checkpoints": &s.Checkpoints,
	}
}

// Save writes the snapshot as JSON. Read loads it again, and checks give the same findings on it.
func (s *Snapshot) Save(w io.Writer) error {
	source := s.Source
	source.Taken = s.Now()
	s.recordTrust(source.Taken)
	// The writer keeps its first error for Flush.
	out := bufio.NewWriter(w)
	encoder := json.NewEncoder(out)
	write := func(before string, item saved) error {
		_, _ = out.WriteString(before)
		item.APIVersion, item.Kind, item.Format = savedAPIVersion, kindSaved.Name(), savedFormat
		return encoder.Encode(item)
	}
	header := saved{Source: &source, Probes: s.Probes, Covered: slices.SortedFunc(maps.Keys(s.covered), Key.Compare)}
	if err := write(`{"apiVersion":"v1","kind":"List","items":[`+"\n", header); err != nil {
		return err
	}
	tables := s.tables()
	for _, name := range slices.Sorted(maps.Keys(tables)) {
		for _, o := range tables[name].objects() {
			data, err := json.Marshal(o)
			if err != nil {
				return fmt.Errorf("save %s: %w", o.meta().Key, err)
			}
			if err := write(",", saved{Table: name, Object: data}); err != nil {
				return err
			}
		}
	}
	_, _ = out.WriteString("]}\n")
	return out.Flush()
}

func (s *Snapshot) addSaved(data []byte) error {
	var item saved
	err := json.Unmarshal(data, &item)
	if item.Format != savedFormat {
		return fmt.Errorf("the snapshot has format %d, and this addonctl reads format %d: use the addonctl that saved it",
			item.Format, savedFormat)
	}
	if err != nil {
		return fmt.Errorf("damaged snapshot: %w", err)
	}
	if item.Source != nil {
		s.Source, s.Probes = *item.Source, item.Probes
		for _, key := range item.Covered {
			s.Cover(key)
		}
		return nil
	}
	into := s.tables()[item.Table]
	if into == nil {
		return fmt.Errorf("damaged snapshot: there is no table %q", item.Table)
	}
	o, err := into.load(item.Object)
	if err != nil {
		return fmt.Errorf("damaged snapshot: %w", err)
	}
	if crd, ok := o.(*CRD); ok {
		s.putCRD(crd)
	}
	return nil
}
