package drift

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"

	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

func TestYieldLeavesOthersTheirFields(t *testing.T) {
	object := func(text string) *kube.Object {
		o := &kube.Object{}
		require.NoError(t, utilyaml.Unmarshal([]byte(text), &o.Object))
		return o
	}
	ignore := func(paths ...string) Rules { return Rules{Ignore: []v1alpha1.Ignore{{Paths: paths}}} }
	const (
		secret = "apiVersion: v1, kind: Secret, "
		claim  = "apiVersion: v1, kind: PersistentVolumeClaim, "
	)
	changing, steady := ignore("/spec/a"), ignore("/spec/a")
	changing.Before, steady.Before = object("{spec: {a: 0}}"), object("{spec: {a: 1}}")
	elsewhere := Rules{Ignore: []v1alpha1.Ignore{{Target: &v1alpha1.Selector{Kind: "Other"}, Paths: []string{"/spec/a"}}}}
	for name, c := range map[string]struct {
		want, live string
		rules      Rules
		written    string
	}{
		"no rule":                   {"spec: {a: 1}", "spec: {a: 2}", Rules{}, "spec: {a: 1}"},
		"an ignored field":          {"spec: {a: 1, b: 1}", "spec: {a: 2, b: 2}", ignore("/spec/a"), "spec: {a: 2, b: 1}"},
		"one that was removed":      {"spec: {a: 1, b: 1}", "spec: {b: 2}", ignore("/spec/a"), "spec: {b: 1}"},
		"one that was added":        {"spec: {}", "spec: {m: {a: 2}}", ignore("/spec/m/a"), "spec: {m: {a: 2}}"},
		"an item and an escape":     {"l: [{a/b: 1}]", "l: [{a/b: 2}]", ignore("/l/0/a~1b", "/l/7/x"), "l: [{a/b: 2}]"},
		"the whole object":          {"spec: {a: 1}", "spec: {a: 2}", ignore(""), "spec: {a: 2}"},
		"another object's rule":     {"spec: {a: 1}", "spec: {a: 2}", elsewhere, "spec: {a: 1}"},
		"a change of that field":    {"spec: {a: 1}", "spec: {a: 2}", changing, "spec: {a: 1}"},
		"a change of another":       {"spec: {a: 1}", "spec: {a: 2}", steady, "spec: {a: 2}"},
		"replicas under an HPA":     {"spec: {replicas: 1}", "spec: {replicas: 5}", Rules{Autoscaled: true}, "spec: {replicas: 5}"},
		"a key left to be filled":   {secret + "data: {a: '', b: x}", "data: {a: z, b: z}", Rules{}, secret + "data: {a: z, b: x}"},
		"an adopted Secret":         {secret + "data: {a: x, b: x}", "data: {a: z}", Rules{KeepData: true}, secret + "data: {a: z, b: x}"},
		"a claim that was enlarged": {claim + "spec: {resources: 1}", "spec: {resources: 2}", Rules{}, claim + "spec: {resources: 2}"},
	} {
		want := object("{" + c.want + "}")
		assert.Equal(t, object("{"+c.written+"}"), Yield(want, object("{"+c.live+"}"), c.rules), name)
		assert.Equal(t, object("{"+c.want+"}"), want, "%s: the render must not change", name)
	}
}

func TestAZeroThatIsNotStoredIsNoOtherTemplate(t *testing.T) {
	workload := func(container string) *kube.Object {
		o := &kube.Object{}
		require.NoError(t, utilyaml.Unmarshal([]byte("{spec: {template: {spec: {containers: [{"+container+"}]}}}}"), &o.Object))
		return o
	}
	want := workload("image: a, livenessProbe: {initialDelaySeconds: 0}")
	assert.False(t, TemplateDiffers(want, workload("image: a, livenessProbe: {periodSeconds: 10}")))
	assert.True(t, TemplateDiffers(want, workload("image: b, livenessProbe: {periodSeconds: 10}")))
}
