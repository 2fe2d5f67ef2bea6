package declared

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/internal/shell"
)

var (
	roots      = []string{"api", "apis", "healthz", "livez", "readyz", "version", "openapi"}
	parameters = []string{"labelSelector", "fieldSelector", "metricLabelSelector", "limit"}
	// streams reach past the API server, or never end.
	streams = []string{"proxy", "exec", "attach", "portforward", "log", "watch"}
)

// get is a read of the API server.
type get struct {
	path   string
	target target
	expect expectation
}

// target is what a path names. It is zero for a path that names no resource.
type target struct {
	group, resource, namespace, name string
}

func newGet(spec *v1alpha1.GetProof, at *field.Path) (*get, []Problem) {
	expect, problems := newExpectation(spec.Expect, at.Child("expect"))
	t, err := parsePath(spec.Path)
	if err != nil {
		problems = append(problems, Problem{at.Child("path"), err.Error()})
	}
	return &get{spec.Path, t, expect}, problems
}

func parsePath(text string) (target, error) {
	const cure = ": write a path of the API server, such as /apis/cert-manager.io/v1/clusterissuers"
	written, query, _ := strings.Cut(text, "?")
	written = strings.TrimSuffix(written, "/")
	// Escapes and dots could hide a segment from the checks below.
	if _, err := url.ParseRequestURI(text); err != nil || written != path.Clean("/"+written) || strings.ContainsAny(written, `%\# `) {
		return target{}, errors.New("it is not a plain, absolute path" + cure)
	}
	segments := strings.Split(written, "/")[1:]
	if !slices.Contains(roots, segments[0]) {
		return target{}, fmt.Errorf("it starts with none of /%s%s", strings.Join(roots, ", /"), cure)
	}
	asked, err := url.ParseQuery(query)
	if err != nil || strings.ContainsAny(query, "# ") {
		return target{}, errors.New("its query cannot be read: escape it as in a URL")
	}
	for _, key := range slices.Sorted(maps.Keys(asked)) {
		if !slices.Contains(parameters, key) {
			return target{}, fmt.Errorf("a proof cannot use the parameter %q: use only %s", key, strings.Join(parameters, ", "))
		}
	}
	switch {
	case segments[0] == "api" && len(segments) > 2:
		return parseResource("", segments[2:])
	case segments[0] == "apis" && len(segments) > 3:
		return parseResource(segments[1], segments[3:])
	}
	return target{}, nil
}

// parseResource reads the segments after the version: [namespaces/NAMESPACE/]RESOURCE[/NAME[/SUBRESOURCE...]].
func parseResource(group string, segments []string) (target, error) {
	t := target{group: group}
	if len(segments) > 2 && segments[0] == "namespaces" && segments[2] != "status" {
		t.namespace, segments = segments[1], segments[2:]
	}
	for i, segment := range segments {
		if i != 1 && slices.Contains(streams, segment) {
			return target{}, fmt.Errorf("a proof cannot use %s: read an object or a list", segment)
		}
	}
	t.resource = segments[0]
	if len(segments) > 1 {
		t.name = segments[1]
	}
	if len(segments) > 2 {
		t.resource += "/" + segments[2]
	}
	return t, nil
}

func (t target) rules() []rbacv1.PolicyRule {
	if t.resource == "" {
		return nil
	}
	rule := rbacv1.PolicyRule{APIGroups: []string{t.group}, Resources: []string{t.resource}, Verbs: []string{"list"}}
	if t.name != "" {
		rule.Verbs, rule.ResourceNames = []string{"get"}, []string{t.name}
	}
	return []rbacv1.PolicyRule{rule}
}

func (g *get) run(ctx context.Context, c addon.Cluster, _ string) outcome {
	request, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	body, err := c.Read(request, g.path)
	see := "kubectl get --raw " + shell.Quote(g.path)
	if err != nil {
		return g.refused(err, see)
	}
	var answer any
	if g.expect.program != nil && json.Unmarshal(body, &answer) != nil {
		answer = string(body)
	}
	return g.expect.judge(ctx, answer, see)
}

func (g *get) refused(err error, see string) outcome {
	code := statusCode(err)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return outcome{addon.Failed, fmt.Sprintf("%s gives no answer within %s", g.path, requestTimeout), "try it: " + see}
	case code == 0:
		return outcome{addon.Inconclusive, "the API server cannot be asked: " + err.Error(), "try again"}
	case code == http.StatusForbidden:
		// No policy sees a read, so this is about rights.
		return outcome{addon.NotPermitted, "it reads " + g.path, "grant the right to read " + g.path}
	}
	o := outcome{addon.Failed, fmt.Sprintf("%s answers %d %s", g.path, code, http.StatusText(code)), "see the answer: " + see}
	if code == http.StatusUnauthorized || code == http.StatusTooManyRequests {
		o.verdict = addon.Inconclusive
	}
	return o
}

// statusCode is zero for an error that is not the API server's answer.
func statusCode(err error) int {
	var status apierrors.APIStatus
	if !errors.As(err, &status) {
		return 0
	}
	return int(status.Status().Code)
}
