package doctor_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"

	"addonctl.dev/addonctl/doctor"
)

func TestAnHPAIsBlockedOnlyWhileARecommenderHoldsTheLeaseOfGKE(t *testing.T) {
	held := objects(must(os.ReadFile("testdata/recommender-holds-provider-lease.yaml")))
	assert.Equal(t, doctor.Blocked, doctor.Examine(read(t, held), "").Objects[0].State)
	free := held.with("holderIdentity: vpa-recommender", "holderIdentity: gke")
	assert.Equal(t, doctor.Healthy, doctor.Examine(read(t, free), "").Objects[0].State)
}
