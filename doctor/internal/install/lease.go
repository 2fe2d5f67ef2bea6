package install

import (
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/internal/finding"
	"addonctl.dev/addonctl/doctor/internal/running"
	"addonctl.dev/addonctl/doctor/snapshot"
)

func (c checker) leases(extra running.Components) {
	if !c.seesComponents(addon.LeaseConflict) {
		return
	}
	claims := map[snapshot.Key]*running.Component{}
	for _, component := range c.components.Of(snapshot.Recommender, snapshot.Updater) {
		if slices.Contains(extra, component) || component.Flags["kubeconfig"] != "" {
			continue
		}
		if component.Component == snapshot.Updater {
			c.statusLease(component)
		}
		if component.Enabled("leader-elect") {
			c.election(component, claims)
		}
	}
}

// election checks that a component has its Lease to itself. It adds its own claim to those of the others.
func (c checker) election(component *running.Component, claims map[snapshot.Key]*running.Component) {
	key := component.ElectionLease()
	remedy := finding.Repair(&component.Meta,
		"Give it a Lease of its own with --leader-elect-resource-name, and the right to use that Lease:\n"+
			finding.Kubectl("edit", component.Key))
	if other := claims[key]; other != nil {
		c.Add(addon.LeaseConflict, addon.Error, component.Key,
			fmt.Sprintf("It elects its leader through %s, as %s does. They do different work, and only one of them runs at a time.",
				key, other.Key), remedy)
		return
	}
	claims[key] = component
	if key == running.GKELease && running.OnGKE(c.s) {
		c.Add(addon.LeaseConflict, addon.Error, component.Key,
			fmt.Sprintf("It elects its leader through %s, as GKE's own autoscaler does. Only one of them runs at a time: "+
				"while it holds the Lease no HPA is served, and otherwise it does nothing itself.", key), remedy)
		return
	}
	if !c.KnowsObject(key, addon.LeaseConflict) {
		return
	}
	if lease := c.s.Leases[key]; lease != nil && c.heldByOther(lease, component) {
		c.Add(addon.LeaseConflict, addon.Error, component.Key,
			fmt.Sprintf("It waits for %s, which %s holds. That is none of its pods, so it never starts to work.", key, lease.Holder), remedy)
	}
}

func (c checker) heldByOther(lease *snapshot.Lease, candidate *running.Component) bool {
	if lease.Holder == "" || candidate.HostNetwork || c.expired(lease, candidate) {
		return false
	}
	if slices.ContainsFunc(candidate.Pods, func(pod *snapshot.Pod) bool {
		// A new pod waits for its predecessor's Lease to run out, and one without a host name of its own has its node's.
		return c.s.Now().Sub(pod.Created) < time.Minute || pod.Node != "" && strings.HasPrefix(lease.Holder, pod.Node+"_")
	}) {
		return false
	}
	// Whatever its host name, a holder that came after one of the pods is most likely that pod.
	olderThanHolder := func(pod *snapshot.Pod) bool { return !pod.Created.IsZero() && lease.Acquired.After(pod.Created) }
	if c.s.Live && slices.ContainsFunc(candidate.Pods, olderThanHolder) {
		return false
	}
	// A holder is named after its pod, and a pod after its workload, cut to leave room for a suffix.
	const keptOfName = 46
	return !slices.ContainsFunc(c.components.VPA(), func(other *running.Component) bool {
		return strings.HasPrefix(lease.Holder, other.Name[:min(len(other.Name), keptOfName)])
	})
}

// expired measures against the latest time in a dump, since a dump does not say when it was taken.
func (c checker) expired(lease *snapshot.Lease, candidate *running.Component) bool {
	const duration = 15 * time.Second
	if c.s.Live {
		return c.s.Now().Sub(lease.Renewed) > duration
	}
	times := []time.Time{candidate.Created}
	for _, pod := range candidate.Pods {
		times = append(times, pod.Started, pod.Created)
	}
	for _, other := range c.s.Leases {
		times = append(times, other.Renewed)
	}
	return slices.MaxFunc(times, time.Time.Compare).Sub(lease.Renewed) > time.Minute
}

// statusLease checks that the updater reads the Lease that the admission controller renews.
func (c checker) statusLease(updater *running.Component) {
	controllers := c.components.Of(snapshot.AdmissionController)
	if len(controllers) == 0 || !updater.OnByDefault("use-admission-controller-status") {
		return
	}
	readsIn, reads := updater.ReadLease().Namespace, updater.ReadLease().Name
	var writesIn, writes string
	for _, controller := range controllers {
		written := controller.WrittenLease()
		writesIn, writes = written.Namespace, written.Name
		if !comparableHomes(readsIn, writesIn) {
			c.Skip("a variable hides the namespace of the status Lease", addon.LeaseConflict)
			return
		}
		if readsIn == writesIn && reads == writes {
			c.renewed(written, controller)
			return
		}
	}
	c.Add(addon.LeaseConflict, addon.Error, updater.Key,
		fmt.Sprintf("The updater looks for the Lease %s in %s, but the admission controller renews %s in %s. "+
			"So the updater takes it for dead and resizes nothing.", reads, readsIn, writes, writesIn),
		finding.Repair(&updater.Meta,
			"Give both the same NAMESPACE variable and the same status Lease flags:\n"+finding.Kubectl("edit", updater.Key)))
}

// renewed checks that a running admission controller renews its status Lease. The updater does nothing otherwise.
func (c checker) renewed(key snapshot.Key, controller *running.Component) {
	// The updater allows one minute. The second is for a clock that differs from the cluster's.
	const timeout = 2 * time.Minute
	recent := func(t time.Time) bool { return c.s.Now().Sub(t) < timeout }
	if !c.s.Live || !slices.ContainsFunc(controller.Pods, func(pod *snapshot.Pod) bool { return pod.Ready && !recent(pod.Created) }) ||
		!c.KnowsObject(key, addon.StatusLeaseStale) {
		return
	}
	if lease := c.s.Leases[key]; lease == nil || !recent(lease.Renewed) && !recent(lease.Created) {
		c.Add(addon.StatusLeaseStale, addon.Error, key,
			fmt.Sprintf("%s runs, but does not renew this Lease. So the updater takes it for dead and resizes nothing.", controller.Key),
			finding.Repair(&controller.Meta,
				"Let its ServiceAccount get, create and update the Lease. Its log names any other cause:\n"+finding.Kubectl("logs", controller.Key)))
	}
}

// comparableHomes reports whether two namespaces can be told apart. OtherHome is known only not to be kube-system.
func comparableHomes(a, b string) bool {
	if a == snapshot.OtherHome || b == snapshot.OtherHome {
		return a == metav1.NamespaceSystem || b == metav1.NamespaceSystem
	}
	return a != "" && b != ""
}
