package kube

import (
	"cmp"
	"reflect"
	"strings"

	"github.com/pmezard/go-difflib/difflib"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"
)

// CertificateAnnotation ties a pod template to the certificate that it serves, so that a new one rolls the pods.
const CertificateAnnotation = "addonctl.dev/certificate"

const hidden = "(hidden)"

// Redact copies an object without its Secret data.
func Redact(o *Object) *Object {
	out := o.DeepCopy()
	if !Is(out, Secret) {
		return out
	}
	for _, field := range []string{"data", "stringData"} {
		data, _ := out.Object[field].(map[string]any)
		for key := range data {
			data[key] = hidden
		}
	}
	// Tools such as kubectl and kapp keep a copy of the whole object in an annotation.
	for key, value := range out.GetAnnotations() {
		if strings.HasPrefix(value, "{") || len(value) > 200 {
			Annotate(out, key, hidden)
		}
	}
	return out
}

// Diff shows how an object changes. Either side may be nil.
func Diff(before, after *Object) string {
	if reflect.DeepEqual(before, after) {
		return ""
	}
	name := Ref(cmp.Or(after, before)).String()
	diff, _ := difflib.GetUnifiedDiffString(difflib.UnifiedDiff{ // It writes to memory, and cannot fail.
		A: lines(before), B: lines(after), FromFile: name, ToFile: name, Context: 2,
	})
	return diff
}

func lines(o *Object) []string {
	if o == nil {
		return nil
	}
	shown := Redact(Content(o))
	unstructured.RemoveNestedField(shown.Object, "metadata", "annotations", corev1.LastAppliedConfigAnnotation)
	maskCertificates(shown.Object)
	text, err := yaml.Marshal(shown.Object)
	if err != nil {
		return []string{err.Error()}
	}
	return difflib.SplitLines(strings.TrimSuffix(string(text), "\n"))
}

// maskCertificates keeps diffs short, and the same in a dry run as in the real run, which issues another certificate.
func maskCertificates(node any) {
	switch node := node.(type) {
	case map[string]any:
		for key, child := range node {
			if key == "caBundle" || key == CertificateAnnotation {
				node[key] = "(certificate)"
			} else {
				maskCertificates(child)
			}
		}
	case []any:
		for _, child := range node {
			maskCertificates(child)
		}
	}
}
