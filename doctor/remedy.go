package doctor

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"addonctl.dev/addonctl/doctor/internal/finding"
	"addonctl.dev/addonctl/doctor/snapshot"
)

// manifestsOf holds the objects that are written in files, by the command that would edit each in a cluster.
type manifestsOf map[string]*snapshot.Meta

func manifestsIn(s *snapshot.Snapshot) manifestsOf {
	written := manifestsOf{}
	if s.Observed() {
		return written
	}
	for meta := range s.All() {
		if meta.Origin != nil && meta.Created.IsZero() {
			written[finding.Kubectl("edit", meta.Key)] = meta
		}
	}
	return written
}

var change = regexp.MustCompile(`^(kubectl (?:-n \S+ )?)(edit|patch|delete) (\S+)(?: --type=(merge|json))?(?: -p '([^']*)')?$`)

// reword turns the commands of a remedy into changes to files, since the next sync would undo a change in the cluster.
// A remedy with a step that no file can take stays as it is.
func (m manifestsOf) reword(remedy string) string {
	lines := strings.Split(remedy, "\n")
	for i, line := range lines {
		if !strings.HasPrefix(line, "kubectl ") {
			continue
		}
		match := change.FindStringSubmatch(line)
		if match == nil || m[match[1]+"edit "+match[3]] == nil {
			return remedy
		}
		verb, patchType, patch, place := match[2], match[4], match[5], placeOf(m[match[1]+"edit "+match[3]])
		switch verb {
		case "edit":
			lines[i] = "Edit " + place + "."
		case "delete":
			lines[i] = "Remove " + place + "."
		default:
			edits := editsOf(patchType, patch)
			if len(edits) == 0 {
				return remedy
			}
			lines[i] = "In " + place + ":\n  " + strings.Join(edits, "\n  ")
		}
	}
	return strings.Join(lines, "\n")
}

func placeOf(meta *snapshot.Meta) string {
	place := fmt.Sprintf("the %s at %s:%d", meta.Kind.Name(), meta.Origin.File, meta.Origin.Line)
	if meta.Origin.Build != "" {
		place += " (or a patch or value that changes it)"
	}
	return place
}

func editsOf(patchType, patch string) (edits []string) {
	if patchType != "json" {
		return merges("", json.RawMessage(patch), patchType == "")
	}
	var operations []struct {
		Op, Path string
		Value    json.RawMessage
	}
	if json.Unmarshal([]byte(patch), &operations) != nil {
		return nil
	}
	for _, operation := range operations {
		path := ""
		for step := range strings.SplitSeq(strings.TrimPrefix(operation.Path, "/"), "/") {
			path = below(path, strings.NewReplacer("~1", "/", "~0", "~").Replace(step))
		}
		if list, appends := strings.CutSuffix(path, ".-"); appends {
			edits = append(edits, fmt.Sprintf("add to %s: %s", list, operation.Value))
		} else if operation.Op != "test" {
			edits = append(edits, edit(path, operation.Value))
		}
	}
	return edits
}

// merges lists the fields that a merge patch changes. A strategic one finds the items of a list by their name.
func merges(path string, value json.RawMessage, strategic bool) (edits []string) {
	var fields map[string]json.RawMessage
	var items []map[string]json.RawMessage
	switch {
	case json.Unmarshal(value, &fields) == nil && len(fields) > 0:
		for _, key := range slices.Sorted(maps.Keys(fields)) {
			edits = append(edits, merges(below(path, key), fields[key], strategic)...)
		}
	case strategic && json.Unmarshal(value, &items) == nil && len(items) > 0:
		for _, item := range items {
			named := fmt.Sprintf("%s[name=%s]", path, strings.Trim(string(item["name"]), `"`))
			for _, key := range slices.Sorted(maps.Keys(item)) {
				if key == "$patch" {
					edits = append(edits, edit(named, nil))
				} else if key != "name" {
					edits = append(edits, merges(below(named, key), item[key], strategic)...)
				}
			}
		}
	default:
		edits = []string{edit(path, value)}
	}
	return edits
}

func below(path, step string) string {
	if _, err := strconv.Atoi(step); err == nil {
		return path + "[" + step + "]"
	}
	if strings.Contains(step, ".") {
		return fmt.Sprintf("%s[%q]", path, step)
	}
	return strings.TrimPrefix(path+"."+step, ".")
}

// edit leaves the value as JSON, which is YAML too, and keeps the quotes of "Off".
func edit(path string, value json.RawMessage) string {
	if len(value) == 0 || string(value) == "null" {
		return "remove " + path
	}
	return fmt.Sprintf("set %s: %s", path, value)
}
