package chart

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	"helm.sh/helm/v3/pkg/registry"
	"oras.land/oras-go/v2/errdef"
	orasregistry "oras.land/oras-go/v2/registry"
	"oras.land/oras-go/v2/registry/remote"
	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/errcode"
)

// registryRoom is for what a registry sends beside the archive: tags, tokens, the manifest and the provenance file.
const registryRoom = 4 << 20

func (f *fetcher) fromRegistry(ctx context.Context, address string) (download, error) {
	repository, err := remote.NewRepository(asTag(strings.TrimPrefix(address, "oci://")))
	if err != nil {
		return download{}, unusablef("the reference is invalid; write one such as oci://example.com/charts/name")
	}
	authorizer := auth.Client{
		Client:     guardedClient(ctx, f.transport, MaxPackedBytes+registryRoom, tooLargePacked()),
		Cache:      auth.NewCache(),
		Credential: func(_ context.Context, host string) (auth.Credential, error) { return f.registryLogin(ctx, host) },
	}
	repository.Client, repository.PlainHTTP = &authorizer, f.PlainHTTP
	reference := repository.Reference
	if reference.Reference == "" {
		reference.Reference, err = f.chooseTag(ctx, repository)
		if err != nil {
			return download{}, registryError(reference.Registry, err)
		}
	}
	got, err := f.pull(authorizer, reference.String())
	if err != nil {
		return download{}, registryError(reference.Registry, err)
	}
	return got, nil
}

// asTag writes a version as Helm does in a tag, which cannot hold a plus.
func asTag(version string) string { return strings.ReplaceAll(version, "+", "_") }

func (f *fetcher) registryLogin(ctx context.Context, host string) (auth.Credential, error) {
	// Host gives the name under which Docker Hub is reached.
	home := orasregistry.Reference{Registry: f.home.Host}.Host()
	if host == home && f.login != auth.EmptyCredential {
		return f.login, nil
	}
	login, err := f.dockerLogin(ctx, host)
	if err != nil || login != auth.EmptyCredential || f.RemoteOnly {
		return login, err
	}
	return helmRegistryLogin(ctx, host)
}

// chooseTag lists the tags itself, because Helm's list leaves out those that start with a v.
func (f *fetcher) chooseTag(ctx context.Context, repository *remote.Repository) (string, error) {
	// An exact version needs no right to list.
	if isExactVersion(f.Version) {
		if _, err := repository.Resolve(ctx, asTag(f.Version)); !errors.Is(err, errdef.ErrNotFound) {
			return asTag(f.Version), err
		}
	}
	var versions []string
	err := repository.Tags(ctx, "", func(tags []string) error {
		for _, tag := range tags {
			if version := strings.ReplaceAll(tag, "_", "+"); isExactVersion(version) {
				versions = append(versions, version)
			}
		}
		return nil
	})
	if err != nil {
		return "", err
	}
	slices.SortStableFunc(versions, func(a, b string) int { return semver.MustParse(b).Compare(semver.MustParse(a)) })
	version, err := registry.GetTagMatchingVersionOrConstraint(versions, f.Version)
	if err != nil {
		return "", noSuchVersion(f.Version, versions)
	}
	return asTag(version), nil
}

func isExactVersion(version string) bool {
	_, strictErr := semver.StrictNewVersion(strings.TrimPrefix(version, "v"))
	_, err := semver.NewVersion(version)
	return strictErr == nil && err == nil
}

func (f *fetcher) pull(authorizer auth.Client, reference string) (download, error) {
	// The authorizer has the logins, so Helm's client needs no file of them.
	options := []registry.ClientOption{registry.ClientOptAuthorizer(authorizer), registry.ClientOptCredentialsFile(os.DevNull)}
	if f.PlainHTTP {
		options = append(options, registry.ClientOptPlainHTTP())
	}
	client, err := registry.NewClient(options...)
	if err != nil {
		return download{}, err
	}
	pulled, err := client.Pull(reference, registry.PullOptWithProv(f.Verify), registry.PullOptIgnoreMissingProv(true))
	if err != nil {
		return download{}, err
	}
	if f.Verify && pulled.Prov.Data == nil {
		return download{}, unsignedChart()
	}
	return download{data: pulled.Chart.Data, manifestDigest: pulled.Manifest.Digest, provenance: pulled.Prov.Data}, nil
}

func registryError(host string, err error) error {
	status := 0
	if response, ok := errors.AsType[*errcode.ErrorResponse](err); ok {
		status = response.StatusCode
	}
	_, isRefusal := errors.AsType[*Error](err)
	_, isRequest := errors.AsType[*url.Error](err)
	_, isOutage := errors.AsType[*OutageError](err)
	switch {
	case isRefusal || isRequest || isOutage:
		return err
	case status == http.StatusNotFound || errors.Is(err, errdef.ErrNotFound):
		return unusablef("%s has no such chart or version; check the name and the version", host)
	case errors.Is(err, auth.ErrBasicCredentialNotFound):
		return statusError(host, http.StatusUnauthorized)
	case status != 0:
		return statusError(host, status)
	}
	return unusablef("%s gave no Helm chart: %v; name what \"helm push\" has pushed", host, err)
}
