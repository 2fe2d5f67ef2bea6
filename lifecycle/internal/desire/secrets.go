package desire

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
)

const (
	hidden = "(hidden)"
	// shortestHidden is the length below which a text is hidden only where it is a whole value. Any message holds a "1".
	shortestHidden = 4
	// shortestHiddenLine keeps the lines of a file in a Secret, such as "route:", from garbling every message.
	shortestHiddenLine = 12
)

// Secrets hides what some renders hold in Secrets, or have from valuesFrom. A nil among them hides nothing.
type Secrets []*Set

// mask holds the texts to hide.
type mask struct {
	whole    map[string]bool
	replacer *strings.Replacer
}

func newMask(texts []string) mask {
	whole := map[string]bool{}
	for _, text := range texts {
		inGo := strconv.Quote(text)
		inJSON, _ := json.Marshal(text) // Any text is JSON.
		for _, form := range []string{
			text, strings.TrimSpace(text), inGo[1 : len(inGo)-1], string(inJSON[1 : len(inJSON)-1]), strings.ReplaceAll(text, "'", "''"),
			url.QueryEscape(text), url.PathEscape(text), base64.StdEncoding.EncodeToString([]byte(text)),
		} {
			whole[form] = form != ""
		}
		for line := range strings.Lines(text) {
			if line := strings.TrimSpace(line); len(line) >= shortestHiddenLine {
				whole[line] = true
			}
		}
	}
	var pairs []string
	for _, text := range slices.SortedFunc(maps.Keys(whole), func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) }) {
		if len(text) >= shortestHidden {
			pairs = append(pairs, text, hidden)
		}
	}
	return mask{whole, strings.NewReplacer(pairs...)}
}

var base64Run = regexp.MustCompile(`[A-Za-z0-9+/]{8,}={0,2}`)

// hide also hides base64 that holds a secret among other text, as a user name with its password does.
func (m mask) hide(text string) string {
	if len(m.whole) == 0 {
		return text
	}
	return m.replacer.Replace(base64Run.ReplaceAllStringFunc(text, func(run string) string {
		decoded, _ := base64.StdEncoding.DecodeString(run) // What is no base64 decodes to less, or to nothing.
		if m.replacer.Replace(string(decoded)) != string(decoded) {
			return hidden
		}
		return run
	}))
}

func (s *Set) secretMask() mask {
	s.masked.Do(func() { s.mask = newMask(slices.Concat(s.Sensitive, s.secretData())) })
	return s.mask
}

// secretData lists the content of every key of every Secret.
func (s *Set) secretData() []string {
	var contents []string
	objects := slices.Clone(s.Released)
	for _, hook := range s.Hooks {
		objects = append(objects, hook.Object)
	}
	for _, o := range objects {
		if kube.Is(o, kube.Secret) {
			for _, content := range kube.As[corev1.Secret](o).Data {
				contents = append(contents, string(content))
			}
		}
	}
	return contents
}

// noteSensitive remembers all that came from valuesFrom, and each of the other values that went into a Secret.
func (s *Set) noteSensitive(from sources, own map[string]any) {
	contents := s.secretData()
	inSecret := slices.DeleteFunc(scalars(own), func(text string) bool {
		encoded := base64.StdEncoding.EncodeToString([]byte(text))
		return !slices.ContainsFunc(contents, func(content string) bool {
			return strings.Contains(content, text) || strings.Contains(content, encoded) ||
				base64.StdEncoding.EncodeToString([]byte(content)) == text
		})
	})
	s.Sensitive = slices.Compact(slices.Sorted(slices.Values(append(scalars(from.values), inSecret...))))
}

// scalars lists the texts and numbers inside a value.
func scalars(value any) []string {
	var all []string
	mapScalars(value, func(text string) string {
		all = append(all, text)
		return text
	})
	return slices.DeleteFunc(all, func(text string) bool { return text == "" })
}

// mapScalars copies a value of JSON with every text and number passed through edit. An unchanged number stays one.
func mapScalars(value any, edit func(string) string) any {
	switch value := value.(type) {
	case map[string]any:
		edited := make(map[string]any, len(value))
		for key, child := range value {
			edited[key] = mapScalars(child, edit)
		}
		return edited
	case []any:
		edited := make([]any, len(value))
		for i, item := range value {
			edited[i] = mapScalars(item, edit)
		}
		return edited
	case string:
		return edit(value)
	case float64, int64:
		text, _ := json.Marshal(value) // A number from JSON can be written again.
		if edited := edit(string(text)); edited != string(text) {
			return edited
		}
	}
	return value
}

// Text hides the secrets inside a message.
func (s Secrets) Text(text string) string {
	for _, set := range s {
		if set != nil && text != "" {
			text = set.secretMask().hide(text)
		}
	}
	return text
}

// Values copies values, or the content of an object, with the secrets hidden.
func (s Secrets) Values(values map[string]any) map[string]any {
	return mapScalars(values, func(text string) string {
		if slices.ContainsFunc(s, func(set *Set) bool { return set != nil && set.secretMask().whole[text] }) {
			return hidden
		}
		return s.Text(text)
	}).(map[string]any)
}

// Diff shows how an object changes, with the secrets hidden. Either side may be nil.
func (s Secrets) Diff(before, after *kube.Object) string {
	if reflect.DeepEqual(before, after) {
		return ""
	}
	hide := func(o *kube.Object) *kube.Object {
		if o == nil {
			return nil
		}
		out := &kube.Object{Object: s.Values(o.Object)}
		out.SetGroupVersionKind(o.GroupVersionKind())
		out.SetNamespace(o.GetNamespace())
		out.SetName(o.GetName())
		return out
	}
	if diff := kube.Diff(hide(before), hide(after)); diff != "" || kube.Digest(contentOf(before)) == kube.Digest(contentOf(after)) {
		return diff
	}
	return fmt.Sprintf("--- %[1]s\n+++ %[1]s\n@@ only what is hidden changes @@\n", kube.Ref(after))
}

func contentOf(o *kube.Object) *kube.Object {
	if o == nil {
		return nil
	}
	return kube.Content(o)
}

// Finding hides the secrets in what a finding quotes.
func (s Secrets) Finding(f addon.Finding) addon.Finding {
	f.Message, f.Detail = s.Text(f.Message), s.Text(f.Detail)
	return f
}

// Spec copies a spec with the secrets hidden.
func (s Secrets) Spec(spec record.Spec) record.Spec {
	if spec.Values != nil {
		spec.Values = s.Values(spec.Values)
	}
	spec.Patches, spec.ExtraObjects = slices.Clone(spec.Patches), slices.Clone(spec.ExtraObjects)
	for i, patch := range spec.Patches {
		spec.Patches[i].Patch = s.Text(patch.Patch)
	}
	for i, extra := range spec.ExtraObjects {
		o := &kube.Object{}
		_ = json.Unmarshal(extra.Raw, &o.Object) // What is no object is shown as an empty one.
		spec.ExtraObjects[i].Raw, _ = json.Marshal(s.Values(kube.Redact(o).Object))
	}
	return spec
}

// HoldsHidden reports whether a spec comes from Spec, and has lost something there.
func HoldsHidden(spec record.Spec) bool {
	raw, _ := json.Marshal(spec) // All of it comes from JSON.
	return bytes.Contains(raw, []byte(hidden))
}

// Error hides the secrets in an error's message, and keeps its type.
func (s Secrets) Error(err error) error {
	if err == nil || s.Text(err.Error()) == err.Error() {
		return err
	}
	return hiddenError{s.Text(err.Error()), err}
}

type hiddenError struct {
	message string
	cause   error
}

func (e hiddenError) Error() string { return e.message }

func (e hiddenError) Unwrap() error { return e.cause }

// SensitiveIn lists the texts of a spec's own values that the render hides.
func (s *Set) SensitiveIn(spec record.Spec) []string {
	own := scalars(spec.Values)
	return slices.DeleteFunc(slices.Clone(s.Sensitive), func(text string) bool { return !slices.Contains(own, text) })
}
