// Package vpa checks whether each VerticalPodAutoscaler reaches its pods, and whether it may resize them.
package vpa

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/version"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/internal/check"
	"addonctl.dev/addonctl/doctor/internal/owner"
	"addonctl.dev/addonctl/doctor/internal/running"
	"addonctl.dev/addonctl/doctor/snapshot"
)

// The update modes.
const (
	modeOff               = "Off"
	modeInitial           = "Initial"
	modeRecreate          = "Recreate"
	modeAuto              = "Auto"
	modeInPlaceOrRecreate = "InPlaceOrRecreate"
	modeInPlace           = "InPlace"
)

// podCodes are the checks that need the target's pods.
var podCodes = []addon.Code{
	addon.OwnerChainBroken, addon.NoPodsMatched, addon.HPAConflict, addon.TooFewReplicas, addon.EvictionBlocked,
	addon.ContainerPolicyUnmatched, addon.LimitRangeConflict, addon.ResourceQuotaConflict, addon.RecommendationUnschedulable,
	addon.NodeMetricsMissing, addon.ResizedPodInvalid, addon.RecommendationCapped, addon.InPlaceImpossible,
}

// Checker examines the VPAs of one snapshot.
type Checker struct {
	*check.Context
	// winners holds the VPA that the admission controller applies to each target.
	winners map[targetID]*snapshot.VPA
	scalers snapshot.Scalers
	budgets map[*snapshot.Pod][]budget
	quotas  map[string][]*snapshot.Quota
	stopped map[string]*snapshot.Workload
	// nodes has the largest first.
	nodes []*snapshot.Node
	// kubernetes is nil when the version is unknown.
	kubernetes     *version.Version
	providerHasVPA bool
	// unrecognised names the Deployments that are called a recommender, and run no program that is known.
	unrecognised []string
}

// targetID is a target as VPA compares it: without its API group.
type targetID struct{ namespace, kind, name string }

// New indexes what the checks compare each VPA with.
func New(s *check.Context) *Checker {
	c := &Checker{
		Context: s, winners: map[targetID]*snapshot.VPA{}, scalers: s.Snapshot.Scalers(),
		budgets:        map[*snapshot.Pod][]budget{},
		nodes:          s.Snapshot.Nodes.Sorted(),
		quotas:         s.Snapshot.Quotas.ByNamespace(),
		stopped:        stoppedRecommenders(s.Snapshot),
		unrecognised:   unrecognisedRecommenders(s.Snapshot),
		providerHasVPA: running.ProviderHasVPA(s.Snapshot),
	}
	c.kubernetes, _ = version.ParseGeneric(s.Snapshot.KubernetesVersion)
	for _, v := range s.Snapshot.VPAs {
		if v.Target != nil && c.takesPods(v) && knownMode(v) {
			if id := (targetID{v.Namespace, v.Target.Kind, v.Target.Name}); c.winners[id] == nil || precedes(v, c.winners[id]) {
				c.winners[id] = v
			}
		}
	}
	c.indexBudgets()
	slices.SortStableFunc(c.nodes, func(a, b *snapshot.Node) int {
		return cmp.Compare(amount(b.Allocatable, memory), amount(a.Allocatable, memory))
	})
	return c
}

// takesPods reports whether a VPA competes for its target's pods. From VPA 1.7, one with a start-up boost does so even when it is Off.
func (c *Checker) takesPods(v *snapshot.VPA) bool {
	return v.Applies() || v.Boosts() && olderThan(c.Components.VPA().Watching(v.Namespace), snapshot.AdmissionController, "1.7") == nil
}

// precedes prefers the older VPA, and then the first by name. A manifest is yet to be created, so it is the newer.
func precedes(a, b *snapshot.VPA) bool {
	if a.Created.IsZero() != b.Created.IsZero() {
		return b.Created.IsZero()
	}
	return cmp.Or(a.Created.Compare(b.Created), cmp.Compare(a.Name, b.Name)) < 0
}

// Exam is the examination of one VPA.
type Exam struct {
	*Checker
	check.Outcome
	vpa *snapshot.VPA
	// watching are the components that serve the VPA's namespace.
	watching running.Components
	// chain is the walk up from the target, which is its first link.
	chain  owner.Chain
	target owner.Link
	// pods are the active ones that the VPA reaches.
	pods   []*snapshot.Pod
	ranges ranges
	rights updaterRights
	// updaterIdle says why the updater resizes no pod at all.
	updaterIdle string
	// first is the position of this VPA's first finding in the report.
	first int
}

// Check examines one VPA, and adds its findings to the report.
func (c *Checker) Check(v *snapshot.VPA) *Exam {
	e := &Exam{Checker: c, vpa: v, watching: c.Components.VPA().Watching(v.Namespace), first: len(c.Findings)}
	e.ranges = mergeRanges(c.LimitRanges[v.Namespace])
	e.examine()
	e.Doubt = cmp.Or(e.Doubt, e.complaint())
	return e
}

// complaint is the problem that the recommender reports in the VPA's status, whether or not a check finds the cause.
func (e *Exam) complaint() string {
	if said := e.unsupported(); said != "" {
		return "the recommender says: " + said
	}
	_, lacks := e.vpa.Conditions.Find("RecommendationProvided", false)
	if lacks && len(e.pods) > 0 && !e.Young(&e.vpa.Meta) && !e.Young(&e.pods[0].Meta) {
		return "the recommender has no recommendation for it"
	}
	return ""
}

func (e *Exam) examine() {
	v, valid := e.vpa, e.validSpec()
	before := len(e.Findings)
	reached := e.validTarget() && e.reachesPods()
	sound := !addon.HasError(e.Findings[before:])
	if e.hasMetrics() && sound {
		e.recommender()
		e.nodeMetrics()
	}
	if !valid || !sound || e.takesPods(v) && !e.wins() {
		return
	}
	if reached {
		e.containerPolicies()
	}
	if !v.Applies() {
		return
	}
	// Where nothing of VPA is installed, one finding says so.
	if len(e.Components.VPA()) > 0 || !addon.HasError(e.Findings[before:]) {
		e.webhook()
	}
	if v.Updates() {
		e.updater()
	}
	if reached {
		e.hpaConflict()
		e.resizing()
	}
}

// resizing checks that the pods get their new size, and that it is the one that they need.
func (e *Exam) resizing() {
	fits := e.sizes()
	if fits {
		e.caps()
	}
	// Pods that are refused, or find no node, are the reason why some are missing.
	if e.vpa.Updates() && (fits || !e.lacksPods()) {
		e.updates()
	}
}

// found reports whether this examination has raised a code.
func (e *Exam) found(code addon.Code) bool {
	return slices.ContainsFunc(e.Findings[e.first:], func(f addon.Finding) bool { return f.Code == code })
}

func (e *Exam) report(code addon.Code, severity addon.Severity, message, remedy string) {
	e.Add(code, severity, e.vpa.Key, message, remedy)
}

// attach gives the last finding its tree.
func (e *Exam) attach(tree string) { e.Findings[len(e.Findings)-1].Detail = tree }

func (e *Exam) blockedBy(code addon.Code) { e.BlockedBy = cmp.Or(e.BlockedBy, code) }

// Mode is the update mode in force.
func (e *Exam) Mode() string { return cmp.Or(e.vpa.Mode, modeRecreate) }

// unsupported is the recommender's own complaint about the target, or "".
func (e *Exam) unsupported() string {
	condition, _ := e.vpa.Conditions.Find("ConfigUnsupported", true)
	return condition.Message
}
