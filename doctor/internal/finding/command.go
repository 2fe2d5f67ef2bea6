package finding

import (
	"encoding/json"
	"slices"
	"strings"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/snapshot"
	"addonctl.dev/addonctl/internal/shell"
)

// Command writes a command line, with each word quoted for a shell.
func Command(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = shell.Quote(word)
	}
	return strings.Join(quoted, " ")
}

// Kubectl writes a kubectl command on one object.
func Kubectl(verb string, key snapshot.Key, args ...string) string {
	words := []string{"kubectl"}
	if key.Namespace != "" {
		words = append(words, "-n", key.Namespace)
	}
	return Command(slices.Concat(words, strings.Fields(verb), []string{resource(key.Kind) + "/" + key.Name}, args)...)
}

func resource(kind snapshot.Kind) string {
	switch {
	case kind == snapshot.KindVPA:
		return "vpa"
	case kind == snapshot.KindHPA:
		return "hpa"
	case kind == snapshot.KindCRD:
		return "crd"
	case kind.Custom():
		return strings.ToLower(string(kind))
	}
	return strings.ToLower(kind.Name())
}

// Patch writes the command that sets the field at a dotted path.
func Patch[T string | int | snapshot.Reference](key snapshot.Key, path string, value T) string {
	patch := JSON(value)
	for _, field := range slices.Backward(strings.Split(strings.TrimPrefix(path, "."), ".")) {
		patch = "{" + JSON(field) + ":" + patch + "}"
	}
	return Kubectl("patch", key, "--type=merge", "-p", patch)
}

// JSON writes a value for a patch.
func JSON[T string | int | snapshot.Reference](value T) string {
	// These types always encode.
	data, _ := json.Marshal(value)
	return string(data)
}

// Ours reports whether addonctl installed an object.
func Ours(object *snapshot.Meta) bool { return object.Labels[addon.AddonLabel] != "" }

// Repair is the remedy for a fault of an object: a pass if addonctl installed it, or else the given one.
func Repair(object *snapshot.Meta, otherwise string) string {
	if !Ours(object) {
		return otherwise
	}
	return "Repair the add-on:\n" + Command("addonctl", "enable", object.Labels[addon.AddonLabel])
}
