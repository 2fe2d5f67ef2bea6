package vpa

import (
	"cmp"
	"fmt"
	"slices"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/internal/access"
	"addonctl.dev/addonctl/doctor/internal/finding"
	"addonctl.dev/addonctl/doctor/internal/metrics"
	"addonctl.dev/addonctl/doctor/internal/running"
	"addonctl.dev/addonctl/doctor/snapshot"
)

// stoppedRecommenders lists the Deployments that are scaled to zero, by the name under which they would serve.
func stoppedRecommenders(s *snapshot.Snapshot) map[string]*snapshot.Workload {
	stopped := map[string]*snapshot.Workload{}
	for _, w := range s.Workloads {
		if p := w.Template.Program; p != nil && p.Component == snapshot.Recommender && w.Kind == snapshot.KindDeployment && w.Stopped() {
			name := p.RecommenderName()
			if stopped[name] == nil || running.Precedence(&w.Meta, &stopped[name].Meta) < 0 {
				stopped[name] = w
			}
		}
	}
	return stopped
}

func (e *Exam) recommenderName() string {
	if len(e.vpa.Recommenders) == 0 {
		return snapshot.DefaultRecommender
	}
	return e.vpa.Recommenders[0]
}

// usesMetricsAPI is false for a recommender that may have another source.
func (e *Exam) usesMetricsAPI() bool {
	own := e.needed().Of(snapshot.Recommender)
	if len(own) == 0 {
		return e.recommenderName() == snapshot.DefaultRecommender
	}
	return !own[0].Enabled("use-external-metrics")
}

func (e *Exam) hasMetrics() bool {
	if !e.usesMetricsAPI() {
		return true
	}
	if served, known := e.Served(metrics.Group); !known {
		e.SkipUnserved(addon.MetricsAPIMissing)
	} else if !served {
		e.MetricsMissing(e.vpa.Key, "the recommender sees no usage")
		return false
	}
	e.blockedBy(e.MetricsBroken())
	return e.BlockedBy == ""
}

// mayReadMetrics judges only a recommender that runs: files often hold a part of its rights.
func (e *Exam) mayReadMetrics() {
	own := e.needed().Of(snapshot.Recommender)
	if !e.Snapshot.Live || len(own) == 0 {
		e.Skip("no running recommender was seen", addon.RecommenderAccessDenied)
		return
	}
	if e.BlockedBy != "" || !e.usesMetricsAPI() {
		return
	}
	c := own[0]
	allowed, unknown := e.Rights(accountOf(c)).Allow(access.Request{
		Verb: "list", Group: metrics.Group, Resource: "pods", Namespace: c.Flags["vpa-object-namespace"],
	})
	if unknown != "" {
		e.Skip(unknown, addon.RecommenderAccessDenied)
	} else if !allowed {
		e.AddOnce(addon.RecommenderAccessDenied, c.Key,
			fmt.Sprintf("The recommender (ServiceAccount %s/%s) may not list pod metrics, so no recommendation follows what pods use.",
				c.Namespace, c.ServiceAccount),
			grantTo(own[:1], "Grant that right:", "vpa-pod-metrics", "get,list", "pods."+metrics.Group))
		e.blockedBy(addon.RecommenderAccessDenied)
	}
}

func (e *Exam) nodeMetrics() {
	if !e.usesMetricsAPI() || len(e.pods) == 0 || e.Reported(addon.KubeletCertUntrusted) {
		return
	}
	if nodes, all := e.Unmeasured(e.pods); all && len(e.vpa.Recommendations) == 0 {
		e.NodesUnmeasured(e.vpa.Key, addon.Error, nodes)
	} else if all {
		// From some of its pods, the recommender learns enough.
		e.NodesUnmeasured(e.vpa.Key, addon.Warning, nodes)
	}
}

func (e *Exam) recommender() {
	v, name, all := e.vpa, e.recommenderName(), e.Components.Of(snapshot.Recommender)
	named := slices.DeleteFunc(slices.Clone(all), func(c *running.Component) bool { return c.RecommenderName() != name })
	silent := len(v.Conditions) == 0 && len(v.Recommendations) == 0
	overdue := silent && e.Snapshot.Live && !e.Young(&v.Meta)
	switch serving := named.Watching(v.Namespace); {
	case serving.AllDown():
		e.AddOnce(addon.RecommenderUnknown, serving[0].Key, serving[0].WhyDown()+", so no recommendation is made or renewed.",
			"Find out why:\n"+finding.Kubectl("describe", serving[0].Key))
		e.blockedBy(addon.RecommenderUnknown)
	case len(serving) > 0:
		e.blockedBy(e.Broken(addon.CRDOutdated, addon.LeaseConflict))
		if overdue && e.BlockedBy == "" {
			e.report(addon.RecommenderUnknown, addon.Warning,
				fmt.Sprintf("%s should serve this VPA, but has never written its status.", serving[0].Key),
				"Its log says why:\n"+finding.Kubectl("logs", serving[0].Key))
		}
	case len(named) > 0:
		e.report(addon.RecommenderUnknown, addon.Error, fmt.Sprintf("%s leaves out the namespace %s.", named[0].Key, v.Namespace),
			"Change its --vpa-object-namespace or --ignored-vpa-object-namespaces flag, and that of the other components.")
	case e.stopped[name] != nil && e.Observed && len(e.Components.VPA()) > 0:
		key := e.stopped[name].Key
		e.AddOnce(addon.RecommenderUnknown, key, "The recommender is scaled to zero, so no recommendation is made or renewed.",
			finding.Repair(&e.stopped[name].Meta, "Start it:\n"+finding.Kubectl("scale", key, "--replicas=1")))
		e.blockedBy(addon.RecommenderUnknown)
	case len(all) > 0 && name == snapshot.DefaultRecommender && (!e.Observed || e.Young(&v.Meta)):
		e.Skip("the default recommender may be one that is not in sight", addon.RecommenderUnknown)
	case len(all) > 0 && (e.seesAll() || !e.Snapshot.Live):
		e.unknownRecommender(all, silent)
	case overdue && e.Broken(addon.CRDOutdated) == "":
		e.report(addon.RecommenderUnknown, addon.Error,
			fmt.Sprintf("No recommender has ever written this VPA's status, and none named %q was found.", name),
			"Install VPA:\naddonctl enable vpa")
	case e.seesAll() && len(e.Components.VPA()) > 0:
		e.Doubt = "no recommender was found beside the other components of VPA"
		e.Skip(e.Doubt, addon.RecommenderUnknown)
	default:
		e.Skip(e.whyNoComponents(), addon.RecommenderUnknown)
	}
}

func (e *Exam) unknownRecommender(all running.Components, silent bool) {
	var names []string
	for _, c := range all {
		names = append(names, c.RecommenderName())
	}
	slices.Sort(names)
	names = slices.Compact(names)
	name, severity := e.recommenderName(), addon.Error
	meant := finding.CorrectTypo(name, names)
	if !silent && meant == "" {
		// Something wrote the status: perhaps a provider's recommender, or one that is built from other code.
		severity = addon.Info
	}
	patch := `{"spec":{"recommenders":[{"name":` + finding.JSON(cmp.Or(meant, names[0])) + `}]}}`
	e.report(addon.RecommenderUnknown, severity,
		fmt.Sprintf("No recommender named %q was found. The cluster has: %s.", name, finding.List(names)),
		"Start that recommender, or name one that runs:\n"+finding.Kubectl("patch", e.vpa.Key, "--type=merge", "-p", patch))
}
