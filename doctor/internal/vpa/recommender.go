package vpa

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"addonctl.dev/addonctl/addon"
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

func unrecognisedRecommenders(s *snapshot.Snapshot) (names []string) {
	for _, w := range s.Workloads {
		if w.Kind == snapshot.KindDeployment && w.Template.Program == nil && !w.Stopped() && strings.Contains(w.Name, "recommender") {
			names = append(names, w.Name)
		}
	}
	return names
}

// silent reports whether nothing has ever written the VPA's status.
func (e *Exam) silent() bool { return len(e.vpa.Conditions) == 0 && len(e.vpa.Recommendations) == 0 }

// defaultMayBeHidden reports whether a default recommender may serve the VPA, though only others are in sight.
func (e *Exam) defaultMayBeHidden() bool {
	if !e.Observed {
		// Manifests may add a recommender to an install that is elsewhere.
		return len(e.Components.Of(snapshot.Updater, snapshot.AdmissionController)) == 0
	}
	return e.providerHasVPA && (e.Young(&e.vpa.Meta) || !e.silent())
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
	overdue := e.silent() && e.Snapshot.Live && !e.Young(&v.Meta)
	switch serving := named.Watching(v.Namespace); {
	case serving.AllFail():
		e.blockedBy(e.reportOutage(serving[0]))
	case len(serving) > 0:
		e.blockedBy(e.Broken(addon.CRDOutdated, addon.LeaseConflict))
		if e.BlockedBy == "" {
			e.recommenderRights()
		}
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
	case len(all) > 0 && name == snapshot.DefaultRecommender && e.defaultMayBeHidden():
		e.Skip("the default recommender may be one that is not in sight", addon.RecommenderUnknown)
	case len(all) > 0 && (e.seesAll() || !e.Snapshot.Live):
		e.unknownRecommender(all)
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

func (e *Exam) unknownRecommender(all running.Components) {
	var names []string
	for _, c := range all {
		names = append(names, c.RecommenderName())
	}
	slices.Sort(names)
	names = slices.Compact(names)
	name, severity := e.recommenderName(), addon.Error
	meant := finding.CorrectTypo(name, names)
	message := fmt.Sprintf("No recommender named %q was found. The cluster has: %s.", name, finding.List(names))
	switch {
	case e.silent() || meant != "":
	case slices.ContainsFunc(e.unrecognised, func(deployment string) bool { return strings.Contains(deployment, name) }):
		// One that is built from other code need not have the flag.
		severity, e.Doubt = addon.Info, "its recommender was not recognised"
	default:
		severity, message = addon.Warning, message+" Unless it runs out of sight, the recommendation in the status is never renewed."
	}
	patch := `{"spec":{"recommenders":[{"name":` + finding.JSON(cmp.Or(meant, names[0])) + `}]}}`
	e.report(addon.RecommenderUnknown, severity, message,
		"Start that recommender, or name one that runs:\n"+finding.Kubectl("patch", e.vpa.Key, "--type=merge", "-p", patch))
}
