package helm

import (
	"errors"
	"fmt"

	"helm.sh/helm/v3/pkg/release"
	"helm.sh/helm/v3/pkg/storage/driver"

	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

// Current reads, of every release that is stored in Secrets, the revision that Helm's next upgrade starts from.
func Current(c *kube.Cluster) ([]Stored, error) {
	return current(store(c, "").Driver, "Secrets")
}

// CurrentInConfigMaps is Current for the releases that were made with HELM_DRIVER=configmap.
func CurrentInConfigMaps(c *kube.Cluster) ([]Stored, error) {
	return current(driver.NewConfigMaps(c.Clientset().CoreV1().ConfigMaps("")), "ConfigMaps")
}

// current takes the newest deployed revision, or else the newest failed one.
func current(storage driver.Queryor, where string) ([]Stored, error) {
	var all []Stored
	position := map[Name]int{}
	for _, status := range []release.Status{release.StatusDeployed, release.StatusFailed} {
		releases, err := storage.Query(map[string]string{"owner": "helm", "status": status.String()})
		if err != nil && !errors.Is(err, driver.ErrReleaseNotFound) {
			return nil, fmt.Errorf("read the Helm releases in %s: %w", where, err)
		}
		for _, stored := range describe(releases) {
			switch i, seen := position[stored.Release]; {
			case !seen:
				position[stored.Release] = len(all)
				all = append(all, stored)
			case all[i].Status == stored.Status && all[i].Revision < stored.Revision:
				all[i] = stored
			}
		}
	}
	return all, nil
}
