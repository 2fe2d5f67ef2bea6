package desire

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/util/version"
)

func TestAPreviewSeesTheAPIsThatAnUpgradeLeaves(t *testing.T) {
	now := []string{
		"v1", "v1/Pod", "example.com/v1alpha1",
		"flowcontrol.apiserver.k8s.io/v1beta3", "flowcontrol.apiserver.k8s.io/v1beta3/FlowSchema",
	}
	assert.ElementsMatch(t, now, servedAfter(now, version.MustParseGeneric("1.31.0")))
	assert.ElementsMatch(t,
		[]string{"v1", "v1/Pod", "example.com/v1alpha1", "flowcontrol.apiserver.k8s.io/v1", "flowcontrol.apiserver.k8s.io/v1/FlowSchema"},
		servedAfter(now, version.MustParseGeneric("1.32.0")))
}
