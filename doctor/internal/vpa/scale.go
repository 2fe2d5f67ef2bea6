package vpa

import (
	"fmt"
	"slices"
	"strings"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/internal/access"
	"addonctl.dev/addonctl/doctor/internal/finding"
	"addonctl.dev/addonctl/doctor/internal/owner"
	"addonctl.dev/addonctl/doctor/internal/running"
	"addonctl.dev/addonctl/doctor/snapshot"
)

func accountOf(c *running.Component) access.Account {
	return access.Account{Namespace: c.Namespace, Name: c.ServiceAccount}
}

// needed lists the components that have a part in this VPA's work.
func (e *Exam) needed() running.Components {
	return slices.DeleteFunc(slices.Clone(e.watching), func(c *running.Component) bool {
		switch {
		case c.Flags["kubeconfig"] != "":
			// It does not act under its service account.
			return true
		case c.Component == snapshot.Recommender:
			return c.RecommenderName() != e.recommenderName()
		case c.Component == snapshot.Updater:
			return !e.vpa.Updates()
		}
		return !e.vpa.Applies()
	})
}

// denied lists the components that may not ask for a custom resource's scale. They ask even if it has none.
func (e *Exam) denied(l owner.Link) (denied running.Components, unknown string) {
	if !l.Key.Kind.Custom() || l.API.Resource == "" {
		return nil, ""
	}
	needed := e.needed()
	if len(needed) == 0 {
		return nil, e.whyNoComponents()
	}
	for _, c := range needed {
		request := access.Request{
			Verb: "get", Group: l.Key.Kind.Group(), Resource: l.API.Resource + "/scale", Namespace: e.vpa.Namespace, Name: l.Name,
		}
		if allowed, why := e.Rights(accountOf(c)).Allow(request); why != "" {
			unknown = why
		} else if !allowed {
			denied = append(denied, c)
		}
	}
	return denied, unknown
}

func (e *Exam) mayReadScales() bool {
	end := e.chain.End()
	denied, unknown := e.denied(end)
	if len(denied) == 0 {
		if unknown != "" && strings.Contains(e.unsupported(), "forbidden") {
			return e.undecided(unknown)
		}
		if unknown != "" {
			e.Skip(unknown, addon.ScaleAccessDenied)
		}
		return true
	}
	var who []string
	for _, c := range denied {
		who = append(who, fmt.Sprintf("the %s (ServiceAccount %s/%s)", c.Component, c.Namespace, c.ServiceAccount))
	}
	effect := "Running pods are never resized."
	if len(denied.Of(snapshot.Recommender)) > 0 {
		effect = "There is no new recommendation."
	} else if len(denied.Of(snapshot.AdmissionController)) > 0 {
		effect = "New pods, evicted ones too, keep their old requests."
	}
	e.fault(addon.ScaleAccessDenied, fmt.Sprintf("The /scale of %s is forbidden to %s. %s", end.Reference, finding.List(who), effect),
		steps(e.grant(end), restartAll("Then restart each, since it remembers the refusal:", denied)), end.Key, "/scale is forbidden")
	return false
}

// grant is the step that lets the components read a link's scale. It is empty if they may.
func (e *Exam) grant(l owner.Link) string {
	denied, _ := e.denied(l)
	if len(denied) == 0 {
		return ""
	}
	resource := l.API.Resource + "." + l.Key.Kind.Group()
	return grantTo(denied, "Grant the right to read /scale:", "vpa-scale-"+resource, "get", resource+"/scale")
}

// grantTo is the step that gives components a right, through a ClusterRole and a binding of that name.
func grantTo(denied running.Components, heading, name, verbs, resource string) string {
	binding := []string{"kubectl", "create", "clusterrolebinding", name, "--clusterrole=" + name}
	for _, c := range denied {
		binding = append(binding, "--serviceaccount="+c.Namespace+":"+c.ServiceAccount)
	}
	return finding.Repair(&denied[0].Meta, steps(heading,
		finding.Command("kubectl", "create", "clusterrole", name, "--verb="+verbs, "--resource="+resource),
		finding.Command(slices.Compact(binding)...)))
}
