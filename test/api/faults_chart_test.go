package api

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle"
	"addonctl.dev/addonctl/lifecycle/report"
	"addonctl.dev/addonctl/test/internal/fault"
	"addonctl.dev/addonctl/test/internal/kit"
)

// hookRuns completes every Job as soon as it appears, and counts them by "namespace/name".
type hookRuns struct {
	mutex sync.Mutex
	count map[string]int
}

func completeEveryJob(c kit.Cluster) *hookRuns {
	runs := &hookRuns{count: map[string]int{}}
	jobs, err := c.Clientset.BatchV1().Jobs("").Watch(c.T.Context(), metav1.ListOptions{})
	require.NoError(c.T, err)
	go func() {
		for event := range jobs.ResultChan() {
			job, isJob := event.Object.(*batchv1.Job)
			if !isJob || event.Type != watch.Added {
				continue
			}
			runs.mutex.Lock()
			runs.count[job.Namespace+"/"+job.Name]++
			runs.mutex.Unlock()
			job.Status = batchv1.JobStatus{StartTime: new(metav1.Now()), CompletionTime: new(metav1.Now()), Succeeded: 1}
			for _, condition := range []batchv1.JobConditionType{batchv1.JobSuccessCriteriaMet, batchv1.JobComplete} {
				job.Status.Conditions = append(job.Status.Conditions, batchv1.JobCondition{Type: condition, Status: corev1.ConditionTrue})
			}
			// If this fails, the command that waits for the Job does too.
			_, _ = c.Clientset.BatchV1().Jobs(job.Namespace).UpdateStatus(c.T.Context(), job, metav1.UpdateOptions{})
		}
	}()
	return runs
}

func (r *hookRuns) in(namespace string) []int {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return []int{r.count[namespace+"/pre"], r.count[namespace+"/post"]}
}

// chartLife is the install, the upgrade and the removal of a chart with hooks, a CRD and a random key.
type chartLife struct {
	kit.Cluster
	chart *lifecycle.Chart
	runs  *hookRuns
}

func TestEveryWriteOfAChartMayFail(t *testing.T) {
	random := sampler(t)
	c := start(t)
	chart, err := lifecycle.FetchChart(t.Context(), lifecycle.ChartSource{Chart: "testdata/faults-chart"})
	require.NoError(t, err)
	life := chartLife{c, chart, completeEveryJob(c)}
	c.Change(0, "enable", "first", "--chart", "testdata/faults-chart", "-n", "first") // It brings addonctl's own CRDs.
	writes := life.live("second", fault.Fault{})
	t.Logf("the longest operation makes %d writes", writes)
	faults := fault.Each(writes, fault.Kinds...)
	if !everyFault {
		kills := slices.DeleteFunc(fault.Each(writes, fault.Killed), func(f fault.Fault) bool { return !f.After })
		faults = slices.Concat(kills, sample(random, 6, faults))
	}
	for i, f := range faults {
		t.Run(f.String(), func(t *testing.T) {
			chartLife{c.In(t), chart, life.runs}.live(fmt.Sprint("case", i), f)
		})
	}
}

// live runs each operation with the fault, and returns the largest number of writes.
func (l chartLife) live(name string, f fault.Fault) int {
	row := v1alpha1.ChartVersion{Version: l.chart.Version, Chart: "faults", Digest: l.chart.Digest}
	writes := l.survive(f, lifecycle.Change{
		Name: name, Enabled: on, Namespace: name, Charts: []*lifecycle.Chart{l.chart},
		Definition: &v1alpha1.AddonDefinitionSpec{Versions: []v1alpha1.ChartVersion{row}},
	})
	l.requireInstalled(name, 1)
	writes = max(writes, l.survive(f, lifecycle.Change{Name: name, Values: map[string]any{"size": 2}}))
	l.requireInstalled(name, 2)
	writes = max(writes, l.survive(f, lifecycle.Change{Name: name, Enabled: off}))
	require.Equal(l.T, []int{3, 3}, l.runs.in(name), "each hook runs once in each operation")
	require.Empty(l.T, l.namesIn(name, "Secret", "ConfigMap", "ServiceAccount"))
	require.Empty(l.T, l.Kubectl("get", "widgets."+name+".example.test,jobs", "-n", name, "-o", "name"))
	return writes
}

func (l chartLife) namesIn(namespace string, kinds ...string) []string {
	var names []string
	for _, o := range l.All(client.InNamespace(namespace), kinds...) {
		names = append(names, o.GetName())
	}
	return names
}

func (l chartLife) requireInstalled(name string, size int) {
	require.Equal(l.T, v1alpha1.PhaseReady, l.Addon(name).Status.Phase)
	require.Equal(l.T, []int{size, size}, l.runs.in(name), "each hook runs once in each operation")
	require.Equal(l.T, []string{fmt.Sprint("size-", size)}, l.namesIn(name, "ConfigMap", "ServiceAccount"))
	require.Contains(l.T, l.Text("CustomResourceDefinition widgets."+name+".example.test"), fmt.Sprintf(`"size%d"`, size))
	engine := connect(l.T, l.Config, nil)
	history, err := engine.History(l.T.Context(), name)
	require.NoError(l.T, err)
	require.Len(l.T, history, size, "a change that is carried on stays one revision")
	require.Equal(l.T, "deployed", history[size-1].Status)
	result, err := engine.Reconcile(l.T.Context(), []string{name}, lifecycle.RunOptions{})
	require.NoError(l.T, err)
	require.Empty(l.T, result.Steps)
}

// survive makes a change with a fault. After a kill, a plain pass must finish it, unless the Addon had not heard of it yet.
func (l chartLife) survive(f fault.Fault, change lifecycle.Change) int {
	generation := l.Addon(change.Name).Generation
	result, writes, err := withFault(l.Cluster, f, nil, func(ctx context.Context, engine *lifecycle.Client) (*report.Result, error) {
		return engine.Apply(ctx, []lifecycle.Change{change}, lifecycle.RunOptions{})
	})
	if engine := connect(l.T, l.Config, nil); f.Kind == fault.Killed {
		l.Remove("Lease kube-system/addonctl-" + change.Name)
		if l.Addon(change.Name).Generation == generation {
			result, err = engine.Apply(l.T.Context(), []lifecycle.Change{change}, lifecycle.RunOptions{})
		} else {
			result, err = engine.Reconcile(l.T.Context(), []string{change.Name}, lifecycle.RunOptions{})
		}
	}
	require.NoError(l.T, err)
	require.True(l.T, result.Succeeded, "%+v", result.Addons)
	return len(writes)
}
