package patch

import (
	"context"
	"encoding/json"
	"path/filepath"

	"addonctl.dev/addonctl/doctor/snapshot"
	"addonctl.dev/addonctl/internal/document"
)

// Manifest says that a file holds an object with a pod template. Its namespace is empty if the file names none.
type Manifest struct {
	snapshot.Key
	File string
}

// Find lists the manifests in files and folders, each once, by however many paths it is reached.
func Find(_ context.Context, paths []string) ([]Manifest, error) {
	var found []Manifest
	seen := map[Manifest]bool{}
	err := document.Each(paths, nil, document.DumpLimits, func(d document.Document) error {
		key, isWorkload := keyOf(d.JSON)
		if !isWorkload {
			return nil
		}
		target, err := filepath.Abs(d.File)
		if err == nil {
			target, err = filepath.EvalSymlinks(target)
		}
		if same := (Manifest{key, target}); !seen[same] {
			seen[same] = true
			found = append(found, Manifest{key, d.File})
		}
		return err
	})
	return found, err
}

func keyOf(data []byte) (key snapshot.Key, isWorkload bool) {
	var object struct {
		APIVersion, Kind string
		Metadata         struct{ Namespace, Name string }
		Spec             struct {
			Template struct {
				Spec struct{ Containers []struct{} }
			}
			JobTemplate *struct{}
		}
	}
	if json.Unmarshal(data, &object) != nil {
		return key, false
	}
	key = snapshot.Key{Kind: snapshot.KindOf(object.APIVersion, object.Kind), Namespace: object.Metadata.Namespace, Name: object.Metadata.Name}
	return key, key.Name != "" && (object.Spec.Template.Spec.Containers != nil || object.Spec.JobTemplate != nil)
}
