package collect

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"

	"addonctl.dev/addonctl/doctor/snapshot"
)

// Install reads what the checks of an install and of the metrics API need, for the add-ons in a namespace
// and for whatever the webhooks and the metrics API lead to. Its cost does not grow with the cluster's workloads.
func Install(
	ctx context.Context, core corev1client.CoreV1Interface, now time.Time, namespace string, crdNames []string,
) (*snapshot.Snapshot, error) {
	r := newReader(core, now)
	if err := r.install(ctx, namespace, crdNames); err != nil {
		return nil, err
	}
	return r.s, nil
}

func (r *reader) install(ctx context.Context, namespace string, crdNames []string) error {
	queries := list(cmp.Or(namespace, metav1.NamespaceSystem), snapshot.KindWebhook, snapshot.KindAPIService, snapshot.KindDeployment)
	queries = append(queries, get(snapshot.KindConfigMap, snapshot.Authentication.Namespace, snapshot.Authentication.Name))
	for _, name := range crdNames {
		queries = append(queries, get(snapshot.KindCRD, "", name))
	}
	if err := r.read(ctx, queries...); err != nil {
		return err
	}
	if err := r.read(ctx, r.backendQueries()...); err != nil {
		return err
	}
	if err := r.read(ctx, r.componentQueries()...); err != nil {
		return err
	}
	return r.logs(ctx)
}

// backendQueries are the reads of what stands behind the webhooks and the metrics APIs.
func (r *reader) backendQueries() []query {
	var references []*snapshot.ServiceReference
	for _, configuration := range r.s.Webhooks {
		for _, entry := range configuration.Entries {
			references = append(references, entry.Service)
		}
	}
	for _, api := range r.s.APIServices {
		if strings.HasSuffix(api.Group, "metrics.k8s.io") {
			references = append(references, api.Service)
		}
	}
	var queries []query
	for _, service := range references {
		if service != nil {
			queries = append(queries, get(snapshot.KindService, service.Namespace, service.Name),
				builtIn(snapshot.KindDeployment).in(service.Namespace),
				builtIn(snapshot.KindEndpointSlice).in(service.Namespace).labelled(discoveryv1.LabelServiceName+"="+service.Name))
		}
	}
	return queries
}

// componentQueries are the reads of the components' pods, certificates, Leases and releases.
func (r *reader) componentQueries() []query {
	var queries []query
	for _, w := range r.s.Workloads {
		program := w.Template.Program
		if program == nil || w.Kind == snapshot.KindReplicaSet {
			continue
		}
		if selector, err := metav1.LabelSelectorAsSelector(w.Selector); err == nil && selector.String() != "" {
			queries = append(queries, builtIn(snapshot.KindPod).in(w.Namespace).labelled(selector.String()))
		}
		for _, name := range program.Secrets {
			if program.Component == snapshot.AdmissionController || program.Component == snapshot.MetricsServer {
				queries = append(queries, get(snapshot.KindSecret, w.Namespace, name))
			}
		}
		lease := program.WrittenLease()
		if program.Component == snapshot.AdmissionController && lease.Namespace != "" && lease.Namespace != snapshot.OtherHome {
			queries = append(queries, get(snapshot.KindLease, lease.Namespace, lease.Name))
		}
		if program.Enabled("leader-elect") {
			namespace := cmp.Or(program.Flags["leader-elect-resource-namespace"], metav1.NamespaceSystem)
			queries = append(queries, builtIn(snapshot.KindLease).in(namespace))
		}
		queries = append(queries, releases(w.Namespace))
	}
	return queries
}

// leaseRightsQueries are the reads of the Roles that let VPA's components use their Leases.
func (r *reader) leaseRightsQueries() []query {
	if len(r.s.VPAs) == 0 {
		return nil
	}
	var queries []query
	for _, w := range r.s.Workloads {
		program := w.Template.Program
		if program == nil {
			continue
		}
		var namespaces []string
		if program.Enabled("leader-elect") {
			namespaces = append(namespaces, cmp.Or(program.Flags["leader-elect-resource-namespace"], metav1.NamespaceSystem))
		}
		if program.Component == snapshot.Updater {
			namespaces = append(namespaces, cmp.Or(program.Flags["admission-controller-status-lease-namespace"], program.Home))
		}
		for _, namespace := range namespaces {
			if namespace != "" && namespace != snapshot.OtherHome {
				queries = append(queries, list(namespace, snapshot.KindRole, snapshot.KindRoleBinding)...)
			}
		}
	}
	return queries
}

// releases reads the labels of Helm's Secrets, and not the manifests in them.
func releases(namespace string) query {
	q := builtIn(snapshot.KindSecret).in(namespace).labelled("owner=helm")
	q.covers, q.encoding = snapshot.KindRelease, asMetadata
	return q
}

// logs reads the logs of a few pods. Only there does metrics-server say why a scrape failed, and a component why it crashed.
func (r *reader) logs(ctx context.Context) error {
	const maxPodsOfComponent = 4
	pods := slices.DeleteFunc(slices.Collect(maps.Values(r.s.Pods)), func(pod *snapshot.Pod) bool { return r.logOptions(pod) == nil })
	slices.SortFunc(pods, func(a, b *snapshot.Pod) int { return cmp.Or(b.Created.Compare(a.Created), a.Compare(b.Key)) })
	read := map[string]int{}
	for _, pod := range pods {
		component := pod.Spec.Program.Component
		if read[component] == maxPodsOfComponent {
			continue
		}
		read[component]++
		if err := r.log(ctx, pod); err != nil {
			return err
		}
	}
	return nil
}

// logOptions says which part of a pod's log a check needs. It is nil for none.
func (r *reader) logOptions(pod *snapshot.Pod) *corev1.PodLogOptions {
	const lines = 500
	switch program := pod.Spec.Program; {
	case program == nil || !pod.Active():
	case pod.Waiting == "CrashLoopBackOff":
		// While a container waits for its restart, its log is that of the run that crashed.
		return &corev1.PodLogOptions{Container: program.Container, TailLines: new(int64(lines))}
	case pod.Crashing(r.s.Now()):
		return &corev1.PodLogOptions{Container: program.Container, Previous: true, TailLines: new(int64(lines))}
	case program.Component == snapshot.MetricsServer && pod.Phase == corev1.PodRunning:
		// Two minutes hold a scrape at any usual resolution.
		return &corev1.PodLogOptions{Container: program.Container, SinceSeconds: new(int64(120)), TailLines: new(int64(lines))}
	}
	return nil
}

func (r *reader) log(ctx context.Context, pod *snapshot.Pod) error {
	const timeout = 5 * time.Second
	bounded, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	log, err := r.core.Pods(pod.Namespace).GetLogs(pod.Name, r.logOptions(pod)).DoRaw(bounded)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case apierrors.IsForbidden(err):
		r.s.MarkUnread(snapshot.KindLog, "you may not read the logs of pods in "+pod.Namespace)
	case err != nil:
		r.s.MarkUnread(snapshot.KindLog, fmt.Sprintf("the log of %s could not be read: %v", pod.Key, err))
	default:
		r.s.AddLog(pod.Key, string(log))
	}
	return nil
}
