package upgrade

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/version"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/upgrade/internal/removedapi"
)

// checkReleases blocks only on what this upgrade breaks, and addonctl will not repair by itself.
func (r *Result) checkReleases(releases []Release, from, to *version.Version) {
	for _, release := range releases {
		for _, o := range release.Objects {
			removal, removed := removedapi.Find(o.APIVersion, o.Kind, to.Minor())
			if !removed {
				continue
			}
			finding := addon.Finding{
				Code: addon.RemovedAPIInRelease, Severity: addon.Error,
				Object: addon.ObjectRef{Kind: "Release", Namespace: release.Namespace, Name: release.Name},
				Message: fmt.Sprintf("revision %d holds %s %s as %s, which Kubernetes 1.%d removes; "+
					"from then on Helm cannot upgrade, roll back or uninstall the release",
					release.Revision, o.Kind, o.Name, o.APIVersion, removal.Minor),
				Remedy: "before the cluster, upgrade the release to a chart that has no " + o.Kind,
			}
			switch {
			case o.Hook:
				finding.Severity = addon.Warning
				finding.Message = fmt.Sprintf("revision %d has the hook %s %s as %s, which Kubernetes 1.%d removes; "+
					"from then on each Helm operation that runs this hook fails", release.Revision, o.Kind, o.Name, o.APIVersion, removal.Minor)
				finding.Remedy = "upgrade the release to a chart without that API, or give Helm --no-hooks from then on"
			case release.Ours:
				finding.Severity, finding.Remedy = addon.Warning, "none: after the upgrade, the next pass repairs the stored release"
			case removal.Minor <= from.Minor():
				finding.Severity = addon.Warning
				finding.Remedy = "it is broken already; repair it with Helm's mapkubeapis plugin: helm mapkubeapis " +
					shell.Quote(release.Name) + " --namespace " + shell.Quote(release.Namespace)
			case removal.Replacement != "":
				finding.Remedy = "before the cluster, upgrade the release to a chart that uses " + removal.Replacement
			}
			r.add(finding)
		}
	}
}

// removedButRequested only warns: the metric names no client, and stays set after the client is put right.
func removedButRequested(requests []Request, to *version.Version) []addon.Finding {
	var findings []addon.Finding
	for _, request := range requests {
		removal, removed := removedapi.FindResource(request.APIVersion, request.Resource, to.Minor())
		if named, err := ParseKubernetes(request.RemovedIn); err == nil {
			removal.Minor, removed = named.Minor(), !minorOf(to).LessThan(named)
		}
		finding := addon.Finding{
			Code: addon.RemovedAPIRequested, Severity: addon.Warning,
			Object: addon.ObjectRef{Kind: "APIResource", Name: request.APIVersion + "/" + request.Resource},
			Message: fmt.Sprintf("since the API server started, a client has requested %s as %s, which Kubernetes 1.%d removes",
				request.Resource, request.APIVersion, removal.Minor),
			Remedy: "find the client in the audit log, by the annotation k8s.io/deprecated, and move it to " +
				cmp.Or(removal.Replacement, "an API that stays"),
		}
		// The metric has a line for each subresource.
		if removed && !slices.Contains(findings, finding) {
			findings = append(findings, finding)
		}
	}
	return findings
}
