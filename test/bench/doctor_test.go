package bench

import (
	"fmt"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/test/internal/kit"
	"addonctl.dev/addonctl/test/internal/node"
	"addonctl.dev/addonctl/test/internal/programs"
	"addonctl.dev/addonctl/test/internal/sandbox"
)

// workload makes a Deployment with its ReplicaSet, three pods and a VPA.
func workload(c kit.Cluster, namespace, name string) error {
	labels := map[string]string{"app": name}
	meta := func(suffix string, owner client.Object, kind string) metav1.ObjectMeta {
		m := metav1.ObjectMeta{Namespace: namespace, Name: name + suffix, Labels: labels}
		if owner != nil {
			m.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(owner, appsv1.SchemeGroupVersion.WithKind(kind))}
		}
		return m
	}
	template := corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: corev1.PodSpec{Containers: []corev1.Container{{
		Name: "main", Image: node.IdleImage,
		Resources: corev1.ResourceRequirements{Requests: corev1.ResourceList{"cpu": resource.MustParse("10m")}},
	}}}}
	selector, ctx := &metav1.LabelSelector{MatchLabels: labels}, c.T.Context()
	deployment := &appsv1.Deployment{
		ObjectMeta: meta("", nil, ""), Spec: appsv1.DeploymentSpec{Replicas: ptr.To[int32](3), Selector: selector, Template: template},
	}
	if err := c.Create(ctx, deployment); err != nil {
		return err
	}
	set := &appsv1.ReplicaSet{
		ObjectMeta: meta("-1", deployment, "Deployment"),
		Spec:       appsv1.ReplicaSetSpec{Replicas: ptr.To[int32](3), Selector: selector, Template: template},
	}
	if err := c.Create(ctx, set); err != nil {
		return err
	}
	for _, suffix := range []string{"-a", "-b", "-c"} {
		if err := c.Create(ctx, &corev1.Pod{ObjectMeta: meta(suffix, set, "ReplicaSet"), Spec: *template.Spec.DeepCopy()}); err != nil {
			return err
		}
	}
	vpa := c.Parse(kit.VPA(name, "apps/v1", "Deployment"))[0]
	vpa.SetNamespace(namespace)
	return c.Create(ctx, vpa)
}

// populate raises the number of workloads from made to count, with a hundred in each namespace.
func populate(c kit.Cluster, made, count int, create func(c kit.Cluster, namespace, name string) error) {
	var creates errgroup.Group
	creates.SetLimit(16)
	for i := made; i < count; i++ {
		namespace, name := fmt.Sprint("team-", i/100), fmt.Sprint("app-", i)
		if i%100 == 0 {
			c.Plant(fmt.Sprintf("{apiVersion: v1, kind: Namespace, metadata: {name: %s}}\n---\n"+
				"{apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: %[1]s}}", namespace))
		}
		creates.Go(func() error { return create(c, namespace, name) })
	}
	require.NoError(c.T, creates.Wait())
}

func BenchmarkDoctor(b *testing.B) {
	const kinds = "vpa,hpa,pods,deployments,replicasets,statefulsets,daemonsets,jobs,cronjobs,pdb,limitranges,resourcequotas,nodes"
	c := kit.Start(b, sandbox.Options{})
	c.Addonctl(0, "enable", "vpa", "--no-wait", "--set", "updater.enabled=false,admissionController.enabled=false")
	made, medians := 0, map[int]float64{}
	for _, count := range []int{1000, 10000} {
		populate(c, made, count, workload)
		made = count
		var doctor, kubectl, peak samples
		for range 3 {
			cmd := programs.AddonctlCommand(b, c.Kubeconfig, "doctor", "-A", "-o", "json", "--timeout=10m")
			doctor.time(func() { _ = cmd.Run() }) // No pod runs here, so it has findings.
			require.Equal(b, 1, cmd.ProcessState.ExitCode())
			peak = append(peak, float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)/1024)
			get := programs.Command(b.Context(), c.Kubeconfig, filepath.Join(c.Bin, "kubectl"),
				"get", kinds, "-A", "-o", "json", "--cache-dir", c.Dir)
			kubectl.time(func() { require.NoError(b, get.Run()) })
		}
		medians[count] = doctor.median()
		if count > 1000 {
			figure("doctor -A on 10,000 VPAs / kubectl get -o json", doctor.median()/kubectl.median(), 1.5,
				"%.1f s / %.1f s", doctor.median(), kubectl.median())
			figure("doctor -A on 10,000 VPAs / on 1,000", medians[count]/medians[1000], 12, "%.1f s / %.2f s", medians[count], medians[1000])
			figure("peak MiB of doctor -A on 10,000 VPAs", peak.median(), 500, "resident")
		}
	}
}
