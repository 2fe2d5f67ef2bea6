package prove

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

func TestAnyKindIsJudged(t *testing.T) {
	daemons := func(ready int64) *kube.Object {
		o := kube.ID{APIVersion: "apps/v1", ObjectRef: addon.ObjectRef{Kind: "DaemonSet", Namespace: "a", Name: "agent"}}.Empty()
		kube.Label(o, addon.AddonLabel, "toy")
		o.SetGeneration(1)
		o.Object["status"] = map[string]any{
			"observedGeneration": int64(1), "desiredNumberScheduled": int64(2), "currentNumberScheduled": int64(2),
			"updatedNumberScheduled": int64(2), "numberAvailable": ready, "numberReady": ready,
		}
		return o
	}
	set := &desire.Set{Def: &addon.Definition{Name: "toy"}, Released: []*kube.Object{daemons(0)}}
	ref := kube.Ref(set.Released[0])
	assert.Empty(t, unready(set, desire.Objects{ref: daemons(2)}))
	faults := unready(set, desire.Objects{ref: daemons(1)})
	require.Len(t, faults, 1)
	assert.Contains(t, faults[0].Message, "1/2")
}
