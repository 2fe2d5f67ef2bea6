package sizing

import (
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/json"

	"addonctl.dev/addonctl/doctor"
)

// recordAnnotation holds the record on the VPA itself, so that a change and its record are one write.
const recordAnnotation = "addonctl.dev/rightsize-undo"

const recordFormat = 1

// mostExceptions keeps a record far below the limit on annotations. Further pods that differ get the usual sizes back.
const mostExceptions = 100

// record is what Apply found, and how far it has come.
type record struct {
	Format int   `json:"format"`
	Stage  stage `json:"stage"`
	// Since is when the stage began, by the API server's clock.
	Since time.Time `json:"since"`
	// Harm says why the workload is stepped back. It is empty for an undo.
	Harm string `json:"harm,omitempty"`

	// Mode and Policy are the earlier updateMode and resourcePolicy, and AppliedPolicy what Apply made of the latter.
	Mode          string `json:"mode"`
	Policy        any    `json:"policy,omitempty"`
	AppliedPolicy any    `json:"appliedPolicy,omitempty"`

	// Usual are the earlier sizes of most pods, Exceptions those of the others by name, and Template those of the pod template.
	Usual      sizes            `json:"usual"`
	Exceptions map[string]sizes `json:"exceptions,omitempty"`
	Template   sizes            `json:"template,omitempty"`
	// Unready counts the pods that were missing or not ready before. Restoring does not wait for as many.
	Unready int `json:"unready,omitempty"`
}

// stage is how far a VPA has come.
type stage string

const (
	// narrowing has the new policy and the earlier mode, until the recommendation lacks what was left out.
	narrowing stage = "Narrowing"
	// soaking acts, and has not been watched for a whole soak.
	soaking stage = "Soaking"
	// applied acts, and has shown no harm.
	applied stage = "Applied"
	// restoring is Off while the pods get their earlier sizes.
	restoring stage = "Restoring"
	// steppedBack is as it was before. Only the record stays, so that Apply does not do the same harm again.
	steppedBack stage = "SteppedBack"
)

// newRecord notes a VPA and its pods before the first change.
func newRecord(v vpa, w *doctor.Workload, pods []*corev1.Pod) *record {
	r := &record{Format: recordFormat, Mode: v.mode(), Policy: v.policy(), Template: templateSizes(w.Template), Exceptions: map[string]sizes{}}
	pods = active(pods)
	r.Usual, r.Unready = r.Template, max(len(pods), w.Replicas)-countReady(pods)
	counts, most := map[string]int{}, 0
	for _, pod := range r.models(pods) {
		s := sizesOf(pod)
		id := fmt.Sprint(s)
		counts[id]++
		if counts[id] > most {
			r.Usual, most = s, counts[id]
		}
	}
	for _, pod := range pods {
		if s := sizesOf(pod); !s.equal(r.Usual) && len(r.Exceptions) < mostExceptions {
			r.Exceptions[pod.Name] = s
		}
	}
	return r
}

// models are the pods that show what a later one would have had. During a rollout, most may still be of the old template.
func (r *record) models(pods []*corev1.Pod) []*corev1.Pod {
	current := slices.DeleteFunc(slices.Clone(pods), func(pod *corev1.Pod) bool { return !sizesOf(pod).follow(r.Template) })
	if r.Mode != modeOff || len(current) == 0 || len(pods)-len(current) > mostExceptions {
		return pods
	}
	return current
}

// wanted is the number of pods that must exist. One that has gone missing since the record was made is still wanted.
func (r *record) wanted(w *doctor.Workload, pods []*corev1.Pod) int {
	if isBatch(w) {
		return 0
	}
	return max(w.Replicas-r.Unready, min(len(active(pods)), w.Replicas))
}

// earlier returns the sizes that a pod had, or would have had.
func (r *record) earlier(pod *corev1.Pod) sizes {
	if own, found := r.Exceptions[pod.Name]; found {
		return own
	}
	return r.Usual
}

// restoreSpec puts the mode and the policy back. It reports false if it keeps a policy that someone has edited since.
func (r *record) restoreSpec(v vpa) bool {
	v.setMode(r.Mode)
	if equality.Semantic.DeepEqual(v.policy(), r.AppliedPolicy) {
		v.setPolicy(r.Policy)
	}
	return equality.Semantic.DeepEqual(v.policy(), r.Policy)
}

// record reads the VPA's record. It is nil if there is none.
func (v vpa) record() (*record, error) {
	text, found := v.GetAnnotations()[recordAnnotation]
	if !found {
		return nil, nil
	}
	r := &record{}
	err := json.Unmarshal([]byte(text), r)
	if r.Format > recordFormat {
		return nil, fmt.Errorf("its annotation %s has the format %d, and this addonctl reads up to %d; use a newer one",
			recordAnnotation, r.Format, recordFormat)
	}
	switch r.Stage {
	case narrowing, soaking, applied, restoring, steppedBack:
		if err == nil && r.Format == recordFormat && r.Mode != "" {
			return r, nil
		}
	}
	return nil, fmt.Errorf(`its annotation %s is damaged; set updateMode to "Off", remove the annotation, and restart the workload`,
		recordAnnotation)
}

// setRecord writes the record, or with nil removes it.
func (v vpa) setRecord(r *record) error {
	annotations := v.GetAnnotations()
	delete(annotations, recordAnnotation)
	if r != nil {
		data, err := json.Marshal(r)
		if err != nil {
			return err
		}
		if annotations == nil {
			annotations = map[string]string{}
		}
		annotations[recordAnnotation] = string(data)
	}
	v.SetAnnotations(annotations)
	return nil
}

var errOvertaken = errors.New("someone else has changed the VPA in the meantime")

// expect fails unless the VPA's record is at the same point as r. That keeps two commands from working on one VPA.
func (v vpa) expect(r *record) error {
	there, err := v.record()
	if err != nil {
		return err
	}
	if (there == nil) != (r == nil) || r != nil && (there.Stage != r.Stage || !there.Since.Equal(r.Since)) {
		return errOvertaken
	}
	return nil
}

// at is the record in another stage.
func (r *record) at(next stage, now time.Time) *record {
	moved := *r
	// A pod's creation time has whole seconds.
	moved.Stage, moved.Since = next, now.UTC().Truncate(time.Second)
	return &moved
}
