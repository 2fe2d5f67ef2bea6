package patch

import (
	"context"
	"encoding/json"
	"path/filepath"

	"addonctl.dev/addonctl/doctor/folder"
	"addonctl.dev/addonctl/doctor/snapshot"
)

// Manifest says that a file holds an object with a pod template. Its namespace is empty if the file names none.
type Manifest struct {
	snapshot.Key
	File string
}

// Find lists the manifests in files and folders, each once, by however many paths it is reached.
// It passes over the files of a repository that are none, such as charts and their values.
func Find(ctx context.Context, paths []string) ([]Manifest, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	var found []Manifest
	seen := map[Manifest]bool{}
	_, err := folder.Each(ctx, paths, folder.Options{}, func(d folder.Object) error {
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
