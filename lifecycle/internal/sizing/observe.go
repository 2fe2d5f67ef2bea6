package sizing

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor"
	"addonctl.dev/addonctl/doctor/collect"
	"addonctl.dev/addonctl/doctor/snapshot"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/report"
	"addonctl.dev/addonctl/rightsize"
)

// Observe makes a VPA in the mode Off for each workload of a scope that has none. A dry run asks the API server, and stores nothing.
func Observe(ctx context.Context, c *kube.Cluster, scope rightsize.Scope, dryRun bool) (*report.Sizing, error) {
	s, err := collect.Owners(ctx, c.Clientset().CoreV1(), c.Now(), scope.Namespace)
	if err != nil {
		return nil, err
	}
	if err := requireVPAs(s); err != nil {
		return nil, err
	}
	client, err := vpasOf(c)
	if err != nil {
		return nil, err
	}
	observations := planObservations(s, scope)
	var writes errgroup.Group
	writes.SetLimit(parallelWrites)
	for _, o := range observations {
		writes.Go(func() error {
			if err := o.write(ctx, client, dryRun); err != nil {
				o.Outcome, o.Reason = report.Failed, err.Error()
			}
			return nil
		})
	}
	_ = writes.Wait() // Each failure is in its workload's outcome.
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	result := &report.Sizing{DryRun: dryRun, Findings: unreadWorkloads(s)}
	for _, o := range observations {
		result.Workloads = append(result.Workloads, o.SizedWorkload)
	}
	result.Succeeded = len(result.With(report.Failed)) == 0 && !addon.HasError(result.Findings)
	return result, nil
}

// observation is what Observe does for one workload.
type observation struct {
	report.SizedWorkload
	source *doctor.Workload
}

func planObservations(s *snapshot.Snapshot, scope rightsize.Scope) []*observation {
	taken := map[snapshot.Key]bool{}
	for key := range s.VPAs {
		taken[key] = true
	}
	var observations []*observation
	for _, w := range doctor.Workloads(s, scope.Namespace) {
		if !scope.Has(w.Namespace, w.Labels) {
			continue
		}
		o := &observation{SizedWorkload: needOf(w), source: w}
		if o.Outcome == report.Created {
			o.VPA = freeName(w, taken)
		}
		observations = append(observations, o)
	}
	return observations
}

func needOf(w *doctor.Workload) report.SizedWorkload {
	need := report.SizedWorkload{Object: w.Ref(), Outcome: report.LeftOut}
	switch aimed := w.VPA(); {
	case w.Obstacle != nil:
		need.Reason, need.Remedy = w.Obstacle.Message, w.Obstacle.Remedy
	case aimed != nil:
		need.Outcome, need.VPA = report.Unchanged, aimed.Name
	case w.Doubt != "":
		need.Reason = "Its topmost owner is not known: " + w.Doubt + "."
	case len(w.VPAs) == 0:
		need.Outcome, need.Mode = report.Created, modeOff
	case len(w.VPAs) == 1 && isOurs(w.VPAs[0].Labels) && !w.VPAs[0].Applies():
		need.Outcome, need.VPA, need.Mode = report.Retargeted, w.VPAs[0].Name, modeOff
	default:
		other := w.VPAs[0]
		need.VPA = other.Name
		need.Reason = fmt.Sprintf("The VPA %s aims at %s, and only %s reaches the pods. A second VPA is never added.",
			other.Name, other.Target, w.Target)
		need.Remedy = "Correct or delete that VPA:\n" + doctorCommand(other.Key)
	}
	return need
}

func doctorCommand(key snapshot.Key) string {
	return "addonctl doctor -n " + shell.Quote(key.Namespace) + " " + shell.Quote("vpa/"+key.Name)
}

// freeName takes the workload's name, with its kind and then a number if a VPA has that name already.
func freeName(w *doctor.Workload, taken map[snapshot.Key]bool) string {
	// The recommender names a checkpoint after the VPA and a container.
	const longest = validation.DNS1123SubdomainMaxLength - validation.DNS1123LabelMaxLength - 1
	for try := 0; ; try++ {
		var suffix string
		if try > 0 {
			suffix = "-" + strings.ToLower(w.Target.Kind)
		}
		if try > 1 {
			suffix += "-" + strconv.Itoa(try)
		}
		name := strings.TrimRight(w.Name[:min(len(w.Name), longest-len(suffix))], ".-") + suffix
		if key := (snapshot.Key{Kind: snapshot.KindVPA, Namespace: w.Namespace, Name: name}); !taken[key] {
			taken[key] = true
			return name
		}
	}
}

func (o *observation) write(ctx context.Context, client vpas, dryRun bool) error {
	key := snapshot.Key{Kind: snapshot.KindVPA, Namespace: o.source.Namespace, Name: o.VPA}
	switch o.Outcome {
	case report.Created:
		return o.create(ctx, client, key, dryRun)
	case report.Retargeted:
		return o.retarget(ctx, client, key, dryRun)
	default:
		return nil
	}
}

// retarget leaves alone a VPA that has gone into Git with our label on it.
func (o *observation) retarget(ctx context.Context, client vpas, key snapshot.Key, dryRun bool) error {
	there, err := client.read(ctx, key)
	if err != nil {
		return err
	}
	if keeper := there.keeper(); keeper != "" {
		o.Outcome, o.Mode = report.LeftOut, ""
		o.Reason = fmt.Sprintf("%s owns the VPA %s, and only one that aims at %s reaches the pods.", keeper, key.Name, o.source.Target)
		o.Remedy = "Correct the targetRef in the VPA's source."
		return nil
	}
	if dryRun {
		return nil
	}
	return client.edit(ctx, key, func(v vpa) error {
		if !isOurs(v.GetLabels()) || v.mode() != modeOff {
			return errOvertaken
		}
		o.aim(v)
		return nil
	})
}

// aim also makes the workload the owner, so that the VPA is deleted with it.
func (o *observation) aim(v vpa) {
	target := o.source.Target
	v.set(map[string]any{"apiVersion": target.APIVersion, "kind": target.Kind, "name": target.Name}, "targetRef")
	v.SetOwnerReferences([]metav1.OwnerReference{{APIVersion: target.APIVersion, Kind: target.Kind, Name: target.Name, UID: o.source.UID}})
}

func (o *observation) create(ctx context.Context, client vpas, key snapshot.Key, dryRun bool) error {
	v := vpa{&unstructured.Unstructured{}}
	v.SetGroupVersionKind(VPAKind.GroupVersionKind)
	v.SetName(key.Name)
	v.SetLabels(map[string]string{Label: Observed})
	v.setMode(modeOff)
	o.aim(v)
	options := metav1.CreateOptions{FieldManager: kube.FieldManager}
	if dryRun {
		options.DryRun = []string{metav1.DryRunAll}
	}
	_, err := client.Namespace(key.Namespace).Create(ctx, v.Unstructured, options)
	if !apierrors.IsAlreadyExists(err) {
		return err
	}
	// The manager or a second command chooses the same name, and may have been quicker.
	there, err := client.read(ctx, key)
	if err != nil {
		return err
	}
	if there.get("targetRef", "kind") != o.source.Target.Kind || there.get("targetRef", "name") != o.source.Target.Name {
		return errors.New("another VPA has just taken the name " + key.Name + "; run the command again")
	}
	o.Outcome, o.Mode = report.Unchanged, ""
	return nil
}

// unreadWorkloads keeps a lack of rights from passing as a namespace without workloads.
func unreadWorkloads(s *snapshot.Snapshot) (findings []addon.Finding) {
	for _, kind := range []snapshot.Kind{snapshot.KindDeployment, snapshot.KindStatefulSet, snapshot.KindDaemonSet, snapshot.KindCronJob} {
		if !s.Knows(kind, s.Namespace) {
			findings = append(findings, addon.Finding{
				Code: addon.PermissionDenied, Severity: addon.Error,
				Message: s.Why(kind), Remedy: "have list on them granted",
			})
		}
	}
	return findings
}
