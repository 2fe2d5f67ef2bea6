package manager

import (
	"context"
	"slices"
	"strings"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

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
