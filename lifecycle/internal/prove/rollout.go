package prove

import (
	"cmp"
	"context"
	"fmt"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/cli-utils/pkg/kstatus/status"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/report"
)

const (
	revisionAnnotation = "deployment.kubernetes.io/revision"
	// rejectionPatience lets a new ServiceAccount, namespace or quota take effect.
	rejectionPatience = 10 * time.Second
)

type rollout struct {
	report.Component
	// fault is nil once the rollout is complete.
	fault *Fault
	// unobserved says that the pods are still those of an earlier template.
	unobserved bool
}

func examineRollout(ctx context.Context, c *kube.Cluster, def *addon.Definition, wanted *kube.Object, probation bool) (rollout, error) {
	spec := kube.As[appsv1.Deployment](wanted).Spec
	r := rollout{Component: report.Component{
		Name: desire.Component(wanted), Desired: ptr.Deref(spec.Replicas, 1), Image: spec.Template.Spec.Containers[0].Image,
	}}
	fault := &Fault{Component: r.Name, Finding: addon.Finding{Severity: addon.Error, Object: kube.Ref(wanted)}}
	var live appsv1.Deployment
	err := c.Get(ctx, client.ObjectKeyFromObject(wanted), &live)
	if err != nil && !apierrors.IsNotFound(err) {
		return r, err
	}
	r.Ready = live.Status.AvailableReplicas
	if err != nil || ptr.Deref(live.Spec.Replicas, 1) == 0 {
		fault.setCause(addon.Drifted, rejectionPatience, "the "+r.Name+" is missing or scaled to zero", "addonctl enable "+shell.Quote(def.Name))
		r.fault = fault
		return r, nil
	}
	if kube.RolledOut(&live) && !probation {
		return r, nil
	}
	r.fault, r.unobserved = fault, live.Status.ObservedGeneration < live.Generation
	fault.Code, fault.Kind, fault.Since = addon.RolloutIncomplete, rolloutKind(r.Component), c.Now()
	fault.Message = fmt.Sprintf("%d of %d %s pods available", r.Ready, r.Desired, r.Name)
	if r.Ready >= r.Desired {
		fault.Message = fmt.Sprintf("the new %s pods have not replaced the old ones yet", r.Name)
	}
	fault.Remedy = fmt.Sprintf("wait, or look closer: kubectl describe pods -n %s -l %s",
		live.Namespace, shell.Quote(metav1.FormatLabelSelector(live.Spec.Selector)))
	if r.unobserved {
		return r, nil
	}
	fault.readConditions(&live)
	if err := diagnose(ctx, c, def, &live, fault); err != nil && !apierrors.IsForbidden(err) {
		return r, err
	}
	if kube.RolledOut(&live) && fault.Code != addon.CrashLoop {
		r.fault = nil
	}
	return r, nil
}

// readConditions takes from a Deployment since when it is down, and whether it has given up.
func (f *Fault) readConditions(d *appsv1.Deployment) {
	for _, condition := range d.Status.Conditions {
		if condition.Type == appsv1.DeploymentAvailable && condition.Status == corev1.ConditionFalse && f.Rolling() {
			f.Since = condition.LastTransitionTime.Time
		}
		if condition.Type == appsv1.DeploymentProgressing && condition.Reason == "ProgressDeadlineExceeded" {
			f.Kind, f.Since, f.Patience = Diagnosed, condition.LastTransitionTime.Time, rejectionPatience
			f.Message += ", and the rollout has stopped making progress"
		}
	}
}

func rolloutKind(c report.Component) Kind {
	switch {
	case c.Ready == 0:
		return Down
	case c.Ready < c.Desired:
		return Short
	}
	return Surging
}

// diagnose looks for the cause of the fault in the pods of the current template. An old pod's trouble says nothing of a change.
func diagnose(ctx context.Context, c *kube.Cluster, def *addon.Definition, d *appsv1.Deployment, fault *Fault) error {
	var sets appsv1.ReplicaSetList
	if err := listSelected(ctx, c, &sets, d.Namespace, d.Spec.Selector); err != nil {
		return err
	}
	for _, set := range sets.Items {
		if !metav1.IsControlledBy(&set, d) || set.Annotations[revisionAnnotation] != d.Annotations[revisionAnnotation] {
			continue
		}
		for _, condition := range set.Status.Conditions {
			if condition.Type == appsv1.ReplicaSetReplicaFailure && condition.Status == corev1.ConditionTrue {
				fault.setRejected(condition.Message)
				return nil
			}
		}
		var pods corev1.PodList
		if err := listSelected(ctx, c, &pods, d.Namespace, set.Spec.Selector); err != nil {
			return err
		}
		for i := range pods.Items {
			if pod := &pods.Items[i]; !hasEnded(pod) && diagnosePod(ctx, c, def, pod, fault) {
				return nil
			}
		}
	}
	return nil
}

func listSelected(ctx context.Context, c client.Reader, list client.ObjectList, namespace string, selector *metav1.LabelSelector) error {
	parsed, err := metav1.LabelSelectorAsSelector(selector)
	if err != nil {
		return err
	}
	return c.List(ctx, list, client.InNamespace(namespace), client.MatchingLabelsSelector{Selector: parsed})
}

// hasEnded is true of a pod that was evicted, or whose node shut down. It stays behind, and has been replaced.
func hasEnded(pod *corev1.Pod) bool {
	return pod.DeletionTimestamp != nil || pod.Status.Phase == corev1.PodFailed || pod.Status.Phase == corev1.PodSucceeded
}

func (f *Fault) setRejected(message string) {
	f.setCause(addon.PodRejected, rejectionPatience, "its pods are rejected: "+podName.ReplaceAllString(message, ""),
		"change the quota or the policy that the message names, or the add-on's values to suit it")
}

func (f *Fault) setCause(code addon.Code, patience time.Duration, message, remedy string) {
	f.Code, f.Patience, f.Message, f.Remedy = code, patience, message, remedy
	f.Kind, f.Since = Diagnosed, time.Time{}
}

// unready judges every kind by kstatus, except Deployments: their pods are read too, to say why.
func unready(set *desire.Set, live desire.Objects) []Fault {
	var faults []Fault
	for _, want := range set.Released {
		o := live.Ours(set.Def, kube.Ref(want))
		if o == nil || kube.Is(o, kube.Deployment) {
			continue
		}
		result, err := status.Compute(o)
		if err != nil || result.Status != status.InProgressStatus && result.Status != status.FailedStatus {
			continue
		}
		fault := Fault{Kind: Short, Component: cmp.Or(desire.Component(want), o.GetName()), Since: o.GetCreationTimestamp().Time}
		fault.Finding = addon.Finding{
			Code: addon.RolloutIncomplete, Severity: addon.Error, Object: kube.Ref(o), Message: "it is not ready: " + result.Message,
			Remedy: "wait, or look closer: " + describe(o),
		}
		if result.Status == status.FailedStatus {
			fault.Kind = Diagnosed
		}
		faults = append(faults, fault)
	}
	return faults
}
