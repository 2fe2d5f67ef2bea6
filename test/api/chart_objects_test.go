package api

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/test/internal/kit"
)

// yamlOf is a document of a template. The name may be followed by more metadata.
func yamlOf(kind, name, body string) string {
	return fmt.Sprintf("\n---\napiVersion: %s\nkind: %s\nmetadata: {name: %s }\n%s\n", kit.Named(kind).GetAPIVersion(), kind, name, body)
}

func configMapOf(name, data string) string { return yamlOf("ConfigMap", name, "data: {"+data+" }") }

// settingsOf is the ConfigMap that site.setting reads.
func settingsOf(word string) string { return configMapOf("settings", `word: "`+word+`"`) }

func secretOf(name, stringData string) string {
	return yamlOf("Secret", name, "stringData: {"+stringData+" }")
}

// workloadOf is a Deployment, a DaemonSet or a StatefulSet, with more of its container and more of its spec.
func workloadOf(kind, name, container, spec string) string {
	return yamlOf(kind, name, fmt.Sprintf(`spec:
  selector: {matchLabels: {app: demo}}
  template:
    metadata: {labels: {app: demo}}
    spec: {containers: [{name: main, %s }]}
  %s`, cmp.Or(container, "image: demo"), spec))
}

const claimSpec = "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}"

// jobOf is a Job that does what its image says; see jobRunner.
func jobOf(name, image string) string {
	return yamlOf("Job", name, `spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: "`+image+`"}]}}}`)
}

// hookOf is the name and the metadata of a hook.
func hookOf(name, events string, weight int, policy string) string {
	annotations := fmt.Sprintf(`helm.sh/hook: %q, helm.sh/hook-weight: "%d"`, events, weight)
	if policy != "" {
		annotations += fmt.Sprintf(", helm.sh/hook-delete-policy: %q", policy)
	}
	return name + ", annotations: {" + annotations + "}"
}

// crdOf defines the kind Widget in a group that is the test's own.
func crdOf(versions ...string) string {
	return yamlOf("CustomResourceDefinition", "widgets.NAME.test", `spec:
  group: NAME.test
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions: [`+strings.Join(versions, ", ")+"]")
}

// crdVersion has text fields in its spec.
func crdVersion(name string, storage bool, fields ...string) string {
	var properties []string
	for _, field := range fields {
		properties = append(properties, field+": {type: string}")
	}
	return fmt.Sprintf(`{name: %s, served: true, storage: %t,
    schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {%s}}}}}}`,
		name, storage, strings.Join(properties, ", "))
}

var widgetCRD = crdOf(crdVersion("v1", true, "size"))

func widgetOf(name, spec string) string {
	return "\n---\napiVersion: NAME.test/v1\nkind: Widget\nmetadata: {name: " + name + "}\nspec: {" + spec + "}\n"
}

func (s site) crd() string { return "CustomResourceDefinition widgets." + s.name + ".test" }

// widgets lists them as name=size.
func (s site) widgets() []string {
	s.T.Helper()
	return strings.Fields(s.Kubectl("get", "widgets."+s.name+".test", "-n", s.name,
		"-o", "jsonpath={range .items[*]}{.metadata.name}={.spec.size} {end}"))
}

// webhookOf is a fail-closed or fail-open webhook for the ConfigMaps of the add-on's namespace. Nothing serves it.
func webhookOf(policy, caBundle string) string {
	return yamlOf("ValidatingWebhookConfiguration", "NAME", `webhooks:
- name: check.NAME.test
  failurePolicy: `+policy+`
  sideEffects: None
  timeoutSeconds: 1
  admissionReviewVersions: [v1]
  clientConfig: {service: {namespace: NAME, name: webhook}, caBundle: "`+caBundle+`"}
  namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: NAME}}
  rules: [{apiGroups: [""], apiVersions: [v1], resources: [configmaps], operations: [CREATE, UPDATE, DELETE]}]`)
}

// jobRunner stands in for the controllers of Jobs and DaemonSets, and for a node.
// With the image "fails" a Job fails, with "hangs" nothing happens, and any other works.
type jobRunner struct {
	c     kit.Cluster
	ctx   context.Context
	mutex sync.Mutex
	// runs holds, by namespace, each Job's name and the word that the ConfigMap settings had when it ran.
	runs map[string][]string
}

func runJobs(c kit.Cluster) *jobRunner {
	r := &jobRunner{c: c, ctx: c.T.Context(), runs: map[string][]string{}}
	factory := informers.NewSharedInformerFactory(c.Clientset, 0)
	_, err := factory.Batch().V1().Jobs().Informer().AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc: func(o any) { r.run(o.(*batchv1.Job)) },
	})
	require.NoError(c.T, err)
	_, err = factory.Apps().V1().DaemonSets().Informer().AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc:    func(o any) { r.rollOut(o.(*appsv1.DaemonSet)) },
		UpdateFunc: func(_, o any) { r.rollOut(o.(*appsv1.DaemonSet)) },
	})
	require.NoError(c.T, err)
	factory.Start(r.ctx.Done())
	c.T.Cleanup(factory.Shutdown)
	return r
}

// ran returns the Jobs that have started since it was last asked, each as name@word.
func (s site) ran() []string {
	s.jobs.mutex.Lock()
	defer s.jobs.mutex.Unlock()
	runs := s.jobs.runs[s.name]
	delete(s.jobs.runs, s.name)
	return runs
}

func (r *jobRunner) run(job *batchv1.Job) {
	var settings corev1.ConfigMap
	_ = r.c.Get(r.ctx, client.ObjectKey{Namespace: job.Namespace, Name: "settings"}, &settings) // Without it the word is empty.
	r.mutex.Lock()
	r.runs[job.Namespace] = append(r.runs[job.Namespace], job.Name+"@"+settings.Data["word"])
	r.mutex.Unlock()
	switch job.Spec.Template.Spec.Containers[0].Image {
	case "hangs":
	case "fails":
		r.fail(job)
	default:
		r.succeed(job.Namespace, job.Name)
	}
}

func (r *jobRunner) succeed(namespace, name string) {
	r.setStatus(&batchv1.Job{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}, fmt.Sprintf(
		`{"startTime": %[1]q, "completionTime": %[1]q, "succeeded": 1,
		"conditions": [{"type": "SuccessCriteriaMet", "status": "True"}, {"type": "Complete", "status": "True"}]}`, timestamp()))
}

// fail leaves a pod whose last words end with its container's arguments.
func (r *jobRunner) fail(job *batchv1.Job) {
	pod := &corev1.Pod{ObjectMeta: *job.Spec.Template.ObjectMeta.DeepCopy(), Spec: *job.Spec.Template.Spec.DeepCopy()}
	pod.Namespace, pod.GenerateName = job.Namespace, job.Name+"-"
	pod.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(job, batchv1.SchemeGroupVersion.WithKind("Job"))}
	words := strings.Join(append([]string{"starting\nthe database refuses"}, pod.Spec.Containers[0].Args...), " ")
	// The test that needs the pod misses its words if either of these fails.
	_ = r.c.Create(r.ctx, &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: job.Namespace, Name: "default"}})
	_ = r.c.Create(r.ctx, pod)
	r.setStatus(pod, fmt.Sprintf(
		`{"phase": "Failed", "containerStatuses": [{"name": "main", "state": {"terminated": {"exitCode": 1, "message": %q}}}]}`, words))
	r.setStatus(job, fmt.Sprintf(`{"startTime": %q, "failed": 1, "conditions": [
		{"type": "FailureTarget", "status": "True", "reason": "BackoffLimitExceeded"},
		{"type": "Failed", "status": "True", "reason": "BackoffLimitExceeded"}]}`, timestamp()))
}

func (r *jobRunner) rollOut(set *appsv1.DaemonSet) {
	ready := 1
	if set.Spec.Template.Spec.Containers[0].Image == "hangs" {
		ready = 0
	}
	if set.Status.ObservedGeneration != set.Generation {
		r.setStatus(set, fmt.Sprintf(`{"observedGeneration": %d, "desiredNumberScheduled": 1, "currentNumberScheduled": 1,
			"updatedNumberScheduled": 1, "numberReady": %[2]d, "numberAvailable": %[2]d}`, set.Generation, ready))
	}
}

func (r *jobRunner) setStatus(o client.Object, status string) {
	patch := client.RawPatch(types.MergePatchType, []byte(`{"status": `+status+`}`))
	if err := r.c.Status().Patch(r.ctx, o.DeepCopyObject().(client.Object), patch); client.IgnoreNotFound(err) != nil && r.ctx.Err() == nil {
		r.c.T.Errorf("set the status of %s/%s: %v", o.GetNamespace(), o.GetName(), err)
	}
}

func timestamp() string { return time.Now().UTC().Format(time.RFC3339) }
