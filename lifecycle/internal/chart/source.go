package chart

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/Masterminds/semver/v3"
	"helm.sh/helm/v3/pkg/provenance"
	corev1 "k8s.io/api/core/v1"
)

// FetchTimeout limits one Fetch, with all its requests.
const FetchTimeout = 2 * time.Minute

// Source says where a chart is. Fields that Helm has as flags mean what they mean there.
type Source struct {
	// Chart is a folder, a .tgz, the URL of an archive, an oci:// reference, a name in Repo, or repo/name from Helm's repositories.
	Chart string
	// Repo is the URL of a repository.
	Repo string
	// Version is a semver constraint. Empty means the newest that is no pre-release.
	Version string
	// Digest must be that of the archive, or of its OCI manifest.
	Digest string

	// Username and Password go before Login, and that goes before Helm's own logins.
	Username, Password string
	// Login is a pull Secret. It has the key .dockerconfigjson, or username and password. It may have ca.crt, tls.crt and tls.key.
	Login *corev1.Secret

	CAFile, CertFile, KeyFile        string
	PlainHTTP, InsecureSkipTLSVerify bool

	// Verify checks the chart's provenance file against Keyring, which by default is GnuPG's.
	Verify  bool
	Keyring string

	// RemoteOnly is for the manager: it refuses paths, and uses neither Helm's plugins nor its logins and repositories.
	RemoteOnly bool
}

// Remote reports whether the source is a URL, which means the same on every machine. A repo/name is one only once it is Resolved.
func (s Source) Remote() bool {
	return s.Repo != "" || strings.Contains(s.Chart, "://") && !strings.HasPrefix(s.Chart, "file://")
}

// Resolved turns repo/name into the name and the URL that Helm knows for repo. As in Helm, a path that exists comes first.
func (s Source) Resolved() (Source, error) {
	alias, name, found := strings.Cut(s.Chart, "/")
	if s.Remote() || s.RemoteOnly || !found {
		return s, nil
	}
	if _, err := os.Stat(s.path()); err == nil {
		return s, nil
	}
	entries, err := helmRepositories()
	for _, entry := range entries {
		if entry.Name == alias {
			s.Chart, s.Repo = name, withoutLogin(entry.URL)
		}
	}
	return s, err
}

func (s Source) path() string { return strings.TrimPrefix(s.Chart, "file://") }

// String names the source without a login or a query, which may hold a token.
func (s Source) String() string {
	if s.Repo != "" {
		return shown(s.Chart) + " in " + shown(s.Repo)
	}
	return shown(s.Chart)
}

// Fetch gets a chart and checks it. A chart that cannot be used gives an *Error, and a server that fails an *OutageError.
func Fetch(ctx context.Context, s Source) (*Archive, error) { return fetchWithin(ctx, s, FetchTimeout) }

func fetchWithin(ctx context.Context, s Source, limit time.Duration) (*Archive, error) {
	limited, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("the chart did not arrive within %s", limit))
	defer cancel()
	archive, err := s.fetch(limited)
	if err == nil {
		return archive, nil
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	// The HTTP client's wrapping is left out, because it shows the whole URL.
	if outage, ok := errors.AsType[*OutageError](err); ok {
		return nil, fmt.Errorf("chart %s: %w", s, outage)
	}
	if limited.Err() != nil {
		return nil, &OutageError{Host: s.String(), Cause: context.Cause(limited)}
	}
	if request, ok := errors.AsType[*url.Error](err); ok {
		err = request.Err
	}
	if refusal, ok := errors.AsType[*Error](err); ok {
		err = refusal
	}
	return nil, unusablef("chart %s: %v", s, err)
}

// download is an archive that has not been checked yet.
type download struct {
	data           []byte
	manifestDigest string
	// provenance is fetched only for Verify. It signs the archive under its fileName.
	provenance []byte
	fileName   string
}

func (d download) hasDigest(digest string) bool {
	return digest == DigestOf(d.data) || digest == d.manifestDigest
}

func (s Source) fetch(ctx context.Context) (*Archive, error) {
	if err := s.validate(); err != nil {
		return nil, err
	}
	s, err := s.Resolved()
	if err != nil {
		return nil, err
	}
	get := s.readLocal
	if s.Remote() {
		get = s.readRemote
	}
	got, err := get(ctx)
	if err != nil {
		return nil, err
	}
	if s.Digest != "" && !got.hasDigest(s.Digest) {
		return nil, wrongDigest(got, s.Digest)
	}
	archive, err := Open(got.data)
	if err != nil {
		return nil, err
	}
	archive.ManifestDigest = got.manifestDigest
	if !versionMeets(archive.Version, s.Version) {
		return nil, unusablef("its version %s does not meet %q; name another chart or another version", archive.Version, s.Version)
	}
	if s.Verify {
		got.fileName = cmp.Or(got.fileName, archive.Name+"-"+archive.Version+".tgz")
		return archive, s.verify(got)
	}
	return archive, nil
}

var digestPattern = regexp.MustCompile(`^sha256:[0-9a-f]{64}$`)

func (s Source) validate() error {
	_, badVersion := semver.NewConstraint(cmp.Or(s.Version, "*"))
	switch {
	case s.Chart == "":
		return unusablef("no chart is named; name a folder, a .tgz, a URL or a chart in a repository")
	case withoutLogin(s.Chart) != s.Chart || withoutLogin(s.Repo) != s.Repo:
		return unusablef("the URL holds a login, which would be stored with it; take it out, and %s", loginCure)
	case badVersion != nil:
		return unusablef("%q is not a version or a range; write one such as 1.2.3 or ~1.2", s.Version)
	case s.Digest != "" && !digestPattern.MatchString(s.Digest):
		return unusablef("%q is not a digest; write sha256: and 64 lower-case hex digits", s.Digest)
	case s.RemoteOnly && !s.Remote():
		return unusablef("the manager reads only URLs; store the chart in the cluster with \"addonctl apply\", or name a repository")
	}
	return nil
}

func wrongDigest(got download, wanted string) error {
	actual := DigestOf(got.data)
	if got.manifestDigest != "" {
		actual += " (its manifest's is " + got.manifestDigest + ")"
	}
	return unusablef("its digest is %s, not %s; if you trust the chart as it is now, correct the digest", actual, wanted)
}

func versionMeets(version, constraint string) bool {
	if constraint == "" || constraint == version {
		return true
	}
	parsed, badVersion := semver.NewVersion(version)
	wanted, badConstraint := semver.NewConstraint(constraint)
	return badVersion == nil && badConstraint == nil && wanted.Check(parsed)
}

func (s Source) readLocal(ctx context.Context) (download, error) {
	info, err := os.Stat(s.path())
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return download{}, unusablef("there is no such folder or file; correct the path, or name the chart's repository with --repo")
	case err != nil:
		return download{}, err
	case info.IsDir() && s.Verify:
		return download{}, unusablef("unpacked charts cannot be verified; name the signed .tgz, or leave out --verify")
	case info.IsDir():
		data, err := packFolder(ctx, s.path(), func(path string) (string, error) { return path, nil })
		return download{data: data}, err
	case !info.Mode().IsRegular():
		return download{}, unusablef("it is not a regular file; name a chart's folder, or a .tgz")
	case info.Size() > MaxPackedBytes:
		return download{}, tooLargePacked()
	}
	got := download{fileName: info.Name()}
	got.data, err = os.ReadFile(s.path())
	if err != nil || !s.Verify {
		return got, err
	}
	got.provenance, err = os.ReadFile(s.path() + ".prov")
	if errors.Is(err, fs.ErrNotExist) {
		return got, unsignedChart()
	}
	return got, err
}

func unsignedChart() error {
	return unusablef("it has no provenance file; name a signed chart, or leave out --verify")
}

// verify goes through a temporary folder, because Helm verifies only files.
func (s Source) verify(got download) error {
	home, _ := os.UserHomeDir()
	keyring := cmp.Or(s.Keyring, filepath.Join(cmp.Or(os.Getenv("GNUPGHOME"), filepath.Join(home, ".gnupg")), "pubring.gpg"))
	signatory, err := provenance.NewFromKeyring(keyring, "")
	if err != nil {
		return unusablef("the keyring cannot be read: %v; name one from \"gpg --export\" with --keyring", err)
	}
	dir, err := os.MkdirTemp("", "addonctl-verify-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	file := filepath.Join(dir, filepath.Base(got.fileName))
	if err := cmp.Or(os.WriteFile(file, got.data, 0o600), os.WriteFile(file+".prov", got.provenance, 0o600)); err != nil {
		return err
	}
	if _, err := signatory.Verify(file, file+".prov"); err != nil {
		return unusablef("it fails verification: %v; check that %s holds its publisher's key", err, keyring)
	}
	return nil
}
