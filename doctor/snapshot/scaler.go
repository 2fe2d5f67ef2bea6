package snapshot

import (
	"slices"
	"strings"
)

// Scaler is what an HPA and a ScaledObject share: it sets the replicas of a target from metrics.
type Scaler struct {
	Meta
	Target      Reference `json:"target"`
	MinReplicas int32     `json:"minReplicas"`
	MaxReplicas int32     `json:"maxReplicas"`
	Metrics     []Metric  `json:"metrics,omitempty"`
}

// ShortKind is the kind as a message says it: HPA or ScaledObject.
func (s *Scaler) ShortKind() string {
	if s.Kind == KindHPA {
		return "HPA"
	}
	return s.Kind.Name()
}

// Scalers finds the HPAs and ScaledObjects of a target.
type Scalers struct {
	byTarget map[Key][]*Scaler
	// makers holds the ScaledObject of each HPA that KEDA manages, and made the reverse.
	makers map[Key]*ScaledObject
	made   map[Key]*HPA
}

// Scalers indexes the HPAs and ScaledObjects. It takes time in proportion to their number, so call it once.
func (s *Snapshot) Scalers() Scalers {
	index := Scalers{byTarget: map[Key][]*Scaler{}, makers: map[Key]*ScaledObject{}, made: map[Key]*HPA{}}
	for _, object := range s.ScaledObjects.Sorted() {
		index.add(&object.Scaler)
		if hpa := s.HPAs.Get(KindHPA, object.Namespace, object.HPAName); hpa != nil && hpa.Owner == nil && object.ClaimsHPA {
			index.makers[hpa.Key], index.made[object.Key] = object, hpa
		}
	}
	for _, hpa := range s.HPAs.Sorted() {
		if hpa.Owner != nil {
			if object := s.ScaledObjects[hpa.Owner.Key(hpa.Namespace)]; object != nil {
				index.makers[hpa.Key], index.made[object.Key] = object, hpa
			}
		}
		if index.makers[hpa.Key] == nil {
			index.add(&hpa.Scaler)
		}
	}
	return index
}

func (x Scalers) add(scaler *Scaler) {
	target := anyCase(scaler.Target.Key(scaler.Namespace))
	x.byTarget[target] = append(x.byTarget[target], scaler)
}

// anyCase drops the case of the kind, since the API server's clients also accept a kind in lower case.
func anyCase(key Key) Key {
	key.Kind = Kind(strings.ToLower(string(key.Kind)))
	return key
}

// Of lists the ScaledObjects and then the HPAs that name a target. A ScaledObject stands for the HPA that KEDA makes of it.
func (x Scalers) Of(target Key) []*Scaler { return slices.Clip(x.byTarget[anyCase(target)]) }

// MakerOf returns the ScaledObject from which KEDA makes an HPA, or nil.
func (x Scalers) MakerOf(hpa Key) *ScaledObject { return x.makers[hpa] }

// MadeFrom returns the HPA that KEDA made from a ScaledObject, or nil.
func (x Scalers) MadeFrom(object Key) *HPA { return x.made[object] }
