package api

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"addonctl.dev/addonctl/test/internal/kit"
	"addonctl.dev/addonctl/test/internal/process"
	"addonctl.dev/addonctl/test/internal/sandbox"
)

func fleetOf(t *testing.T, versions ...string) []kit.Cluster {
	t.Parallel()
	var clusters []kit.Cluster
	for _, version := range versions {
		clusters = append(clusters, kit.Start(t, sandbox.Options{Kubernetes: version, Workloads: sandbox.InstantRollouts}))
	}
	return clusters
}

// contexts writes a kubeconfig with the contexts prod-0, prod-1 and so on, and "dead".
func contexts(t *testing.T, clusters []kit.Cluster) string {
	merged := clientcmdapi.NewConfig()
	add := func(name, server string, c kit.Cluster) {
		merged.Clusters[name] = &clientcmdapi.Cluster{Server: server, CertificateAuthorityData: c.Config.CAData}
		merged.AuthInfos[name] = &clientcmdapi.AuthInfo{ClientCertificateData: c.Config.CertData, ClientKeyData: c.Config.KeyData}
		merged.Contexts[name] = &clientcmdapi.Context{Cluster: name, AuthInfo: name}
	}
	for i, c := range clusters {
		add(fmt.Sprint("prod-", i), c.Config.Host, c)
	}
	add("dead", "https://"+process.Address(process.Port()), clusters[0])
	path := filepath.Join(t.TempDir(), "fleet")
	require.NoError(t, clientcmd.WriteToFile(*merged, path))
	return "--kubeconfig=" + path
}

func TestOneCommandGivesEachClusterItsOwnVersions(t *testing.T) {
	clusters := fleetOf(t, "1.30", "1.33", "1.34")
	kubeconfig := contexts(t, clusters)

	// No pod runs here, so the first wave cannot be proven.
	clusters[0].Eventually("the first wave is installed", func() bool {
		clusters[0].Addonctl(1, "enable", "vpa", kubeconfig, "--contexts=prod-*", "--waves=1,100%", "--timeout=3s")
		return clusters[0].Find(recommender) != nil
	})
	for _, c := range clusters[1:] {
		assert.Nil(t, c.Find("CustomResourceDefinition addons.addonctl.dev"))
	}

	assert.Contains(t, clusters[0].Addonctl(1, "enable", "vpa", kubeconfig, "--all-contexts", "--no-wait").Stdout, "does not answer")
	for i, want := range [][]string{{"0.7.2", "1.5.1"}, {"0.8.1", "1.5.1"}, {"0.8.1", "1.6.0"}} {
		assert.Equal(t, want, []string{clusters[i].Addon("metrics-server").Status.Version, clusters[i].Addon("vpa").Status.Version})
	}
	clusters[0].Addonctl(2, "disable", "vpa", kubeconfig, "--contexts=prod-*")
	assert.NotNil(t, clusters[2].Find(recommender))
}

func repairs(c kit.Cluster) {
	c.Remove(kit.Webhook)
	c.Eventually("the webhook is back", func() bool { return c.Find(kit.Webhook) != nil })
}

func TestAHubRepairsItsMembersAndAReplicaTakesOver(t *testing.T) {
	clusters := fleetOf(t, "1.34", "1.33")
	hub, member := clusters[0], clusters[1]
	member.Change(0, "enable", "vpa", "--no-wait")
	join := func(name, kubeconfig, label string) {
		hub.Kubectl("create", "secret", "generic", name, "--from-literal=value="+kubeconfig)
		hub.Kubectl("label", "secret", name, label)
	}
	marker := filepath.Join(t.TempDir(), "ran")
	join("runs", strings.Replace(file(t, member.Kubeconfig), "  user:\n",
		"  user:\n    exec: {apiVersion: client.authentication.k8s.io/v1, interactiveMode: Never, "+
			"command: /usr/bin/touch, args: ["+marker+"]}\n", 1),
		"addonctl.dev/cluster=true")
	join("dead", strings.Replace(file(t, member.Kubeconfig), member.Config.Host, "https://"+process.Address(process.Port()), 1),
		"addonctl.dev/cluster=true")
	join("shop-kubeconfig", file(t, member.Kubeconfig), "cluster.x-k8s.io/cluster-name=shop")

	replicas := []kit.Manager{hub.StartManager("--fleet"), hub.StartManager("--fleet")}
	keeps := func(m kit.Manager) bool {
		return strings.Contains(m.Metrics(), `addonctl_addon_ready{addon="vpa",cluster="default/shop"}`)
	}
	said := func(text string) bool { return strings.Contains(replicas[0].Tail(1<<20)+replicas[1].Tail(1<<20), text) }
	repairs(member)
	hub.Eventually("the bad members are reported", func() bool { return said("the kubeconfig uses exec") && said("member does not answer") })
	assert.NoFileExists(t, marker)

	var keeper int
	hub.Eventually("exactly one replica keeps the member", func() bool {
		keeper = slices.IndexFunc(replicas, keeps)
		return keeper >= 0 && !keeps(replicas[1-keeper])
	})
	replicas[keeper].Stop(0)
	repairs(member)
	survivor := replicas[1-keeper]
	hub.Eventually("the other replica keeps it", func() bool { return keeps(survivor) })

	hub.Remove("Secret default/shop-kubeconfig")
	hub.Eventually("the member has left", func() bool { return !strings.Contains(survivor.Metrics(), "default/shop") })
	assert.NotNil(t, member.Find(recommender))
	assert.Nil(t, hub.Find("CustomResourceDefinition addons.addonctl.dev"), "the hub's own cluster is no member")
}
