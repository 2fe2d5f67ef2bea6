package manager

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func kubeconfig(cluster, user string) []byte {
	return fmt.Appendf(nil, `{contexts: [{name: c, context: {cluster: c, user: u}}],
clusters: [{name: c, cluster: {server: "https://127.0.0.1:1", %s}}], users: [{name: u, user: {%s}}]}`, cluster, user)
}

func TestAKubeconfigMayNotRunAProgramOrReadAFile(t *testing.T) {
	config, err := restConfig(kubeconfig("", "token: abc"))
	require.NoError(t, err)
	assert.Equal(t, "abc", config.BearerToken)

	for field, text := range map[string][]byte{
		"exec":                  kubeconfig("", "exec: {command: program}"),
		"auth-provider":         kubeconfig("", "auth-provider: {name: oidc}"),
		"tokenFile":             kubeconfig("", "tokenFile: file"),
		"client-certificate":    kubeconfig("", "client-certificate: file"),
		"client-key":            kubeconfig("", "client-key: file"),
		"certificate-authority": kubeconfig("certificate-authority: file", ""),
	} {
		_, err := restConfig(text)
		assert.ErrorContains(t, err, "uses "+field)
	}
	_, err = restConfig([]byte("users: secret-token"))
	require.Error(t, err)
	assert.NotContains(t, err.Error(), "secret-token")
}

func TestOnlyClusterAPIsKubeconfigIsAMember(t *testing.T) {
	for name, want := range map[string]bool{"shop-kubeconfig": true, "shop-ca": false, "shop-user-kubeconfig": false} {
		_, _, isMember := kubeconfigIn(&corev1.Secret{
			ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{clusterAPILabel: "shop"}},
		})
		assert.Equal(t, want, isMember, name)
	}
}

func TestReplicasShareMembersAndADeathMovesOnlyItsOwn(t *testing.T) {
	replicas, counts := []string{"a", "b", "c"}, map[string]int{}
	for i := range 300 {
		member := fmt.Sprint("clusters/member-", i)
		keeper := ownerOf(member, replicas)
		if counts[keeper]++; keeper != "c" {
			assert.Equal(t, keeper, ownerOf(member, slices.Clone(replicas[:2])))
		}
	}
	for _, replica := range replicas {
		assert.InDelta(t, 100, counts[replica], 30)
	}
}
