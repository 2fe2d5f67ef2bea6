package api

import (
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle"
	"addonctl.dev/addonctl/lifecycle/report"
	"addonctl.dev/addonctl/test/internal/kit"
)

// deleted lists the URL paths of what the operation deletes. The Lease that it takes for itself is not among them.
func (h harness) deleted() []string {
	var paths []string
	for _, w := range h.writes {
		if w.Method == http.MethodDelete && !strings.HasSuffix(w.Path, "/leases/addonctl-vpa") {
			paths = append(paths, w.Path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// holdDeletes puts a finalizer on each object that the operation deletes.
func (h harness) holdDeletes(t *testing.T) {
	for _, url := range sample(h.random, 1, h.deleted()) {
		h.try(t, fmt.Sprintf("held %s %s", path.Base(path.Dir(url)), path.Base(url)), func(h harness) {
			h.runWhileHeld(url)
			if h.op.change.TakeOver {
				// A take-over whose time runs out is undone, and needs the user's consent again.
				h.requireSuccess(h.op.run(h.T.Context(), h.engine, lifecycle.RunOptions{}))
				return
			}
			h.requireSuccess(h.engine.Reconcile(h.T.Context(), nil, lifecycle.RunOptions{}))
		})
	}
}

func (h harness) runWhileHeld(url string) {
	require.NoError(h.T, h.setFinalizers(url, `["`+finalizer+`"]`))
	defer func() {
		if err := h.setFinalizers(url, "null"); !apierrors.IsNotFound(err) {
			assert.NoError(h.T, err)
		}
	}()

	var result *report.Result
	var err error
	// On a slow machine the time runs out before the delete is reached. The command then gets longer.
	for timeout := 3 * time.Second; h.objectAt(url).GetDeletionTimestamp() == nil; timeout *= 3 {
		require.Less(h.T, timeout, 2*time.Minute, "it is never deleted: %s", said(result, err))
		result, err = h.op.run(h.T.Context(), h.engine, lifecycle.RunOptions{Timeout: timeout})
	}

	held := h.objectAt(url)
	requireHarmless(h.T, held)
	lines := said(result, err)
	assert.True(h.T, slices.ContainsFunc(lines, func(line string) bool {
		return strings.Contains(line, kit.Ref(held)) && strings.Contains(line, finalizer)
	}), "the command must name %s and its finalizer, and said: %q", kit.Ref(held), lines)
	if h.want.Phase == string(v1alpha1.PhaseDisabled) {
		assert.False(h.T, err == nil && result.Succeeded, "disable must not succeed")
		assert.NotEqual(h.T, v1alpha1.PhaseDisabled, h.Addon("vpa").Status.Phase)
	}
}

func (h harness) setFinalizers(url, list string) error {
	patch := []byte(`{"metadata": {"finalizers": ` + list + `}}`)
	return h.Clientset.RESTClient().Patch(types.MergePatchType).AbsPath(url).Body(patch).Do(h.T.Context()).Error()
}

func (h harness) objectAt(url string) *unstructured.Unstructured {
	raw, err := h.Clientset.RESTClient().Get().AbsPath(url).SetHeader("Accept", "application/json").DoRaw(h.T.Context())
	require.NoError(h.T, err)
	o := &unstructured.Unstructured{}
	require.NoError(h.T, o.UnmarshalJSON(raw))
	return o
}

// requireHarmless requires that an object routes no request, grants no right and runs no pod.
func requireHarmless(t testing.TB, o *unstructured.Unstructured) {
	for _, field := range []string{"webhooks", "subjects", "spec.service", "spec.replicas"} {
		value, _, _ := unstructured.NestedFieldNoCopy(o.Object, strings.Split(field, ".")...)
		require.Empty(t, value, "%s of %s", field, kit.Ref(o))
	}
}

// said lists a command's error and findings.
func said(result *report.Result, err error) []string {
	var lines []string
	if err != nil {
		lines = append(lines, err.Error())
	}
	if result == nil {
		return lines
	}
	for _, a := range result.Addons {
		for _, f := range a.Findings {
			lines = append(lines, fmt.Sprintf("%s: %s: %s", f.Code, f.Object, f.Message))
		}
	}
	return lines
}
