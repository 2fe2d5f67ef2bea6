package manager

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-logr/logr"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/cache"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

type hub struct {
	settings
	secrets []cache.Store
	members map[string]*member
	running sync.WaitGroup
}

// runHub shares the members with the other replicas, until the context ends.
func runHub(ctx context.Context, home *kube.Cluster, s settings) error {
	namespace := s.FleetNamespace
	if err := home.List(ctx, &corev1.SecretList{}, client.InNamespace(namespace), client.HasLabels{memberLabel}, client.Limit(1)); err != nil {
		return fmt.Errorf("look for the members' Secrets: %w", err)
	}
	h := &hub{settings: s, members: map[string]*member{}}
	changed := make(chan struct{}, 1)
	h.watch(ctx, home, namespace, memberLabel, changed)
	h.watch(ctx, home, namespace, clusterAPILabel, changed)
	log := logr.FromContextOrDiscard(ctx)
	others := &peers{client: home, namespace: cmp.Or(namespace, kube.HomeNamespace), self: s.Identity}
	h.running.Go(func() {
		if err := s.hold(ctx, home, others.lease(), func(ctx context.Context) { <-ctx.Done() }); err != nil {
			log.Error(err, "cannot announce this replica to the others")
		}
	})
	defer h.running.Wait()
	replicas := []string{s.Identity}
	for {
		bounded, cancel := context.WithTimeout(ctx, s.Duration())
		// While the hub's own cluster is away, the members stay where they are.
		if alive, err := others.alive(bounded); err == nil {
			replicas = alive
		} else if ctx.Err() == nil {
			log.Error(err, "cannot see the other replicas")
		}
		cancel()
		h.assign(ctx, replicas)
		select {
		case <-ctx.Done():
			return nil
		case <-changed:
		case <-time.After(s.Duration() / 7):
		}
	}
}

func (h *hub) watch(ctx context.Context, home *kube.Cluster, namespace, label string, changed chan<- struct{}) {
	notify := func(any) {
		select {
		case changed <- struct{}{}:
		default:
		}
	}
	labelled := func(o *metav1.ListOptions) { o.LabelSelector = label }
	store, informer := cache.NewInformerWithOptions(cache.InformerOptions{
		ObjectType:    &corev1.Secret{},
		ListerWatcher: cache.NewFilteredListWatchFromClient(home.Clientset().CoreV1().RESTClient(), "secrets", namespace, labelled),
		Handler:       cache.ResourceEventHandlerFuncs{AddFunc: notify, UpdateFunc: func(_, o any) { notify(o) }, DeleteFunc: notify},
		Transform: func(o any) (any, error) {
			if secret, ok := o.(*corev1.Secret); ok {
				secret.ManagedFields, secret.Annotations = nil, nil
				// Cluster API gives its CA keys the same label.
				if _, _, isMember := kubeconfigIn(secret); !isMember {
					secret.Data = nil
				}
			}
			return o, nil
		},
	})
	h.secrets = append(h.secrets, store)
	go informer.RunWithContext(ctx)
}

// assign starts and stops controllers. Stopping one uninstalls nothing.
func (h *hub) assign(ctx context.Context, replicas []string) {
	mine, from := map[string][]byte{}, map[string]string{}
	for _, store := range h.secrets {
		for _, o := range store.List() {
			secret, _ := o.(*corev1.Secret)
			name, kubeconfig, isMember := kubeconfigIn(secret)
			// Of NAME and NAME-kubeconfig the same one must win each time.
			if isMember && ownerOf(name, replicas) == h.Identity && secret.Name > from[name] {
				mine[name], from[name] = kubeconfig, secret.Name
			}
		}
	}
	for name, m := range h.members {
		if kubeconfig, assigned := mine[name]; !assigned || !bytes.Equal(kubeconfig, m.kubeconfig) {
			m.stop()
			if m.stopped.Load() {
				delete(h.members, name)
			}
		}
	}
	for name, kubeconfig := range mine {
		if h.members[name] == nil {
			h.members[name] = h.join(ctx, name, kubeconfig)
		}
	}
}

// replicaLabel marks the Lease by which a replica says that it lives.
const replicaLabel = "addonctl.dev/hub-replica"

// peers knows which replicas live.
type peers struct {
	client    client.Client
	namespace string
	self      string
	// seen says since when each Lease is unchanged by our own clock, since the replicas' clocks differ.
	seen map[string]observedLease
}

type observedLease struct {
	version string
	since   time.Time
}

func (p *peers) lease() metav1.ObjectMeta {
	name := "addonctl-hub-" + kube.Digest(p.self)
	return metav1.ObjectMeta{Namespace: p.namespace, Name: name, Labels: map[string]string{replicaLabel: "true"}}
}

// alive lists the replicas, this one included, and deletes the Leases of the dead.
func (p *peers) alive(ctx context.Context) ([]string, error) {
	var leases coordinationv1.LeaseList
	if err := p.client.List(ctx, &leases, client.InNamespace(p.namespace), client.HasLabels{replicaLabel}); err != nil {
		return nil, err
	}
	replicas, seen := []string{p.self}, map[string]observedLease{}
	for _, lease := range leases.Items {
		last := p.seen[lease.Name]
		if last.version != lease.ResourceVersion {
			last = observedLease{lease.ResourceVersion, time.Now()}
		}
		seen[lease.Name] = last
		holder, duration := ptr.Deref(lease.Spec.HolderIdentity, ""), time.Duration(ptr.Deref(lease.Spec.LeaseDurationSeconds, 0))*time.Second
		if time.Since(last.since) >= duration {
			// One that stays is only litter, and the next round tries again.
			_ = p.client.Delete(ctx, &lease, client.Preconditions{ResourceVersion: &lease.ResourceVersion})
		} else if holder != "" && holder != p.self {
			replicas = append(replicas, holder)
		}
	}
	p.seen = seen
	return replicas, nil
}

// ownerOf picks a member's replica so that one that comes or goes moves no other's members.
func ownerOf(member string, replicas []string) string {
	return slices.MaxFunc(replicas, func(a, b string) int {
		return strings.Compare(kube.Digest(member, a), kube.Digest(member, b))
	})
}
