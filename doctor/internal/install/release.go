package install

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/internal/finding"
	"addonctl.dev/addonctl/doctor/internal/running"
	"addonctl.dev/addonctl/doctor/snapshot"
	"addonctl.dev/addonctl/internal/ordered"
)

// helmTimeout is twice Helm's default timeout. A younger operation may still be running.
const helmTimeout = 10 * time.Minute

var addonRelease = regexp.MustCompile(`(^|-)(vpa|vertical-pod-autoscaler|metrics-server)$`)

func (c checker) releases() {
	if !c.s.Live || len(c.components) == 0 {
		c.Knows(snapshot.KindRelease, "", addon.ReleaseStuck)
	}
	for _, component := range c.components {
		c.Knows(snapshot.KindRelease, component.Namespace, addon.ReleaseStuck)
	}
	revision := func(s *snapshot.Secret) int {
		number, _ := strconv.Atoi(s.Labels["version"])
		return number
	}
	releaseOf := func(s *snapshot.Secret) snapshot.Key {
		return snapshot.Key{Kind: snapshot.KindRelease, Namespace: s.Namespace, Name: s.Labels["name"]}
	}
	secrets := slices.DeleteFunc(c.s.Secrets.Sorted(), func(s *snapshot.Secret) bool {
		return s.Labels["owner"] != "helm" || !c.installsAddon(releaseOf(s))
	})
	for _, revisions := range ordered.Groups(secrets, releaseOf) {
		head := slices.MaxFunc(revisions, func(a, b *snapshot.Secret) int { return cmp.Compare(revision(a), revision(b)) })
		c.stuck(releaseOf(head), head)
	}
}

func (c checker) installsAddon(release snapshot.Key) bool {
	return addonRelease.MatchString(release.Name) ||
		slices.ContainsFunc(c.components.In(release.Namespace), func(component *running.Component) bool {
			return component.Release == release.Name || component.Labels["app.kubernetes.io/instance"] == release.Name
		})
}

func (c checker) stuck(release snapshot.Key, head *snapshot.Secret) {
	status, since := head.Labels["status"], head.Created
	if seconds, err := strconv.ParseInt(head.Labels["modifiedAt"], 10, 64); err == nil {
		since = time.Unix(seconds, 0)
	}
	if !strings.HasPrefix(status, "pending-") && status != "uninstalling" {
		return
	}
	severity := addon.Warning
	if c.s.Now().Sub(since) < helmTimeout {
		severity = addon.Info
	}
	remedy := "If no Helm command is running, remove the unfinished revision, then run the command again:\n" +
		finding.Kubectl("delete", head.Key)
	if name, ours := strings.CutPrefix(release.Name, "addonctl-"); ours {
		if severity == addon.Info {
			return
		}
		remedy = "Finish the interrupted pass:\n" + finding.Command("addonctl", "reconcile", name)
	} else if status == "uninstalling" {
		remedy = "Finish the uninstall. If the release holds VPA's CRDs, this deletes every VPA:\n" +
			finding.Command("helm", "-n", release.Namespace, "uninstall", release.Name)
	}
	c.Add(addon.ReleaseStuck, severity, head.Key,
		fmt.Sprintf("Revision %s of the Helm release %s is still %s, so Helm refuses to upgrade it.",
			head.Labels["version"], release.Name, status), remedy)
}
