package upgradecheck

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/catalog"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/upgrade"
)

// failing is a cluster that gives every request the same error.
func failing(t *testing.T, failure *apierrors.StatusError) *kube.Cluster {
	t.Helper()
	status := failure.Status()
	status.APIVersion, status.Kind = "v1", "Status"
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, http.MethodGet, r.Method)
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(int(status.Code))
		assert.NoError(t, json.NewEncoder(w).Encode(status))
	}))
	t.Cleanup(server.Close)
	c, err := kube.New(&rest.Config{Host: server.URL})
	require.NoError(t, err)
	return c
}

func readBuiltIn(ctx context.Context, c *kube.Cluster) (upgrade.Input, error) {
	load := func(ctx context.Context, def *addon.Definition) (record.Record, error) {
		stored, err := record.Load(ctx, c, def.Name)
		if err != nil {
			return record.Record{}, err
		}
		return stored.Record, nil
	}
	return Read(ctx, c, Request{Record: load, Catalog: catalog.Default()})
}

func TestACallerWhoMayReadNothingIsToldWhatWasSkipped(t *testing.T) {
	refusal := apierrors.NewForbidden(schema.GroupResource{}, "", errors.New("not you"))
	input, err := readBuiltIn(t.Context(), failing(t, refusal))
	require.NoError(t, err)
	var codes []addon.Code
	for _, skipped := range input.Skipped {
		codes = append(codes, skipped.Code)
	}
	assert.Equal(t, []addon.Code{
		addon.PinUnsupported, addon.FlagRejected, addon.RetiredFieldUsed,
		addon.RemovedAPIInRelease, addon.RemovedAPIRequested, addon.WebhookBlocksRequests, addon.DrainBlocked,
	}, codes)
}

func TestAServerThatFailsIsAnErrorAndNoPass(t *testing.T) {
	_, err := readBuiltIn(t.Context(), failing(t, apierrors.NewServiceUnavailable("restarting")))
	assert.ErrorContains(t, err, "restarting")
}
