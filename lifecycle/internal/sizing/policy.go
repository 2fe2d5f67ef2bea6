package sizing

import (
	"maps"
	"slices"

	"addonctl.dev/addonctl/doctor/snapshot"
	"addonctl.dev/addonctl/rightsize"
)

// everyContainer names the policy for the containers that have none of their own.
const everyContainer = "*"

// request is one resource of one container.
type request struct {
	container string
	resource  rightsize.Resource
}

// exclusions say why VPA is kept from a request.
type exclusions map[request]string

// of lists the resources that are left out of a container.
func (e exclusions) of(container string) []rightsize.Resource {
	controlled := func(name rightsize.Resource) bool { return e[request{container, name}] == "" }
	return slices.DeleteFunc(slices.Clone(rightsize.Resources), controlled)
}

// recommended reports whether a VPA's recommendation still has a request that is left out.
// The updater and the admission controller follow the recommendation, and only the recommender reads controlledResources.
func (e exclusions) recommended(v *snapshot.VPA) bool {
	return slices.ContainsFunc(v.Recommendations, func(r snapshot.Recommendation) bool {
		return slices.ContainsFunc(e.of(r.Container), func(name rightsize.Resource) bool {
			_, has := r.Target.Get(name)
			return has
		})
	})
}

// containerPolicy is one entry of containerPolicies, with any fields that its author gave it.
type containerPolicy = map[string]any

// narrow keeps a VPA from the excluded requests of those containers. Our own VPA also leaves the limits alone.
func narrow(v vpa, containers []string, excluded exclusions) {
	ours := isOurs(v.GetLabels())
	if len(excluded) == 0 && !ours {
		return
	}
	policies, _ := v.get("resourcePolicy", "containerPolicies").([]any)
	policyFor := func(name string, inherited containerPolicy) containerPolicy {
		if i := indexOfPolicy(policies, name); i >= 0 {
			return policies[i].(containerPolicy)
		}
		added := maps.Clone(inherited)
		added["containerName"] = name
		policies = append(policies, added)
		return added
	}
	// What is left out of every container is left out of one that comes later, too.
	shared := slices.DeleteFunc(slices.Clone(rightsize.Resources), func(name rightsize.Resource) bool {
		return slices.ContainsFunc(containers, func(container string) bool { return excluded[request{container, name}] == "" })
	})
	general := policyFor(everyContainer, containerPolicy{})
	exclude(general, shared)
	for _, container := range containers {
		if own := excluded.of(container); len(own) > len(shared) || indexOfPolicy(policies, container) >= 0 {
			exclude(policyFor(container, general), own)
		}
	}
	for _, policy := range policies {
		if p := policy.(containerPolicy); ours && p["controlledValues"] == nil && p["mode"] != modeOff {
			p["controlledValues"] = "RequestsOnly"
		}
	}
	v.set(policies, "resourcePolicy", "containerPolicies")
}

func indexOfPolicy(policies []any, container string) int {
	return slices.IndexFunc(policies, func(p any) bool { return p.(containerPolicy)["containerName"] == container })
}

// exclude takes resources out of a policy, and turns it off if none is left.
func exclude(policy containerPolicy, names []rightsize.Resource) {
	if len(names) == 0 || policy["mode"] == modeOff {
		return
	}
	controlled, listed := policy["controlledResources"].([]any)
	var left []any
	for _, name := range rightsize.Resources {
		if !slices.Contains(names, name) && (!listed || slices.Contains(controlled, any(string(name)))) {
			left = append(left, string(name))
		}
	}
	if len(left) > 0 {
		policy["controlledResources"] = left
		return
	}
	policy["mode"] = modeOff
	// The admission controller refuses controlledValues on a policy that is off.
	delete(policy, "controlledValues")
}
