package bench

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/manager"
	"addonctl.dev/addonctl/test/internal/kit"
	"addonctl.dev/addonctl/test/internal/node"
	"addonctl.dev/addonctl/test/internal/sandbox"
)

// repairMillis deletes the webhook again and again, and gives the median time until it is back.
func repairMillis(c kit.Cluster) float64 {
	events, err := c.Clientset.AdmissionregistrationV1().MutatingWebhookConfigurations().Watch(c.T.Context(), metav1.ListOptions{})
	require.NoError(c.T, err)
	defer events.Stop()
	awaitAdded := func() {
		for event := range events.ResultChan() {
			if event.Type == watch.Added {
				return
			}
		}
	}
	awaitAdded()
	var repairs samples
	for range 15 {
		time.Sleep(1500 * time.Millisecond) // Each repair starts from rest.
		repairs.time(func() {
			c.Remove(kit.Webhook)
			awaitAdded()
		})
	}
	return repairs.median() * 1000
}

// restingMiB is the median resident memory over one round of proofs, after one more.
func restingMiB(m kit.Manager) float64 {
	time.Sleep(15 * time.Second)
	var resident samples
	for range 15 {
		time.Sleep(time.Second)
		resident = append(resident, residentMiB(m.PID()))
	}
	return resident.median()
}

func createMany(c kit.Cluster, count int, objects func(name string) []client.Object) {
	var creates errgroup.Group
	creates.SetLimit(16)
	for i := range count {
		creates.Go(func() error {
			for _, o := range objects(fmt.Sprint("n", i)) {
				if err := c.Create(c.T.Context(), o); err != nil {
					return err
				}
			}
			return nil
		})
	}
	require.NoError(c.T, creates.Wait())
}

func BenchmarkManager(b *testing.B) {
	c := kit.Start(b, sandbox.Options{Workloads: sandbox.RealPrograms})
	c.Addonctl(0, "enable", "vpa")
	manager := c.StartManager()
	empty := restingMiB(manager)
	figure("milliseconds until a deleted webhook is back", repairMillis(c), 100, "median of 15")
	c.AwaitPhase("vpa", v1alpha1.PhaseReady)
	manager.Stop(5 * time.Second)

	createMany(c, 10000, func(name string) []client.Object {
		meta := metav1.ObjectMeta{Namespace: kit.System, Name: name}
		return []client.Object{
			&corev1.Secret{ObjectMeta: meta, StringData: map[string]string{"key": strings.Repeat("x", 1024)}},
			&corev1.Pod{ObjectMeta: meta, Spec: corev1.PodSpec{
				NodeName: "elsewhere", Containers: []corev1.Container{{Name: "main", Image: node.IdleImage}},
			}},
		}
	})
	crowded := restingMiB(c.StartManager())
	figure("MiB at rest, with 10,000 Secrets and Pods", crowded, 60, "resident")
	figure("the same / in an empty cluster", crowded/empty, 1.1, "%.1f MiB / %.1f MiB", crowded, empty)
}

func BenchmarkHub(b *testing.B) {
	const members = 20
	home := kit.Start(b, sandbox.Options{})
	var clusters []kit.Cluster
	for range members {
		c := kit.Start(b, sandbox.Options{Workloads: sandbox.InstantRollouts})
		c.Addonctl(0, "enable", "vpa", "--no-wait")
		clusters = append(clusters, c)
	}
	hub := home.StartManager("--fleet")
	join := func(from, to int) {
		for i := from; i < to; i++ {
			name := fmt.Sprint("member-", i)
			home.Kubectl("create", "secret", "generic", name, "--from-file=value="+clusters[i].Kubeconfig)
			home.Kubectl("label", "secret", name, "addonctl.dev/cluster=true")
		}
		home.Eventually("all members are kept", func() bool { return strings.Count(hub.Metrics(), `addonctl_addon_ready{addon="vpa"`) == to })
	}
	join(0, 1)
	one, repairOfOne := restingMiB(hub), repairMillis(clusters[0])
	join(1, members)
	time.Sleep(150 * time.Second) // No pod runs in the members, and the hub looks often until it has given up on them.
	all := restingMiB(hub)
	before, _ := node.Usage(hub.PID())
	time.Sleep(30 * time.Second)
	after, _ := node.Usage(hub.PID())
	figure("MiB for each further member of a hub", (all-one)/(members-1), 5, "%.0f MiB with 1, %.0f MiB with %d; %.1f millicores a member",
		one, all, members, (after-before)/30*1000/members)
	repairOfMany := repairMillis(clusters[0])
	figure("repair with 20 members / with 1", repairOfMany/repairOfOne, 1, "%.0f ms / %.0f ms", repairOfMany, repairOfOne)
}

// restingReads measures what an in-process manager at rest reads in 65 seconds, in which a foreign webhook changes every 5.
func restingReads(c kit.Cluster) (requests, kib float64) {
	var count, bytes atomic.Int64
	dialer := &net.Dialer{}
	config := rest.CopyConfig(c.Config)
	config.Dial = func(ctx context.Context, network, address string) (net.Conn, error) {
		connection, err := dialer.DialContext(ctx, network, address)
		return countedConn{connection, &bytes}, err
	}
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return countedReads{next, &count} })
	ctx, stop := context.WithCancel(c.T.Context())
	var running sync.WaitGroup
	running.Go(func() { assert.NoError(c.T, manager.Run(ctx, config, manager.Options{Logger: logr.Discard()})) })
	defer running.Wait()
	defer stop()
	time.Sleep(20 * time.Second)
	count.Store(0)
	bytes.Store(0)
	for i := range 13 {
		c.Edit("MutatingWebhookConfiguration foreign", fmt.Sprintf(`{"metadata": {"annotations": {"at": "%d"}}}`, time.Now().Unix()+int64(i)))
		time.Sleep(5 * time.Second)
	}
	return float64(count.Load()), float64(bytes.Load()) / 1024
}

type countedConn struct {
	net.Conn
	bytes *atomic.Int64
}

func (c countedConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	c.bytes.Add(int64(n))
	return n, err
}

type countedReads struct {
	next  http.RoundTripper
	count *atomic.Int64
}

func (c countedReads) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.Method == http.MethodGet {
		c.count.Add(1)
	}
	return c.next.RoundTrip(r)
}

func BenchmarkRestingReads(b *testing.B) {
	c := kit.Start(b, sandbox.Options{Workloads: sandbox.RealPrograms})
	c.Addonctl(0, "enable", "vpa")
	c.Plant("{apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration, metadata: {name: foreign}}")
	fewRequests, fewKiB := restingReads(c)
	createMany(c, 5000, func(name string) []client.Object {
		// A paused Deployment gets no ReplicaSet.
		d := c.Parse(kit.Deployment(name, ""))[0]
		require.NoError(b, unstructured.SetNestedField(d.Object, true, "spec", "paused"))
		return []client.Object{d}
	})
	c.Eventually("every Deployment has its status", func() bool {
		return !slices.ContainsFunc(c.All(client.InNamespace("default"), "Deployment"), func(d *unstructured.Unstructured) bool {
			observed, _, _ := unstructured.NestedInt64(d.Object, "status", "observedGeneration")
			return observed == 0
		})
	})
	requests, kib := restingReads(c)
	figure("reads at rest with 5,000 Deployments / with none", requests/fewRequests, 1.1, "%.0f / %.0f in 65 s", requests, fewRequests)
	figure("the same, in bytes", kib/fewKiB, 1.1, "%.0f KiB / %.0f KiB", kib, fewKiB)
}
