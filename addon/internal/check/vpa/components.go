package vpa

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/internal/check/access"
	"addonctl.dev/addonctl/addon/internal/check/install"
	"addonctl.dev/addonctl/addon/internal/check/metrics"
	"addonctl.dev/addonctl/addon/internal/check/running"
	"addonctl.dev/addonctl/addon/internal/check/verdict"
	"addonctl.dev/addonctl/addon/snapshot"
)

const widenScope = "Change its --vpa-object-namespace or --ignored-vpa-object-namespaces flag."

// stoppedRecommenders lists the Deployments that are scaled to zero, by the name under which they would serve.
func stoppedRecommenders(s *snapshot.Snapshot) map[string]*snapshot.Workload {
	stopped := map[string]*snapshot.Workload{}
	for _, w := range s.Workloads {
		if p := w.Template.Program; p != nil && p.Component == snapshot.Recommender && w.Kind == snapshot.KindDeployment && w.Stopped() {
			name := (&running.Component{Program: p}).RecommenderName()
			if stopped[name] == nil || running.Seniority(&w.Meta, &stopped[name].Meta) < 0 {
				stopped[name] = w
			}
		}
	}
	return stopped
}

func (e *Exam) recommenderName() string {
	if len(e.vpa.Recommenders) == 0 {
		return running.DefaultRecommender
	}
	return e.vpa.Recommenders[0]
}

// seesAll reports whether every component that runs in the cluster is in the snapshot.
func (e *Exam) seesAll() bool {
	return e.Snapshot.Live && e.Snapshot.Knows(snapshot.KindDeployment, "")
}

func (e *Exam) whyNoComponents() string {
	switch {
	case e.seesAll():
		return "the components of VPA do not run in the cluster"
	case e.Snapshot.Live:
		return e.Snapshot.Why(snapshot.KindDeployment)
	}
	return "no component of VPA in the input"
}

// usesMetricsAPI is false for a recommender that may have another source.
func (e *Exam) usesMetricsAPI() bool {
	own := e.needed().Of(snapshot.Recommender)
	if len(own) == 0 {
		return e.recommenderName() == running.DefaultRecommender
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
	allowed, unknown := e.Rights(accountOf(c)).Allow(access.Request{Verb: "list", Group: metrics.Group, Resource: "pods", Namespace: c.Flags["vpa-object-namespace"]})
	if unknown != "" {
		e.Skip(unknown, addon.RecommenderAccessDenied)
	} else if !allowed {
		const name = "vpa-pod-metrics"
		e.AddOnce(addon.RecommenderAccessDenied, c.Key,
			fmt.Sprintf("The recommender (ServiceAccount %s/%s) may not list pod metrics, so no recommendation follows what pods use.", c.Namespace, c.ServiceAccount),
			verdict.Repair(&c.Meta, steps("Grant that right:",
				verdict.Command("kubectl", "create", "clusterrole", name, "--verb=get,list", "--resource=pods."+metrics.Group),
				verdict.Command("kubectl", "create", "clusterrolebinding", name, "--clusterrole="+name, "--serviceaccount="+c.Namespace+":"+c.ServiceAccount))))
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
	case len(serving) > 0 && !slices.ContainsFunc(serving, func(c *running.Component) bool { return !c.Down() }):
		e.AddOnce(addon.RecommenderUnknown, serving[0].Key, serving[0].Trouble()+", so no recommendation is made or renewed.", "Find out why:\n"+verdict.Kubectl("describe", serving[0].Key))
		e.blockedBy(addon.RecommenderUnknown)
	case len(serving) > 0:
		if e.blockedBy(e.Broken(addon.CRDOutdated, addon.LeaseConflict)); overdue && e.BlockedBy == "" {
			e.report(addon.RecommenderUnknown, addon.Warning, fmt.Sprintf("%s should serve this VPA, but has never written its status.", serving[0].Key), "Its log says why:\n"+verdict.Kubectl("logs", serving[0].Key))
		}
	case len(named) > 0:
		e.report(addon.RecommenderUnknown, addon.Error, fmt.Sprintf("%s leaves out the namespace %s.", named[0].Key, v.Namespace),
			"Change its --vpa-object-namespace or --ignored-vpa-object-namespaces flag, and that of the other components.")
	case e.stopped[name] != nil && e.Observed && len(e.Components.VPA()) > 0:
		key := e.stopped[name].Key
		e.AddOnce(addon.RecommenderUnknown, key, "The recommender is scaled to zero, so no recommendation is made or renewed.",
			verdict.Repair(&e.stopped[name].Meta, "Start it:\n"+verdict.Kubectl("scale", key, "--replicas=1")))
		e.blockedBy(addon.RecommenderUnknown)
	case len(all) > 0 && name == running.DefaultRecommender && (!e.Observed || e.Young(&v.Meta)):
		e.Skip("the default recommender may be one that is not in sight", addon.RecommenderUnknown)
	case len(all) > 0 && (e.seesAll() || !e.Snapshot.Live):
		e.unknownRecommender(all, silent)
	case overdue && e.Broken(addon.CRDOutdated) == "":
		e.report(addon.RecommenderUnknown, addon.Error, fmt.Sprintf("No recommender has ever written this VPA's status, and none named %q was found.", name), "Install VPA:\naddonctl enable vpa")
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
	meant := verdict.Meant(name, names)
	if !silent && meant == "" {
		// Something wrote the status: perhaps a provider's recommender, or one that is built from other code.
		severity = addon.Info
	}
	patch := `{"spec":{"recommenders":[{"name":` + verdict.JSON(cmp.Or(meant, names[0])) + `}]}}`
	e.report(addon.RecommenderUnknown, severity, fmt.Sprintf("No recommender named %q was found. The cluster has: %s.", name, verdict.List(names)),
		"Start that recommender, or name one that runs:\n"+verdict.Kubectl("patch", e.vpa.Key, "--type=merge", "-p", patch))
}

// webhook checks that the API server sends this VPA's pods to the admission controller.
func (e *Exam) webhook() {
	if !e.Snapshot.Knows(snapshot.KindWebhook, "") {
		return
	}
	controllers := e.Components.Of(snapshot.AdmissionController)
	if len(e.Snapshot.Webhooks) == 0 {
		selfRegisters := len(controllers) > 0 && controllers[0].OnByDefault("register-webhook")
		if e.Snapshot.Live || len(e.Components.VPA()) > 0 && (e.Observed || !selfRegisters) {
			e.report(addon.WebhookMissing, addon.Error, "No MutatingWebhookConfiguration sends pods to VPA's admission controller, so new pods keep their old requests.", install.RegisterWebhook(e.Components.VPA()))
		} else {
			e.Skip("the input holds no running admission controller", addon.WebhookMissing)
		}
		return
	}
	if e.blockedBy(e.Broken(addon.WebhookMissing, addon.WebhookUnreachable, addon.WebhookCertInvalid, addon.StaleWebhook)); e.BlockedBy != "" {
		return
	}
	if e.OnlyStaleWebhooks() {
		e.blockedBy(addon.StaleWebhook)
		return
	}
	// A recommender that leaves the namespace out too has a finding of its own.
	if len(controllers) > 0 && len(e.watching.Of(snapshot.AdmissionController)) == 0 && len(e.watching.Of(snapshot.Recommender)) > 0 {
		e.report(addon.WebhookMissing, addon.Error, fmt.Sprintf("%s leaves out this namespace, so new pods keep their old requests.", controllers[0].Key), widenScope)
		return
	}
	var excluder *snapshot.WebhookConfiguration
	for _, configuration := range e.Snapshot.Webhooks.Sorted() {
		if slices.ContainsFunc(configuration.Entries, e.sendsPods) {
			return
		}
		excluder = cmp.Or(excluder, configuration)
	}
	remedy := "Widen its selectors, or set updateMode to \"Off\":\n" + verdict.Kubectl("edit", excluder.Key)
	if verdict.Ours(&excluder.Meta) {
		remedy = "Widen the values webhook.namespaceSelector and webhook.objectSelector with addonctl update vpa, or set updateMode to \"Off\". The pods of add-ons are always left out."
	}
	e.report(addon.WebhookMissing, addon.Error, fmt.Sprintf("The selectors of %s leave out this VPA's pods, so new pods keep their old requests.", excluder.Key), remedy)
}

func (e *Exam) sendsPods(webhook snapshot.Webhook) bool {
	matches := func(written *metav1.LabelSelector, set labels.Set) bool {
		selector, err := metav1.LabelSelectorAsSelector(written)
		return written == nil || err != nil || selector.Matches(set)
	}
	if len(e.pods) > 0 && !matches(webhook.ObjectSelector, e.pods[0].Labels) {
		return false
	}
	set := labels.Set{corev1.LabelMetadataName: e.vpa.Namespace}
	if namespace := e.Snapshot.Others.Get(snapshot.KindNamespace, "", e.vpa.Namespace); namespace != nil {
		maps.Copy(set, namespace.Labels)
	} else if selector := webhook.NamespaceSelector; selector != nil && selector.Size() > 0 {
		e.Skip("the labels of a namespace were not read", addon.WebhookMissing)
		return webhook.SeesPods
	}
	return webhook.SeesPods && matches(webhook.NamespaceSelector, set)
}

// updater checks that something is there to resize the running pods, and may.
func (e *Exam) updater() {
	updaters := e.needed().Of(snapshot.Updater)
	if len(updaters) == 0 {
		if all := e.Components.Of(snapshot.Updater); len(all) > 0 && len(all.Watching(e.vpa.Namespace)) == 0 && len(e.watching) > 0 {
			e.report(addon.EvictionBlocked, addon.Warning, fmt.Sprintf("%s leaves out this namespace, so running pods are never resized.", all[0].Key), widenScope)
		} else if len(all) == 0 && e.seesAll() && len(e.watching.Of(snapshot.AdmissionController)) > 0 {
			start := "Start VPA's updater."
			if verdict.Ours(&e.watching[0].Meta) {
				start = "Start VPA's updater:\naddonctl update vpa --set updater.enabled=true"
			}
			e.report(addon.EvictionBlocked, addon.Warning, "No updater runs, so only new pods get the recommendation.",
				steps(start, "Or say that this is what you want:", verdict.Patch(e.vpa.Key, modePath, modeInitial)))
		}
		return
	}
	updater := updaters[0]
	if e.blockedBy(e.Broken(addon.StatusLeaseStale)); e.BlockedBy != "" {
		return
	}
	if updater.Down() {
		e.AddOnce(addon.EvictionBlocked, updater.Key, updater.Trouble()+", so running pods are never resized.", "Find out why:\n"+verdict.Kubectl("describe", updater.Key))
		e.blockedBy(addon.EvictionBlocked)
		return
	}
	request := access.Request{Verb: "create", Resource: "pods/eviction", Namespace: e.vpa.Namespace}
	if e.vpa.Mode == modeInPlace {
		request.Verb, request.Resource = "patch", "pods/resize"
	}
	if allowed, unknown := e.Rights(accountOf(updater)).Allow(request); allowed || unknown != "" || !e.Snapshot.Live {
		return
	}
	remedy := "Let the ServiceAccount " + updater.ServiceAccount + " " + request.Verb + " " + request.Resource + "."
	if verdict.Ours(&updater.Meta) {
		remedy = "addonctl withholds that right while evictions are paused or the webhook is not proven. See which:\naddonctl status vpa"
	}
	e.AddOnce(addon.EvictionBlocked, updater.Key, "The updater may not "+request.Verb+" "+request.Resource+", so running pods are never resized.", remedy)
	e.blockedBy(addon.EvictionBlocked)
}
