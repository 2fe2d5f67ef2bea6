package vpa

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/internal/access"
	"addonctl.dev/addonctl/doctor/internal/finding"
	"addonctl.dev/addonctl/doctor/internal/metrics"
	"addonctl.dev/addonctl/doctor/internal/running"
	"addonctl.dev/addonctl/doctor/snapshot"
)

const (
	vpaGroup     = "autoscaling.k8s.io"
	vpaResource  = "verticalpodautoscalers"
	mayNotResize = "the updater may not patch pods/resize"
)

// updaterRights are the rights that the updater is known to lack in the VPA's namespace.
type updaterRights struct{ lacksEviction, lacksResize bool }

func (e *Exam) may(c *running.Component, request access.Request) bool {
	allowed, _ := e.Rights(accountOf(c)).Allow(request)
	return allowed
}

// lacks reports whether a component is known not to have a right. If that is unknown, the check of the code is skipped.
func (e *Exam) lacks(c *running.Component, request access.Request, code addon.Code) bool {
	allowed, unknown := e.Rights(accountOf(c)).Allow(request)
	if unknown != "" {
		e.Skip(unknown, code)
	}
	return !allowed && unknown == ""
}

// seesRights reports whether the snapshot holds a component's own roles. Files often hold only those that someone has added.
func (e *Exam) seesRights(c *running.Component) bool {
	return e.Snapshot.Live || e.may(c, access.Request{Verb: "list", Group: vpaGroup, Resource: vpaResource, Namespace: e.vpa.Namespace})
}

// recommenderRights checks that the recommender may take the lead, read what pods use, and write what it recommends.
func (e *Exam) recommenderRights() {
	own := e.needed().Of(snapshot.Recommender)
	if len(own) == 0 || !e.seesRights(own[0]) {
		e.Skip("no recommender was seen with its roles", addon.RecommenderAccessDenied)
		return
	}
	c := own[0]
	if o := cmp.Or(e.electionDenied(c, addon.RecommenderAccessDenied), e.metricsDenied(c), e.statusDenied(c)); o.why != "" {
		e.AddOnce(addon.RecommenderAccessDenied, c.Key,
			fmt.Sprintf("The recommender (ServiceAccount %s/%s) %s.", c.Namespace, c.ServiceAccount, o.why), o.remedy)
		e.blockedBy(addon.RecommenderAccessDenied)
	}
}

func (e *Exam) metricsDenied(c *running.Component) obstacle {
	request := access.Request{Verb: "list", Group: metrics.Group, Resource: "pods", Namespace: c.Flags["vpa-object-namespace"]}
	if !e.Snapshot.Live || !e.usesMetricsAPI() || !e.lacks(c, request, addon.RecommenderAccessDenied) {
		return obstacle{}
	}
	return obstacle{
		"may not list pod metrics, so no recommendation follows what pods use",
		grantTo(running.Components{c}, "Grant that right:", "vpa-pod-metrics", "get,list", "pods."+metrics.Group),
	}
}

func (e *Exam) statusDenied(c *running.Component) obstacle {
	resource, subresource := vpaResource+"."+vpaGroup, "/status"
	if c.Before("1.0") {
		subresource = ""
	}
	request := access.Request{Verb: "patch", Group: vpaGroup, Resource: vpaResource + subresource, Namespace: e.vpa.Namespace}
	if !e.lacks(c, request, addon.RecommenderAccessDenied) {
		return obstacle{}
	}
	return obstacle{
		fmt.Sprintf("may not patch %s, so no recommendation is written or renewed", request.Resource),
		grantTo(running.Components{c}, "Grant that right:", "vpa-recommender-status", "get,patch", resource+subresource),
	}
}

func (e *Exam) electionDenied(c *running.Component, code addon.Code) obstacle {
	if !c.Enabled("leader-elect") {
		return obstacle{}
	}
	lease := c.ElectionLease()
	verbs := []string{"get", "update"}
	if e.Snapshot.Leases[lease] == nil && e.Snapshot.KnowsObject(lease) {
		verbs = append(verbs, "create")
	}
	o := e.leaseDenied(c, lease, code, verbs...)
	if o.why != "" {
		o.why += ", so it never becomes the leader and does no work"
	}
	return o
}

func (e *Exam) leaseDenied(c *running.Component, lease snapshot.Key, code addon.Code, verbs ...string) obstacle {
	// The right comes from a Role. A manifest may not say in which namespace, and a dump of ClusterRoles lacks it.
	if !e.Snapshot.Live && (!e.Observed || !e.Snapshot.Knows(snapshot.KindRole, lease.Namespace) && !e.silent()) {
		e.Skip("the input does not show the Roles for the "+lease.String(), code)
		return obstacle{}
	}
	denied := slices.DeleteFunc(slices.Clone(verbs), func(verb string) bool {
		request := access.Request{Verb: verb, Group: "coordination.k8s.io", Resource: "leases", Namespace: lease.Namespace}
		if verb != "create" {
			request.Name = lease.Name
		}
		return !e.lacks(c, request, code)
	})
	if len(denied) == 0 {
		return obstacle{}
	}
	return obstacle{
		fmt.Sprintf("may not %s the %s", finding.List(denied), lease),
		finding.Repair(&c.Meta, steps("Grant that right:", grantLease(c, lease, denied))),
	}
}

// grantLease gives the rights for one Lease only, since the control plane keeps its own beside it. No rule can name what is created.
func grantLease(c *running.Component, lease snapshot.Key, verbs []string) string {
	role := func(name string, flags ...string) string {
		create := []string{"kubectl", "-n", lease.Namespace, "create"}
		return steps(finding.Command(slices.Concat(create, []string{"role", name, "--resource=leases"}, flags)...),
			finding.Command(append(create, "rolebinding", name, "--role="+name, "--serviceaccount="+c.Namespace+":"+c.ServiceAccount)...))
	}
	var use, create string
	if named := slices.DeleteFunc(slices.Clone(verbs), func(verb string) bool { return verb == "create" }); len(named) > 0 {
		use = role(c.Name+"-uses-"+lease.Name, "--verb="+strings.Join(named, ","), "--resource-name="+lease.Name)
	}
	if slices.Contains(verbs, "create") {
		create = role(c.Name+"-creates-leases", "--verb=create")
	}
	return steps(use, create)
}

// updaterRights checks that the updater may do what the VPA's mode asks.
func (e *Exam) updaterRights(updater *running.Component) {
	evict := access.Request{Verb: "create", Resource: "pods/eviction", Namespace: e.vpa.Namespace}
	resize := access.Request{Verb: "patch", Resource: "pods/resize", Namespace: e.vpa.Namespace}
	seen := e.seesRights(updater) || e.may(updater, evict)
	e.rights = updaterRights{
		lacksEviction: e.Snapshot.Live && e.lacks(updater, evict, addon.EvictionBlocked),
		lacksResize:   seen && e.inPlace() && e.lacks(updater, resize, addon.InPlaceImpossible),
	}
	switch {
	case e.rights.lacksEviction && e.vpa.Mode == modeInPlace && e.rights.lacksResize:
		e.updaterDenied(updater, resize)
	case e.rights.lacksEviction && (!e.inPlace() || e.rights.lacksResize):
		e.updaterDenied(updater, evict)
	case e.rights.lacksResize:
		e.resizeDenied(updater)
	case e.seesRights(updater):
		e.updaterLeases(updater)
	}
}

func (e *Exam) updaterDenied(updater *running.Component, request access.Request) {
	ours, right := finding.Ours(&updater.Meta), request.Verb+" "+request.Resource
	if by := e.Snapshot.EvictionPauses["vpa"]; by != "" && ours {
		e.AddOnceAs(addon.EvictionsPaused, addon.Info, updater.Key, "Evictions are paused "+by+", so running pods are not resized.",
			"To end the pause:\naddonctl resume vpa")
		e.idleUpdater(addon.EvictionsPaused, "evictions are paused")
		return
	}
	remedy := grantTo(running.Components{updater}, "Grant that right:",
		"vpa-updater-"+path.Base(request.Resource), request.Verb, request.Resource)
	if ours {
		remedy = "addonctl withholds that right until the webhook is proven. See why it is not:\naddonctl status vpa"
	}
	e.AddOnce(addon.EvictionBlocked, updater.Key, "The updater may not "+right+", so running pods are never resized.", remedy)
	e.idleUpdater(addon.EvictionBlocked, "the updater may not "+right)
}

func (e *Exam) resizeDenied(updater *running.Component) {
	severity, effect := addon.Warning, "it evicts the pods that it should resize in place"
	if e.vpa.Mode == modeInPlace {
		severity, effect = addon.Error, "pods in the mode InPlace are never resized"
	}
	e.AddOnceAs(addon.InPlaceImpossible, severity, updater.Key,
		fmt.Sprintf("The updater (ServiceAccount %s/%s) may not patch pods/resize, so %s.", updater.Namespace, updater.ServiceAccount, effect),
		grantTo(running.Components{updater}, "Grant that right:", "vpa-updater-resize", "patch", "pods/resize,pods"))
	e.blockedBy(addon.InPlaceImpossible)
}

func (e *Exam) updaterLeases(updater *running.Component) {
	o := e.electionDenied(updater, addon.EvictionBlocked)
	lease := updater.ReadLease()
	if o.why == "" && e.Snapshot.Live && updater.OnByDefault("use-admission-controller-status") &&
		lease.Namespace != "" && lease.Namespace != snapshot.OtherHome {
		o = e.leaseDenied(updater, lease, addon.EvictionBlocked, "get")
	}
	if o.why != "" {
		e.AddOnce(addon.EvictionBlocked, updater.Key,
			fmt.Sprintf("Running pods are never resized: the updater (ServiceAccount %s/%s) %s.", updater.Namespace, updater.ServiceAccount, o.why),
			o.remedy)
		e.idleUpdater(addon.EvictionBlocked, "the updater "+o.why)
	}
}

// idleUpdater notes that a finding on another object keeps the updater from every pod.
func (e *Exam) idleUpdater(code addon.Code, why string) {
	e.blockedBy(code)
	e.updaterIdle = why
}
