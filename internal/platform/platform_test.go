package platform

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"
)

func TestOf(t *testing.T) {
	for _, c := range []struct {
		want     Name
		metadata string
	}{
		{AKS, `labels: {kubernetes.azure.com/managedby: aks, addonmanager.kubernetes.io/mode: Reconcile}`},
		{AKS, `labels: {app.kubernetes.io/managed-by: aks}`},
		{EKS, `labels: {app.kubernetes.io/managed-by: EKS}`},
		{GKE, `name: gke-vpa-webhook-config`},
		{GKE, `{name: metrics-server-v1.30.3, labels: {addonmanager.kubernetes.io/mode: Reconcile}}`},
		{GKE, `annotations: {components.gke.io/layer: addon}`},
		{Gardener, `name: zzz-vpa-webhook-config-target`},
		{Gardener, `labels: {resources.gardener.cloud/managed-by: gardener}`},
		{OpenShift, `ownerReferences: [{kind: VerticalPodAutoscalerController}]`},
		{OpenShift, `{name: metrics-server, namespace: openshift-monitoring}`},
		{K3s, `annotations: {objectset.rio.cattle.io/owner-gvk: "k3s.cattle.io/v1, Kind=Addon"}`},
		{RKE2, `{name: v1beta1.metrics.k8s.io, annotations: {meta.helm.sh/release-name: rke2-metrics-server}}`},
		{AddonManager, `labels: {addonmanager.kubernetes.io/mode: Reconcile}`},
		{"", `{name: vpa-webhook-config, managedFields: [{manager: admissionsenforcer}]}`},
		{"", `annotations: {admissions.enforcer/disabled: "true", gardener.cloud/warning: remediated}`},
		{"", `labels: {app.kubernetes.io/managed-by: Helm, addonmanager.kubernetes.io/mode: EnsureExists}`},
	} {
		var object metav1.ObjectMeta
		require.NoError(t, yaml.UnmarshalStrict([]byte(c.metadata), &object))
		got, ok := Of(&object)
		assert.Equal(t, c.want, got, c.metadata)
		assert.Equal(t, c.want != "", ok, c.metadata)
	}
}
