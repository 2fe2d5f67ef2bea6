package sizing

import (
	"context"
	"fmt"
	"sync"
	"time"

	authorizationv1 "k8s.io/api/authorization/v1"

	"addonctl.dev/addonctl/doctor"
	"addonctl.dev/addonctl/doctor/snapshot"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/report"
)

// Sizer runs Apply and Undo on one cluster.
type Sizer struct {
	Cluster *kube.Cluster
	// Snapshot reads all that the advice needs for a namespace, and proves the webhook.
	Snapshot func(ctx context.Context, namespace string) (*snapshot.Snapshot, error)
	// Progress may be nil. It gets one call at a time.
	Progress func(report.Progress)

	mutex sync.Mutex
}

// job is the work on one VPA and its workload.
type job struct {
	*Sizer
	vpas vpas
	key  snapshot.Key
	// workload and pods are nil if the VPA's target is gone.
	workload *doctor.Workload
	pods     *podLister
	// record is the one on the VPA, or nil.
	record *record
	// timeout bounds each wait in which nothing moves.
	timeout time.Duration
}

func (z *Sizer) newJob(client vpas, key snapshot.Key, w *doctor.Workload, r *record, timeout time.Duration) *job {
	j := &job{Sizer: z, vpas: client, key: key, workload: w, record: r, timeout: timeout}
	if w != nil {
		j.pods = newPodLister(z.Cluster, w)
	}
	return j
}

// advance changes the VPA and its record in one write, unless another command has moved the record on.
func (j *job) advance(ctx context.Context, next *record, change func(vpa) error) error {
	err := j.vpas.edit(ctx, j.key, func(v vpa) error {
		// The answer to a write that arrived may have been lost.
		if v.expect(next) == nil {
			return nil
		}
		if err := v.expect(j.record); err != nil {
			return err
		}
		if err := change(v); err != nil {
			return err
		}
		return v.setRecord(next)
	})
	if err == nil {
		j.record = next
	}
	return err
}

func (j *job) tell(news report.Progress) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if news.Addon = j.key.Namespace + "/" + j.key.Name; j.Progress != nil {
		j.Progress(news)
	}
}

func (j *job) did(action report.Action, object snapshot.Key, format string, args ...any) {
	j.tell(report.Progress{Step: &report.Step{Action: action, Object: object.Ref(), Reason: fmt.Sprintf(format, args...)}})
}

// waitFor shows what the job waits for. Empty text ends the wait.
func (j *job) waitFor(what string) { j.tell(report.Progress{Waiting: what}) }

// mayPods asks whether the caller may use a subresource of the namespace's pods.
func (j *job) mayPods(ctx context.Context, verb, subresource string) (bool, error) {
	review := &authorizationv1.SelfSubjectAccessReview{Spec: authorizationv1.SelfSubjectAccessReviewSpec{
		ResourceAttributes: &authorizationv1.ResourceAttributes{
			Namespace: j.key.Namespace, Verb: verb, Resource: "pods", Subresource: subresource,
		},
	}}
	err := j.Cluster.Create(ctx, review)
	return review.Status.Allowed, err
}
