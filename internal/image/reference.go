package image

import "strings"

// isHost tells a registry from the first part of a name on Docker Hub, as container runtimes do.
func isHost(part string) bool { return part == "localhost" || strings.ContainsAny(part, ".:") }

// InMirror is the reference that a built-in chart renders when its image.registry is the mirror.
func InMirror(reference, mirror string) string {
	if host, path, _ := strings.Cut(reference, "/"); isHost(host) && path != "" {
		reference = path
	}
	return strings.TrimSuffix(mirror, "/") + "/" + reference
}

// TagOf returns the tag of a reference, or "".
func TagOf(reference string) string {
	name, _, _ := strings.Cut(reference, "@")
	_, tag, _ := strings.Cut(name[strings.LastIndex(name, "/")+1:], ":")
	return tag
}
