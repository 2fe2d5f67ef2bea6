package chart

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"helm.sh/helm/v3/pkg/registry"
)

func requireVersion(t *testing.T, source Source, want string) *Archive {
	t.Helper()
	archive, err := Fetch(t.Context(), source)
	require.NoError(t, err)
	require.Equal(t, want, archive.Version)
	return archive
}

func requireRefused(t *testing.T, source Source, parts ...string) {
	t.Helper()
	_, err := Fetch(t.Context(), source)
	requireUnusable(t, err, parts...)
}

func requireOutage(t *testing.T, err error, want string) {
	t.Helper()
	var outage *OutageError
	require.ErrorAs(t, err, &outage)
	assert.ErrorContains(t, err, want)
	assert.NotContains(t, err.Error(), demoPassword)
	_, isRefusal := errors.AsType[*Error](err)
	assert.False(t, isRefusal)
}

// eachServer runs a test on a repository and on registries that hold the same versions behind a login. The source has no login.
func eachServer(t *testing.T, test func(t *testing.T, server chartServer, source Source)) {
	versions := []string{"1.2.0", "1.10.0", "v1.3.0", "1.4.0+build", "2.0.0-rc.1"}
	t.Run("repository", func(t *testing.T) {
		isolateHelm(t)
		server := serveTLS(t, behindLogin(http.StripPrefix("/charts", serveFolder(repositoryFolder(t, "", versions...)))))
		test(t, server, Source{Chart: "demo", Repo: server.URL + "/charts"})
	})
	for name, guard := range map[string]func(http.Handler) http.Handler{"registry": behindLogin, "registry with tokens": behindToken} {
		t.Run(name, func(t *testing.T) {
			isolateHelm(t)
			server := serveTLS(t, guard(emptyRegistry()))
			for _, version := range versions {
				server.push(t, version)
			}
			test(t, server, Source{Chart: "oci://" + server.host + "/charts/demo"})
		})
	}
}

func TestFetchChoosesTheVersion(t *testing.T) {
	eachServer(t, func(t *testing.T, server chartServer, source Source) {
		source = server.loggedIn(source)
		for constraint, want := range map[string]string{
			"": "1.10.0", "1.2.0": "1.2.0", "1.2": "1.2.0", "~1.3": "v1.3.0", "1.3.0": "v1.3.0", "v1.3.0": "v1.3.0",
			"1.4.0+build": "1.4.0+build", "<1.5": "1.4.0+build", ">0.0.0-0": "2.0.0-rc.1",
		} {
			source.Version = constraint
			assert.Equal(t, demoFiles(want).tgz(t), requireVersion(t, source, want).Data)
		}
		source.Version = "3.0.0"
		requireRefused(t, source, `no version meets "3.0.0"`, "such as 2.0.0-rc.1, 1.10.0")
		source.Chart += "-typo"
		requireRefused(t, source, "has no such chart")
	})
}

func TestFetchChecksTheDigest(t *testing.T) {
	eachServer(t, func(t *testing.T, server chartServer, source Source) {
		source = server.loggedIn(source)
		source.Version, source.Digest = "1.2.0", DigestOf(demoFiles("1.2.0").tgz(t))
		requireVersion(t, source, "1.2.0")
		source.Version = "1.10.0"
		requireRefused(t, source, "its digest is "+DigestOf(demoFiles("1.10.0").tgz(t)), "not "+source.Digest)
	})
}

func TestFetchUsesAPullSecret(t *testing.T) {
	eachServer(t, func(t *testing.T, server chartServer, source Source) {
		// The manager has no home and no disk to write to.
		t.Setenv("TMPDIR", os.DevNull)
		t.Setenv("HOME", os.DevNull)
		source.RemoteOnly = true
		with := func(data map[string]string) Source {
			data["ca.crt"] = server.ca
			source.Login = pullSecret(data)
			return source
		}
		requireRefused(t, source, "is not trusted", "--ca-file")
		requireVersion(t, with(map[string]string{"username": demoUser, "password": demoPassword}), "1.10.0")
		requireVersion(t, with(map[string]string{".dockerconfigjson": dockerConfig("https://"+server.host, demoPassword)}), "1.10.0")

		requireRefused(t, with(map[string]string{}), "refuses the login", "pull Secret")
		requireRefused(t, with(map[string]string{"username": demoUser, "password": demoPassword + "-old"}), "refuses the login")
		requireRefused(t, with(map[string]string{".dockerconfigjson": dockerConfig("other.example.com", demoPassword)}), "refuses the login")
		requireRefused(t, with(map[string]string{".dockerconfigjson": demoPassword}), "platform/charts has an invalid .dockerconfigjson")
		source.Login = pullSecret(map[string]string{"token": demoPassword})
		requireRefused(t, source, "platform/charts holds no login")
	})
}

func TestOnlyTheCLIUsesHelmsLogins(t *testing.T) {
	eachServer(t, func(t *testing.T, server chartServer, source Source) {
		putFile(t, os.Getenv("HELM_REGISTRY_CONFIG"), dockerConfig(server.host, demoPassword))
		putFile(t, os.Getenv("HELM_REPOSITORY_CONFIG"),
			fmt.Sprintf("repositories: [{name: team, url: '%s/charts/', username: %s, password: %s}]", server.URL, demoUser, demoPassword))
		source.CAFile = server.caFile
		requireVersion(t, source, "1.10.0")
		source.RemoteOnly = true
		requireRefused(t, source, "refuses the login")
	})
}

func TestFetchKnowsHelmsRepositoriesByName(t *testing.T) {
	isolateHelm(t)
	server := serveTLS(t, behindLogin(serveFolder(repositoryFolder(t, "", "1.0.0"))))
	putFile(t, os.Getenv("HELM_REPOSITORY_CONFIG"),
		fmt.Sprintf("repositories: [{name: team, url: 'https://%s:%s@%s', caFile: %s}]", demoUser, demoPassword, server.host, server.caFile))
	source := Source{Chart: "team/demo"}
	requireVersion(t, source, "1.0.0")
	requireVersion(t, Source{Chart: server.URL + "/demo-1.0.0.tgz"}, "1.0.0")

	resolved, err := source.Resolved()
	require.NoError(t, err)
	assert.Equal(t, Source{Chart: "demo", Repo: server.URL}, resolved)
	assert.False(t, source.Remote())
	assert.True(t, resolved.Remote())
	requireRefused(t, Source{Chart: "team/demo", RemoteOnly: true}, "the manager reads only URLs")
}

func TestFetchReportsAnOutage(t *testing.T) {
	eachServer(t, func(t *testing.T, server chartServer, source Source) {
		server.Close()
		_, err := Fetch(t.Context(), server.loggedIn(source))
		requireOutage(t, err, server.host+" is not available")
	})
}

// eachBrokenDownload serves an index and a manifest as usual, and gives every download to the handler.
func eachBrokenDownload(t *testing.T, broken http.HandlerFunc, test func(t *testing.T, source Source)) {
	isolateHelm(t)
	files, oci := serveFolder(repositoryFolder(t, "", "1.0.0")), emptyRegistry()
	layer := DigestOf(demoFiles("1.0.0").tgz(t))
	server := serveTLS(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch path := r.URL.Path; {
		case r.Method == http.MethodGet && (strings.HasSuffix(path, ".tgz") || strings.HasSuffix(path, layer)):
			broken(w, r)
		case strings.HasPrefix(path, "/v2/"):
			oci.ServeHTTP(w, r)
		default:
			files.ServeHTTP(w, r)
		}
	}))
	server.push(t, "1.0.0")
	t.Run("repository", func(t *testing.T) {
		test(t, server.loggedIn(Source{Chart: "demo", Repo: server.URL + "?token=" + demoPassword}))
	})
	t.Run("registry", func(t *testing.T) {
		test(t, server.loggedIn(Source{Chart: "demo", Repo: "oci://" + server.host + "/charts"}))
	})
}

func TestABrokenDownloadIsAnOutage(t *testing.T) {
	for want, handler := range map[string]http.HandlerFunc{
		"503 Service Unavailable": func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) },
		"429 Too Many Requests":   func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusTooManyRequests) },
		"unexpected EOF": func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, "half")
			_ = http.NewResponseController(w).Flush()
			panic(http.ErrAbortHandler)
		},
	} {
		eachBrokenDownload(t, handler, func(t *testing.T, source Source) {
			_, err := Fetch(t.Context(), source)
			requireOutage(t, err, want)
		})
	}
}

func TestAStalledFetchEnds(t *testing.T) {
	var onStall atomic.Pointer[context.CancelFunc]
	stall := func(_ http.ResponseWriter, r *http.Request) {
		(*onStall.Load())()
		<-r.Context().Done()
	}
	eachBrokenDownload(t, stall, func(t *testing.T, source Source) {
		ctx, cancel := context.WithCancel(t.Context())
		onStall.Store(&cancel)
		_, err := Fetch(ctx, source)
		assert.Equal(t, context.Canceled, err)

		_, err = fetchWithin(t.Context(), source, 200*time.Millisecond)
		requireOutage(t, err, "did not arrive within 200ms")
	})
}

func TestADownloadPastTheLimitIsCutOff(t *testing.T) {
	isolateHelm(t)
	server := serveTLS(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/endless.tgz" {
			w.Header().Set("Content-Length", fmt.Sprint(MaxIndexBytes+1))
			return
		}
		for err := error(nil); err == nil; {
			_, err = w.Write(make([]byte, 1<<16))
		}
	}))
	requireRefused(t, server.loggedIn(Source{Chart: server.URL + "/endless.tgz"}), "limit of 16 MiB")
	requireRefused(t, server.loggedIn(Source{Chart: "demo", Repo: server.URL}), "index is larger than the limit of 64 MiB")
	requireRefused(t, server.loggedIn(Source{Chart: "oci://" + server.host + "/demo:1.0.0"}), "limit of 16 MiB")
}

func TestFetchRefusesABadRepository(t *testing.T) {
	isolateHelm(t)
	dir := repositoryFolder(t, "", "1.0.0", "1.1.0", "1.2.0")
	server := serveTLS(t, serveFolder(dir))
	putFile(t, filepath.Join(dir, "demo-1.0.0.tgz"), string(demoFiles("1.0.0").with("values.yaml", "replicas: 9").tgz(t)))
	require.NoError(t, os.Remove(filepath.Join(dir, "demo-1.1.0.tgz")))
	putFile(t, filepath.Join(dir, "site/index.yaml"), "<html></html>")
	putFile(t, filepath.Join(dir, "local/index.yaml"),
		"{apiVersion: v1, entries: {demo: [{version: 1.2.0, urls: ['file://"+dir+"/demo-1.2.0.tgz']}]}}")
	for want, source := range map[string]Source{
		"but the index lists":     {Chart: "demo", Repo: server.URL, Version: "1.0.0"},
		"there is no archive at":  {Chart: "demo", Repo: server.URL + "?token=" + demoPassword, Version: "1.1.0"},
		"there is no index.yaml":  {Chart: "demo", Repo: server.URL + "/typo"},
		"is not the index":        {Chart: "demo", Repo: server.URL + "/site"},
		"not file://":             {Chart: "demo", Repo: server.URL + "/local", RemoteOnly: true},
		"the URL holds a login":   {Chart: "demo", Repo: "https://ada:" + demoPassword + "@" + server.host},
		"the URL is invalid":      {Chart: "demo", Repo: "https://ada:" + demoPassword + "/1@" + server.host},
		"write one such as https": {Chart: "demo", Repo: "charts"},
		`does not meet "2.x"`:     {Chart: server.URL + "/demo-1.2.0.tgz", Version: "2.x"},
	} {
		t.Run(want, func(t *testing.T) { requireRefused(t, server.loggedIn(source), want) })
	}
}

func TestTheLoginStaysWithItsHost(t *testing.T) {
	isolateHelm(t)
	withoutAuthorization := func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			assert.Empty(t, r.Header.Get("Authorization"))
			assert.NotContains(t, r.Referer(), demoPassword)
			next.ServeHTTP(w, r)
		})
	}
	mirror := serveTLS(t, withoutAuthorization(serveFolder(repositoryFolder(t, "", "1.0.0"))))

	linking := serveTLS(t, behindLogin(serveFolder(repositoryFolder(t, mirror.URL, "1.0.0"))))
	requireVersion(t, linking.loggedIn(Source{Chart: "demo", Repo: linking.URL}), "1.0.0")

	eachBrokenDownload(t, http.RedirectHandler(mirror.URL+"/demo-1.0.0.tgz", http.StatusFound).ServeHTTP, func(t *testing.T, source Source) {
		requireVersion(t, source, "1.0.0")
	})

	// This registry would take the login, but the user gave it for the repository.
	oci := serveTLS(t, behindLogin(emptyRegistry()))
	oci.push(t, "1.0.0")
	index := fileSet{"index.yaml": "{apiVersion: v1, entries: {demo: [{version: 1.0.0, urls: ['oci://" + oci.host + "/charts/demo:1.0.0']}]}}"}
	pointing := serveTLS(t, serveFolder(index.folder(t)))
	source := pointing.loggedIn(Source{Chart: "demo", Repo: pointing.URL})
	requireRefused(t, source, oci.host+" refuses the login")
	source.Login = pullSecret(map[string]string{".dockerconfigjson": dockerConfig(oci.host, demoPassword)})
	requireVersion(t, source, "1.0.0")
}

func TestSameServer(t *testing.T) {
	for _, c := range []struct {
		home, target string
		want         bool
	}{
		{"https://example.com", "https://EXAMPLE.com:443/a", true},
		{"http://example.com", "https://example.com", true},
		{"https://example.com", "http://example.com", false},
		{"https://example.com", "https://cdn.example.com", false},
	} {
		home, _ := url.Parse(c.home)
		target, _ := url.Parse(c.target)
		assert.Equal(t, c.want, sameServer(home, target), c)
	}
}

func TestFetchPinsAManifest(t *testing.T) {
	isolateHelm(t)
	server := serveTLS(t, emptyRegistry())
	manifest := server.push(t, "1.0.0")
	server.push(t, "2.0.0")
	chart := "oci://" + server.host + "/charts/demo"
	for _, source := range []Source{
		{Chart: chart, Version: "1.0.0", Digest: manifest}, {Chart: chart + ":1.0.0"}, {Chart: chart + "@" + manifest},
		{Chart: chart + ":2.0.0@" + manifest},
	} {
		assert.Equal(t, manifest, requireVersion(t, server.loggedIn(source), "1.0.0").ManifestDigest)
	}
	requireRefused(t, server.loggedIn(Source{Chart: chart, Digest: manifest}), "its manifest's is", "not "+manifest)
	requireRefused(t, server.loggedIn(Source{Chart: chart + ":3.0.0"}), "no such chart or version")
	requireRefused(t, server.loggedIn(Source{Chart: chart + "/UPPER"}), "the reference is invalid")
}

func TestPlainHTTPMustBeAskedFor(t *testing.T) {
	isolateHelm(t)
	oci := emptyRegistry()
	serveTLS(t, oci).push(t, "1.0.0")
	plain := httptest.NewServer(oci)
	defer plain.Close()
	source := Source{Chart: "oci://" + plain.Listener.Addr().String() + "/charts/demo"}
	requireRefused(t, source, "--plain-http")
	source.PlainHTTP = true
	requireVersion(t, source, "1.0.0")
}

func TestVerifyChecksProvenance(t *testing.T) {
	isolateHelm(t)
	signer, keyring := newSigner(t)
	_, otherKeyring := newSigner(t)
	dir := repositoryFolder(t, "", "1.0.0", "2.0.0", "3.0.0")
	repository, oci := serveTLS(t, serveFolder(dir)), serveTLS(t, emptyRegistry())
	// 1.0.0 is signed, 2.0.0 is not, and 3.0.0 was changed after it was signed.
	oci.push(t, "2.0.0")
	for version, signed := range map[string]fileSet{"1.0.0": demoFiles("1.0.0"), "3.0.0": demoFiles("3.0.0").with("values.yaml", "")} {
		name := "demo-" + version + ".tgz"
		signature, err := signer.ClearSign(putFile(t, filepath.Join(t.TempDir(), name), string(signed.tgz(t))))
		require.NoError(t, err)
		putFile(t, filepath.Join(dir, name+".prov"), signature)
		oci.push(t, version, registry.PushOptProvData([]byte(signature)))
	}
	for name, at := range map[string]func(version string) Source{
		"file":       func(v string) Source { return Source{Chart: filepath.Join(dir, "demo-"+v+".tgz")} },
		"repository": func(v string) Source { return Source{Chart: "demo", Repo: repository.URL, Version: v} },
		"registry":   func(v string) Source { return Source{Chart: "oci://" + oci.host + "/charts/demo", Version: v} },
	} {
		t.Run(name, func(t *testing.T) {
			verified := func(version, keyring string) Source {
				source := repository.loggedIn(at(version))
				source.Verify, source.Keyring = true, keyring
				return source
			}
			requireVersion(t, verified("1.0.0", keyring), "1.0.0")
			requireRefused(t, verified("1.0.0", otherKeyring), "fails verification", "unknown entity")
			requireRefused(t, verified("1.0.0", keyring+".typo"), "--keyring")
			requireRefused(t, verified("2.0.0", keyring), "no provenance file")
			requireRefused(t, verified("3.0.0", keyring), "sha256 sum does not match")
		})
	}
}

func TestOnlyTheCLIRunsHelmsPlugins(t *testing.T) {
	plugin := filepath.Join(isolateHelm(t), "plugins", "bucket")
	putFile(t, filepath.Join(plugin, "plugin.yaml"), "{name: bucket, version: 1.0.0, downloaders: [{command: get, protocols: [bucket]}]}")
	putFile(t, filepath.Join(plugin, "get"), "#!/bin/sh\ncat '"+repositoryFolder(t, "", "1.0.0")+"'/\"${4##*/}\"\n")
	source := Source{Chart: "demo", Repo: "bucket://charts"}
	requireVersion(t, source, "1.0.0")
	source.RemoteOnly = true
	requireRefused(t, source, "not bucket://")
	requireRefused(t, Source{Chart: "demo", Repo: "unknown://charts"}, "no Helm plugin reads unknown://")
}

func TestIndexedVersionsReadsEveryLayout(t *testing.T) {
	for name, index := range map[string]string{
		"others unparsed":  "apiVersion: v1\nentries:\n  a:\n  - {{{\n  demo:\n  - version: 1.0.0\n    urls:\n    - u\n  z:\n  - {{{\n",
		"indented":         "---\nentries:\n    a: []\n    \"demo\":\n        - version: 1.0.0\n          urls: [u]\napiVersion: v1",
		"anchors":          "apiVersion: v1\nentries:\n  a:\n  - urls: &urls [u]\n  demo:\n  - version: 1.0.0\n    urls: *urls\n",
		"unusable entries": "apiVersion: v1\nentries:\n  demo:\n  -\n  - version: 2.0.0\n  - {version: 1.0.0, urls: [u]}\n",
		"a flawed field":   "apiVersion: v1\nentries:\n  demo:\n  - {version: 1.0.0, urls: [u], appVersion: 1.5}\n",
		"JSON":             `{"apiVersion": "v1", "entries": {"demo": [{"version": "1.0.0", "urls": ["u"]}]}}`,
	} {
		t.Run(name, func(t *testing.T) {
			versions, err := indexedVersions([]byte(index), "demo")
			require.NoError(t, err)
			require.Len(t, versions, 1)
			assert.Equal(t, "1.0.0", versions[0].Version)
			assert.Equal(t, []string{"u"}, versions[0].URLs)
		})
	}
}
