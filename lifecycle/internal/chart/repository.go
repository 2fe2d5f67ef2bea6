package chart

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"path"
	"strings"

	helmchart "helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/cli"
	"helm.sh/helm/v3/pkg/getter"
	"helm.sh/helm/v3/pkg/registry"
	"helm.sh/helm/v3/pkg/repo"
	"sigs.k8s.io/yaml"
)

// MaxIndexBytes limits the index.yaml of a repository.
const MaxIndexBytes = 64 << 20

var errNoSuchFile = errors.New("not found")

func (f *fetcher) fromRepository(ctx context.Context) (download, error) {
	entry, err := f.findInIndex(ctx)
	if err != nil {
		return download{}, err
	}
	address, err := repo.ResolveReferenceURL(f.Repo, entry.URLs[0])
	if err != nil {
		return download{}, unusablef("the index has an invalid URL for version %s; tell the repository's owner", entry.Version)
	}
	f.Version = entry.Version
	got, err := f.fromURL(ctx, address)
	if err != nil {
		return download{}, err
	}
	if listed := "sha256:" + strings.TrimPrefix(strings.ToLower(entry.Digest), "sha256:"); entry.Digest != "" && !got.hasDigest(listed) {
		return download{}, unusablef("the archive of version %s has the digest %s, but the index lists %s; "+
			"one was changed after the other, so tell the repository's owner", entry.Version, DigestOf(got.data), listed)
	}
	return got, nil
}

func (f *fetcher) findInIndex(ctx context.Context) (*repo.ChartVersion, error) {
	address, err := repo.ResolveReferenceURL(f.Repo, "index.yaml")
	if err != nil {
		return nil, err
	}
	tooLarge := unusablef("the index is larger than the limit of %d MiB; name the URL of the chart's archive", MaxIndexBytes>>20)
	data, err := f.get(ctx, address, MaxIndexBytes, tooLarge)
	if errors.Is(err, errNoSuchFile) {
		return nil, unusablef("there is no index.yaml, so this is not a chart repository; check the URL")
	}
	if err != nil {
		return nil, err
	}
	versions, err := indexedVersions(data, f.Chart)
	if err != nil {
		return nil, unusablef("its index.yaml is not the index of a chart repository; check the URL")
	}
	if len(versions) == 0 {
		return nil, unusablef("the repository has no such chart; check its name")
	}
	index := repo.IndexFile{Entries: map[string]repo.ChartVersions{f.Chart: versions}}
	index.SortEntries()
	entry, err := index.Get(f.Chart, f.Version)
	if err != nil {
		var offered []string
		for _, version := range versions {
			offered = append(offered, version.Version)
		}
		return nil, noSuchVersion(f.Version, offered)
	}
	return entry, nil
}

// noSuchVersion takes the offered versions newest first.
func noSuchVersion(wanted string, offered []string) error {
	if len(offered) == 0 {
		return unusablef("it has no versions; check its name")
	}
	return unusablef("no version meets %q; name one that exists, such as %s",
		cmp.Or(wanted, "*"), strings.Join(offered[:min(len(offered), 5)], ", "))
}

// indexedVersions returns the usable entries of one chart. Helm's own loader reads only files.
func indexedVersions(data []byte, name string) (repo.ChartVersions, error) {
	var index struct {
		APIVersion string                     `json:"apiVersion"`
		Entries    map[string]json.RawMessage `json:"entries"`
	}
	var err error
	if json.Valid(data) {
		err = json.Unmarshal(data, &index)
	} else if yaml.Unmarshal(withoutOtherCharts(data, name), &index) != nil {
		// The chart's entries may use an anchor in another chart's.
		err = yaml.Unmarshal(data, &index)
	}
	if err != nil || index.APIVersion == "" {
		return nil, cmp.Or(err, repo.ErrNoAPIVersion)
	}
	// Only these fields are read, so that a flaw in another field of an old version blocks nothing.
	var entries []struct {
		Version string   `json:"version"`
		URLs    []string `json:"urls"`
		Digest  string   `json:"digest"`
	}
	if err := yaml.Unmarshal(index.Entries[name], &entries); err != nil {
		return nil, err
	}
	var versions repo.ChartVersions
	for _, entry := range entries {
		if len(entry.URLs) > 0 {
			metadata := &helmchart.Metadata{Name: name, Version: entry.Version}
			versions = append(versions, &repo.ChartVersion{Metadata: metadata, URLs: entry.URLs, Digest: entry.Digest})
		}
	}
	return versions, nil
}

// withoutOtherCharts drops lines by their indentation. Parsing all of a large index would take more memory than the manager has.
func withoutOtherCharts(index []byte, name string) []byte {
	var kept []byte
	inEntries, keep, nameIndent := false, true, 0
	for line := range bytes.Lines(index) {
		text := bytes.TrimSpace(line)
		indent := len(line) - len(bytes.TrimLeft(line, " "))
		switch {
		case len(text) == 0 || text[0] == '#' || text[0] == '-':
		case indent == 0:
			inEntries, keep = string(text) == "entries:", true
		case inEntries && (nameIndent == 0 || indent == nameIndent):
			key, _, _ := bytes.Cut(text, []byte(":"))
			nameIndent, keep = indent, string(bytes.Trim(key, `"' `)) == name
		}
		if keep {
			kept = append(kept, line...)
		}
	}
	return kept
}

func (f *fetcher) fromURL(ctx context.Context, address string) (download, error) {
	if registry.IsOCI(address) {
		return f.fromRegistry(ctx, address)
	}
	parsed, err := url.Parse(address)
	if err != nil {
		return download{}, err
	}
	got := download{fileName: path.Base(parsed.Path)}
	got.data, err = f.get(ctx, address, MaxPackedBytes, tooLargePacked())
	if errors.Is(err, errNoSuchFile) {
		return got, unusablef("there is no archive at %s; check the URL and the version", shown(address))
	}
	if err != nil || !f.Verify {
		return got, err
	}
	parsed.Path, parsed.RawPath = parsed.Path+".prov", parsed.EscapedPath()+".prov"
	got.provenance, err = f.get(ctx, parsed.String(), MaxPackedBytes, tooLargePacked())
	if errors.Is(err, errNoSuchFile) {
		return got, unsignedChart()
	}
	return got, err
}

func (f *fetcher) get(ctx context.Context, address string, maxBytes int64, tooLarge error) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	if scheme := request.URL.Scheme; scheme != "http" && scheme != "https" {
		return f.getByPlugin(ctx, scheme, address)
	}
	response, err := guardedClient(ctx, homeLogin{f}, maxBytes, tooLarge).Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	switch response.StatusCode {
	case http.StatusOK:
		return io.ReadAll(response.Body)
	case http.StatusNotFound:
		return nil, errNoSuchFile
	}
	return nil, statusError(response.Request.URL.Host, response.StatusCode)
}

// homeLogin decides on the login for each request, so that no redirect and no URL in an index takes it elsewhere.
type homeLogin struct{ *fetcher }

func (h homeLogin) RoundTrip(request *http.Request) (*http.Response, error) {
	// The client names the last URL as the referrer, with any token in its query.
	request = request.Clone(request.Context())
	request.Header.Del("Referer")
	if h.login.Username+h.login.Password != "" && sameServer(h.home, request.URL) {
		request.SetBasicAuth(h.login.Username, h.login.Password)
	}
	return h.transport.RoundTrip(request)
}

// sameServer allows a move from HTTP to HTTPS, and not the reverse.
func sameServer(home, target *url.URL) bool {
	host := func(u *url.URL) string {
		defaultPort := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
		return strings.ToLower(strings.TrimSuffix(u.Host, defaultPort))
	}
	return host(home) == host(target) && (target.Scheme == home.Scheme || target.Scheme == "https")
}

// getByPlugin runs one of Helm's downloader plugins, such as that for s3://. It has its own logins, and cannot be stopped.
func (f *fetcher) getByPlugin(ctx context.Context, scheme, address string) ([]byte, error) {
	if f.RemoteOnly {
		return nil, unusablef("the manager reads only http://, https:// and oci://, not %s://; "+
			"store the chart in the cluster with \"addonctl apply\"", scheme)
	}
	plugin, err := getter.All(cli.New()).ByScheme(scheme)
	if err != nil {
		return nil, unusablef("no Helm plugin reads %s://; install one, or use http://, https:// or oci://", scheme)
	}
	var data *bytes.Buffer
	done := make(chan error, 1)
	go func() {
		var err error
		data, err = plugin.Get(address)
		done <- err
	}()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case err := <-done:
		if err != nil {
			return nil, &OutageError{Host: shown(address), Cause: err}
		}
		return data.Bytes(), nil
	}
}
