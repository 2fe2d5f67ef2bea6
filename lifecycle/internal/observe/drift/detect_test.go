package drift

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestDifferences(t *testing.T) {
	for _, c := range []struct {
		want, have   string
		loose, exact []string
	}{
		{`a: {b: [1, {c: 2}]}`, `a: {b: [1, {c: 2}]}`, nil, nil},
		{`a: {b: [1, {c: 2}]}`, `a: {b: [1, {c: 3}]}`, []string{"a.b[1].c"}, []string{"a.b[1].c"}},
		{`a: [1]`, `a: [1, 2]`, []string{"a"}, []string{"a"}},
		{`a: {b: 1}`, `a: {b: 1, defaulted: 2}`, nil, []string{"a.defaulted"}},
		{`a: {b: false, c: ""}`, `a: {}`, nil, []string{"a.b", "a.c"}},
		{`a: false`, `a: true`, []string{"a"}, []string{"a"}},
		{`a: {b: 1}`, `a: null`, []string{"a.b"}, []string{"a"}},
		{`a: {resources: {cpu: 0.5}}`, `a: {resources: {cpu: 500m}}`, nil, []string{"a.resources.cpu"}},
		{`a: {labels: {cpu: "0.5"}}`, `a: {labels: {cpu: 500m}}`, []string{"a.labels.cpu"}, []string{"a.labels.cpu"}},
	} {
		want, have := fromYAML(t, c.want).Object, fromYAML(t, c.have).Object
		assert.Equal(t, c.loose, differences("", want, have, false), c)
		assert.Equal(t, c.exact, differences("", want, have, true), c)
	}
}

func TestImmutable(t *testing.T) {
	const (
		binding = "apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRoleBinding\n"
		service = "apiVersion: v1\nkind: Service\n"
		secret  = "apiVersion: v1\nkind: Secret\n"
	)
	for _, c := range []struct{ kind, desired, live, want string }{
		{deployment, `spec: {selector: {matchLabels: {a: b}}}`, `spec: {selector: {matchLabels: {a: b}}, replicas: 0}`, ""},
		{deployment, `spec: {selector: {matchLabels: {a: b}}}`, `spec: {selector: {matchLabels: {a: c}}}`, "spec.selector"},
		{binding, `roleRef: {name: a}`, `roleRef: {name: a, apiGroup: rbac.authorization.k8s.io}`, ""},
		{binding, `roleRef: {name: a}`, `roleRef: {name: b}`, "roleRef"},
		{service, `spec: {selector: {a: b}}`, `spec: {clusterIP: 10.0.0.1}`, ""},
		{service, `spec: {}`, `spec: {clusterIP: None}`, "spec.clusterIP"},
		{secret, `type: kubernetes.io/tls`, `type: Opaque`, "type"},
		{secret, `data: {a: b}`, `data: {a: c}`, ""},
		{secret, `data: {a: b}`, "data: {a: b}\nimmutable: true", "data"},
	} {
		assert.Equal(t, c.want, Immutable(fromYAML(t, c.kind+c.desired), fromYAML(t, c.kind+c.live)), c)
	}
}
