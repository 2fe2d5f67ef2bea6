package backup

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

// recent is how many of an add-on's newest backups of a class stay, whatever they hold. Those of a take-over all stay.
var recent = map[Class]int{Routine: 10, Export: 5}

// Peers reads the backups that a new one could make surplus, oldest first. While all of them are recent, it reads none.
func Peers(ctx context.Context, c client.Reader, newest Backup) ([]Stored, error) {
	limit, bounded := recent[newest.Class]
	if !bounded {
		return nil, nil
	}
	all, err := index(ctx, c)
	peers := slices.DeleteFunc(all, func(s Stored) bool { return !s.isPeerOf(newest) })
	if err != nil || len(peers) < limit {
		return nil, err
	}
	return peers, readAll(ctx, c, peers)
}

// isPeerOf leaves out what is damaged or being deleted: it is no copy to rely on, and not ours to drop.
func (s Stored) isPeerOf(b Backup) bool {
	deleting := slices.ContainsFunc(s.Secrets, kube.Terminating)
	return s.ID != b.ID && s.Addon == b.Addon && s.Class == b.Class && s.Damage == nil && !deleting
}

// Surplus picks the backups that can go once the newest is saved: those that are not recent, and whose every object is
// also in a newer backup that stays. Both lists are oldest first.
func Surplus(newest Backup, stored []Stored) []Stored {
	limit, bounded := recent[newest.Class]
	if !bounded {
		return nil
	}
	held := sets.New(newest.digests()...)
	var surplus []Stored
	newer := 1
	for _, s := range slices.Backward(stored) {
		if !s.isPeerOf(newest) {
			continue
		}
		digests := s.digests()
		if newer >= limit && held.HasAll(digests...) {
			surplus = append(surplus, s)
		}
		held.Insert(digests...)
		newer++
	}
	slices.Reverse(surplus)
	return surplus
}

// digests are equal for two copies of an object when either can stand for the other.
func (b Backup) digests() []string {
	digests := make([]string, len(b.Objects))
	for i, o := range b.Objects {
		var status any
		if b.Class == Export {
			// A purge leaves the recommendations nowhere else. After a repair they are still in the cluster, and keep changing.
			status = o.Object["status"]
		}
		digests[i] = kube.Digest(comparableContent(o), status)
	}
	return digests
}
