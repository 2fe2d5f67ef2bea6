package chart

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/yaml"

	"addonctl.dev/addonctl/doctor/folder"
	"addonctl.dev/addonctl/internal/confine"
)

// BuildOverlay runs Kustomize in a renderer, within the limits of a render.
func BuildOverlay(ctx context.Context, job folder.Job) (*folder.Built, error) {
	output, err := Render(ctx, nil, Input{Overlay: &job})
	if err != nil {
		return nil, err
	}
	return output.Built, nil
}

// noNetwork is the transport of a renderer. Kustomize would fetch any path that is a URL.
// It cannot run git either, since a renderer has no PATH.
type noNetwork struct{}

func (noNetwork) RoundTrip(*http.Request) (*http.Response, error) {
	return nil, errors.New("nothing is fetched")
}

// kustomizeHere builds an overlay in the renderer. As in Flux, it may use any file of its repository, and no plugin.
func kustomizeHere(job *folder.Job) (*Output, error) {
	options := krusty.MakeDefaultOptions()
	options.LoadRestrictions = types.LoadRestrictionsNone
	files := &overlayFiles{FileSystem: filesys.MakeEmptyDirInMemory(), job: job}
	resources, err := krusty.MakeKustomizer(options).Run(files, job.Dir)
	if err != nil {
		return nil, files.explain(err)
	}
	size := 0
	for _, resource := range resources.Resources() {
		object := folder.BuiltObject{File: files.top}
		if origin, _ := resource.GetOrigin(); origin != nil && origin.Path+origin.ConfiguredIn != "" {
			object.File = filepath.Join(job.Dir, origin.Path, origin.ConfiguredIn)
		}
		if err := resource.SetOrigin(nil); err != nil {
			return nil, err
		}
		if object.JSON, err = resource.MarshalJSON(); err != nil {
			return nil, fmt.Errorf("%s: %w", object.File, err)
		}
		if size += len(object.JSON); size > MaxRenderSize {
			return nil, fmt.Errorf("the overlay builds more than %d MiB", MaxRenderSize>>20)
		}
		files.built.Objects = append(files.built.Objects, object)
	}
	slices.Sort(files.built.Lacks)
	files.built.Lacks = slices.Compact(files.built.Lacks)
	return &Output{Built: &files.built}, nil
}

// overlayFiles is the repository as Kustomize sees it. It reads with these two methods, and the others reach an empty file system.
type overlayFiles struct {
	filesys.FileSystem
	job *folder.Job
	// top is the overlay's own kustomization.
	top   string
	built folder.Built
	// fault is the first in a kustomization. Kustomize would only say that it found none.
	fault error
}

func (f *overlayFiles) CleanedAbs(path string) (filesys.ConfirmedDir, string, error) {
	resolved, err := f.job.Root.Resolve(path)
	if err != nil {
		return "", "", err
	}
	return filesys.MakeFsOnDisk().CleanedAbs(resolved)
}

func (f *overlayFiles) ReadFile(path string) ([]byte, error) {
	resolved, err := f.job.Root.Resolve(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if info, err := os.Stat(resolved); err != nil || !info.Mode().IsRegular() || info.Size() > MaxRenderSize {
		return nil, fmt.Errorf("%s is not a regular file of up to %d MiB", path, MaxRenderSize>>20)
	}
	data, err := os.ReadFile(resolved)
	if err == nil {
		// Of a file in UTF-16, Kustomize would read only the first document.
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	f.built.Read = append(f.built.Read, path)
	if err != nil || !slices.Contains(konfig.RecognizedKustomizationFileNames(), filepath.Base(path)) {
		return data, err
	}
	data, err = f.offline(path, data)
	if err != nil && f.fault == nil {
		f.fault = fmt.Errorf("%s: %w", path, err)
	}
	return data, err
}

// offline leaves out of a kustomization the objects that would need the network or a plugin, so that the rest can be built.
func (f *overlayFiles) offline(path string, data []byte) ([]byte, error) {
	var k types.Kustomization
	if err := k.Unmarshal(data); err != nil {
		return nil, err
	}
	k.FixKustomization()
	dir := filepath.Dir(path)
	if dir == f.job.Dir {
		f.top, k.BuildMetadata = path, []string{types.OriginAnnotations}
		apart := map[string]bool{}
		for _, entry := range f.job.Without {
			apart[entry] = true
		}
		k.Resources = slices.DeleteFunc(k.Resources, func(entry string) bool { return apart[entry] })
	}
	for _, entry := range slices.Concat(k.Resources, k.Components) {
		if err := f.reachable(dir, entry, slices.Contains(k.Components, entry)); err != nil {
			return nil, err
		}
	}
	k.Resources = slices.DeleteFunc(k.Resources, func(entry string) bool { return remoteEntry.MatchString(entry) && f.lack(entry) })
	k.Generators = slices.DeleteFunc(k.Generators, func(entry string) bool {
		return !f.isBuiltIn(dir, entry) && f.lack("a generator's plugin")
	})
	for _, chart := range k.HelmCharts {
		f.lack("the chart " + chart.Name)
	}
	// A schema would outlast the build, in Kustomize's globals. Validators change nothing.
	k.HelmCharts, k.HelmGlobals, k.OpenAPI, k.Validators = nil, nil, nil, nil
	for i := range k.SecretGenerator {
		f.dropAbsent(dir, &k.SecretGenerator[i].KvPairSources)
	}
	for i := range k.ConfigMapGenerator {
		f.dropAbsent(dir, &k.ConfigMapGenerator[i].KvPairSources)
	}
	if k.MetaData == nil {
		k.MetaData = &types.ObjectMeta{} // Kustomize refuses one that has become empty.
	}
	return yaml.Marshal(k)
}

var remoteEntry = regexp.MustCompile(`(?i)^([a-z]+://|git::|[a-z][a-z0-9-]*@|github\.com[/:])`)

// reachable names a plain cause, where Kustomize would list all that it has tried.
func (f *overlayFiles) reachable(dir, entry string, isComponent bool) error {
	if remoteEntry.MatchString(entry) {
		if isComponent {
			return fmt.Errorf("the component %s is remote, and nothing is fetched", entry)
		}
		return nil
	}
	_, err := f.job.Root.Resolve(filepath.Join(dir, entry))
	switch {
	case filepath.IsAbs(entry):
		return fmt.Errorf("%s: %w", entry, confine.ErrOutside)
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("there is no %s", entry)
	case err != nil:
		return fmt.Errorf("%s: %w", entry, err)
	}
	return nil
}

func (f *overlayFiles) lack(what string) bool {
	f.built.Lacks = append(f.built.Lacks, what)
	return true
}

var builtInPlugin = regexp.MustCompile(`apiVersion:\s*["']?` + konfig.BuiltinPluginApiVersion)

// isBuiltIn reports whether a generator, given inline or as a file, is one of Kustomize's own that needs no program.
func (f *overlayFiles) isBuiltIn(dir, entry string) bool {
	text := entry
	if !strings.Contains(entry, "\n") {
		data, _ := f.ReadFile(filepath.Join(dir, entry))
		text = string(data)
	}
	return builtInPlugin.MatchString(text) && !strings.Contains(text, "HelmChartInflationGenerator")
}

// dropAbsent lets a generator do without the files that are kept out of Git, such as .env.
func (f *overlayFiles) dropAbsent(dir string, sources *types.KvPairSources) {
	absent := func(entry string) bool {
		_, err := f.job.Root.Resolve(filepath.Join(dir, entry[strings.IndexByte(entry, '=')+1:]))
		return errors.Is(err, fs.ErrNotExist)
	}
	sources.FileSources = slices.DeleteFunc(sources.FileSources, absent)
	sources.EnvSources = slices.DeleteFunc(sources.EnvSources, absent)
}

// attempts is how Kustomize says that a folder was no file, before it says what is wrong in the folder.
var attempts = regexp.MustCompile(`(?s)^.*recursed (accumulation of|merging from) path '[^']*': `)

func (f *overlayFiles) explain(err error) error {
	if f.fault != nil {
		return f.fault
	}
	if len(f.built.Lacks) > 0 {
		return fmt.Errorf("it cannot be built without %s: nothing is fetched, and no plugin is run", f.built.Lacks[0])
	}
	return errors.New(strings.Join(strings.Fields(attempts.ReplaceAllString(err.Error(), "")), " "))
}
