package install

import (
	"fmt"
	"slices"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/internal/finding"
	"addonctl.dev/addonctl/doctor/internal/running"
	"addonctl.dev/addonctl/doctor/snapshot"
)

func (c checker) crds() {
	components := c.components.VPA()
	remedy := "Apply the CRDs of the VPA version that runs. Helm does not upgrade CRDs. Never delete a CRD: that deletes every VPA."
	if len(components) > 0 {
		remedy = finding.Repair(&components[0].Meta, remedy)
	}
	for i, name := range snapshot.VPACRDs {
		key := snapshot.Key{Kind: snapshot.KindCRD, Name: name}
		crd := c.s.CRDs[key]
		switch {
		case crd != nil && c.providersOwn(crd):
			c.providersCRD(crd)
		case crd != nil:
			if severity, why := c.outdated(crd); why != "" {
				c.Add(addon.CRDOutdated, severity, key, why, remedy)
			}
			c.storedVersions(crd)
		case !c.s.Live:
			if i == 0 {
				c.Skip("no CRD of VPA in the input", addon.CRDOutdated, addon.StoredVersionStale)
			}
		case !c.KnowsObject(key, addon.CRDOutdated, addon.StoredVersionStale):
		case i == 0 && len(components) > 0 && components[0].Flags["kubeconfig"] == "":
			c.Add(addon.CRDOutdated, addon.Error, key, fmt.Sprintf("%s runs, but this CRD does not exist.", components[0].Key), remedy)
		}
	}
}

// providersOwn reports whether a CRD belongs to the provider's VPA, which may be of any version, or other code.
func (c checker) providersOwn(crd *snapshot.CRD) bool {
	return crd.Provider != "" || running.ProviderHasVPA(c.s) && !slices.ContainsFunc(c.components.VPA(), selfInstalled)
}

func selfInstalled(c *running.Component) bool { return !running.OfProvider(&c.Meta) }

// providersCRD reports only a recommender of the user's that cannot work with it.
func (c checker) providersCRD(crd *snapshot.CRD) {
	recommenders := c.components.Of(snapshot.Recommender)
	i := slices.IndexFunc(recommenders, func(r *running.Component) bool { return selfInstalled(r) && r.Since("1.0") })
	if severity, why := c.outdated(crd); severity == addon.Error && i >= 0 {
		c.Add(addon.CRDOutdated, addon.Error, crd.Key, fmt.Sprintf("%s It belongs to %s, which undoes any change.", why, crd.Provider),
			fmt.Sprintf("Use the provider's VPA in place of %s, or turn the provider's off and then apply the CRDs of the version that runs.",
				recommenders[i].Key))
	}
}

func (c checker) outdated(crd *snapshot.CRD) (addon.Severity, string) {
	i := slices.IndexFunc(crd.Versions, func(v snapshot.CRDVersion) bool { return v.Name == "v1" && v.Served })
	if i < 0 {
		return addon.Error, "The CRD does not serve v1, the only version that VPA reads."
	}
	if crd.Defines != snapshot.KindVPA {
		return "", ""
	}
	if !crd.Versions[i].HasStatus && c.needsStatus() {
		return addon.Error, "The CRD has no status subresource. Since VPA 1.0 the recommender writes there, so no VPA gets a recommendation."
	}
	const inPlace = "InPlaceOrRecreate"
	for _, component := range c.components.VPA() {
		if component.Gate(inPlace, component.Since("1.5")) && len(crd.UpdateModes) > 0 && !slices.Contains(crd.UpdateModes, inPlace) {
			return addon.Warning,
				fmt.Sprintf("The CRD is older than %s: it refuses the updateMode %s and drops newer fields.", component.Key, inPlace)
		}
	}
	return "", ""
}

func (c checker) needsStatus() bool {
	if recommenders := c.components.Of(snapshot.Recommender); len(recommenders) > 0 {
		return slices.ContainsFunc(recommenders, func(r *running.Component) bool { return !r.Before("1.0") })
	}
	for _, vpa := range c.s.VPAs {
		if len(vpa.Recommendations) > 0 {
			return false
		}
	}
	return true
}

func (c checker) storedVersions(crd *snapshot.CRD) {
	// Every release of VPA still lists v1beta2.
	stale := slices.DeleteFunc(slices.Clone(crd.StoredVersions), func(v string) bool { return v == "v1" || v == "v1beta2" })
	if len(stale) == 0 {
		return
	}
	c.Add(addon.StoredVersionStale, addon.Warning, crd.Key,
		fmt.Sprintf("status.storedVersions lists %s, which today's CRD does not have. The API server will refuse the CRD's next update.",
			finding.List(stale)),
		"While v1 is the storage version, rewrite every object, then trim the list:\n"+
			finding.Command("kubectl", "get", crd.Name, "-A", "-o", "json")+" | kubectl replace -f -\n"+
			finding.Kubectl("patch", crd.Key, "--subresource=status", "--type=merge", "-p", `{"status":{"storedVersions":["v1"]}}`))
}
