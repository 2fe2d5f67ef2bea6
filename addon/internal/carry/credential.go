package carry

import (
	"regexp"
	"strings"
)

var (
	credentialName = regexp.MustCompile(`(?i)(password|passwd|secret|token|credentials?|(^|[-_./])(pass|pwd)|` +
		`(secret|licen[cs]e|api|app|access|private|signing|encryption)[-_]?key)$`)
	// credentialText finds a login in an address, a bearer token, and a password that is assigned in the text.
	credentialText = regexp.MustCompile(`(?i)://[^/@\s]+@|^[^/:@\s]+:[^/@\s]+@|\bbearer\s+\S|` +
		`(password|passwd|secret|token|api[-_]?key)"?\s*[=:]\s*"?[^\s"%{]`)
)

// holdsCredential goes by the name of a flag or a variable, and by its text. A reference or a path holds none.
func holdsCredential(name, text string) bool {
	text = variableReference.ReplaceAllString(text, "")
	return credentialName.MatchString(name) && text != "" && !strings.HasPrefix(text, "/") || credentialText.MatchString(text)
}

// setText carries a label or an annotation, unless anyone who reads the Addon would learn a credential from it.
func (t *Tuning) setText(text string, path ...string) {
	if key := path[len(path)-1]; credentialText.MatchString(text) {
		t.Lose("the annotation %s, since it holds a credential; set it through spec.valuesFrom", key)
		return
	}
	t.Set(text, path...)
}
