package chart

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	helmchart "helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"
	"helm.sh/helm/v3/pkg/ignore"
	"sigs.k8s.io/yaml"
)

// packer writes a .tgz whose bytes depend only on the files' names and content. Helm's own holds the time.
type packer struct {
	packed  bytes.Buffer
	zipper  *gzip.Writer
	entries *tar.Writer
}

func newPacker() *packer {
	p := &packer{}
	p.zipper = gzip.NewWriter(&p.packed)
	p.entries = tar.NewWriter(p.zipper)
	return p
}

func (p *packer) add(name string, data []byte) error {
	if err := p.entries.WriteHeader(&tar.Header{Name: "chart/" + name, Mode: 0o644, Size: int64(len(data))}); err != nil {
		return err
	}
	_, err := p.entries.Write(data)
	if p.packed.Len() > MaxPackedBytes {
		return tooLargePacked()
	}
	return err
}

func (p *packer) finish() ([]byte, error) {
	err := cmp.Or(p.entries.Close(), p.zipper.Close())
	return p.packed.Bytes(), err
}

// chartFolder packs the files that Helm would load from a folder. Helm's loader would read them all before any limit is checked.
type chartFolder struct {
	root    string
	resolve resolver
	rules   *ignore.Rules
	size    tally
	packer  *packer
}

// resolver follows the links of a path, or refuses it.
type resolver func(path string) (string, error)

func packFolder(ctx context.Context, root string, resolve resolver) ([]byte, error) {
	if _, err := os.Stat(filepath.Join(root, chartutil.ChartfileName)); errors.Is(err, fs.ErrNotExist) {
		return nil, unusablef("Chart.yaml file is missing; name the folder that holds it")
	}
	var rules *ignore.Rules
	ignoreFile, err := resolve(filepath.Join(root, ignore.HelmIgnore))
	if err == nil {
		rules, err = ignore.ParseFile(ignoreFile)
	}
	if errors.Is(err, fs.ErrNotExist) {
		rules, err = ignore.Empty(), nil
	}
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", ignore.HelmIgnore, err)
	}
	rules.AddDefaults()
	f := chartFolder{root: root, resolve: resolve, rules: rules, packer: newPacker()}
	if err := f.addAll(ctx, ""); err != nil {
		return nil, err
	}
	return f.packer.finish()
}

func (f *chartFolder) addAll(ctx context.Context, dir string) error {
	entries, err := os.ReadDir(filepath.Join(f.root, dir))
	if err != nil {
		return err
	}
	for _, entry := range entries {
		// Git's own files differ in every clone.
		if entry.Name() == ".git" {
			continue
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := f.add(ctx, path.Join(dir, entry.Name())); err != nil {
			return err
		}
	}
	return nil
}

// add follows symbolic links, as Helm does.
func (f *chartFolder) add(ctx context.Context, name string) error {
	file, err := f.resolve(filepath.Join(f.root, name))
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	info, err := os.Stat(file)
	switch {
	case err != nil:
		return err
	case f.rules.Ignore(name, info):
		return nil
	case info.IsDir():
		if err := f.size.add(name, 0); err != nil {
			return err
		}
		return f.addAll(ctx, name)
	case !info.Mode().IsRegular():
		return unusablef("%s is not a regular file; remove it, or list it in .helmignore", name)
	}
	if err := f.size.add(name, info.Size()); err != nil {
		return err
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	return f.packer.add(name, data)
}

// FromHelmChart packs the JSON of the "chart" field of a Helm 3 or 4 release. If that had subcharts, the archive is Incomplete.
// Pass the release's manifests too: only they show a subchart that Chart.yaml does not list.
func FromHelmChart(stored []byte, manifests ...string) (*Archive, error) {
	var source helmchart.Chart
	if err := json.Unmarshal(stored, &source); err != nil {
		return nil, unreadableRelease(err)
	}
	if err := source.Validate(); err != nil {
		return nil, unreadableRelease(err)
	}
	files, err := storedFiles(&source)
	if err != nil {
		return nil, unreadableRelease(err)
	}
	p := newPacker()
	if hadSubcharts(&source, manifests) {
		p.zipper.Comment = incompleteMark
	}
	for _, file := range files {
		if err := p.add(file.Name, file.Data); err != nil {
			return nil, unreadableRelease(err)
		}
	}
	data, err := p.finish()
	if err != nil {
		return nil, unreadableRelease(err)
	}
	return Open(data)
}

func unreadableRelease(cause error) error {
	return unusablef("the chart in the Helm release cannot be used: %v; name the chart with --chart", cause)
}

// hadSubcharts also asks the lock files, because Helm strikes a disabled subchart from the metadata that it stores.
func hadSubcharts(source *helmchart.Chart, manifests []string) bool {
	locked := source.Lock != nil && len(source.Lock.Dependencies) > 0
	required := slices.ContainsFunc(source.Files, func(f *helmchart.File) bool { return f != nil && f.Name == "requirements.yaml" })
	rendered := slices.ContainsFunc(manifests, func(m string) bool { return strings.Contains(m, "# Source: "+source.Name()+"/charts/") })
	return len(source.Metadata.Dependencies) > 0 || locked || required || rendered
}

func storedFiles(source *helmchart.Chart) ([]*helmchart.File, error) {
	metadata, err := yaml.Marshal(source.Metadata)
	if err != nil {
		return nil, err
	}
	files := []*helmchart.File{{Name: chartutil.ChartfileName, Data: metadata}}
	if len(source.Values) > 0 {
		defaults, err := yaml.Marshal(source.Values)
		if err != nil {
			return nil, err
		}
		files = append(files, &helmchart.File{Name: chartutil.ValuesfileName, Data: defaults})
	}
	if len(source.Schema) > 0 {
		files = append(files, &helmchart.File{Name: chartutil.SchemafileName, Data: source.Schema})
	}
	files = slices.Concat(files, source.Templates, source.Files)
	return slices.DeleteFunc(files, func(f *helmchart.File) bool { return f == nil }), nil
}
