package image

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"

	"oras.land/oras-go/v2/errdef"
	"oras.land/oras-go/v2/registry"
	"oras.land/oras-go/v2/registry/remote"
	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/credentials"
	"oras.land/oras-go/v2/registry/remote/errcode"
	"oras.land/oras-go/v2/registry/remote/retry"
)

// Destination is a tag in a registry.
type Destination struct {
	reference registry.Reference
	// PlainHTTP is for a registry without TLS.
	PlainHTTP bool
}

// ParseDestination reads REGISTRY/REPOSITORY, with or without a tag. It never guesses a registry.
// One on loopback is reached without TLS, as Docker reaches it.
func ParseDestination(text, defaultTag string) (Destination, error) {
	reference, err := registry.ParseReference(text)
	if err != nil || !isHost(reference.Registry) {
		// The text is not repeated, since it may be a URL with a password.
		return Destination{}, errors.New("write a registry and a repository in lower case, such as registry.example.com/addonctl")
	}
	reference.Reference = cmp.Or(reference.Reference, defaultTag)
	if reference.ValidateReferenceAsTag() != nil {
		return Destination{}, fmt.Errorf("%q is not a tag; write one such as %s/%s:1.2.3",
			reference.Reference, reference.Registry, reference.Repository)
	}
	host := (&url.URL{Host: reference.Registry}).Hostname()
	return Destination{reference, host == "localhost" || net.ParseIP(host).IsLoopback()}, nil
}

// String is the reference with its tag.
func (d Destination) String() string { return d.reference.String() }

// Tag is the part after the repository.
func (d Destination) Tag() string { return d.reference.Reference }

// Upload is an image with the place that it goes to.
type Upload struct {
	Image *Image
	To    Destination
}

// Reference names the image by its digest, so that no later push changes what runs.
func (u Upload) Reference() string { return u.To.String() + "@" + u.Image.Index().Digest.String() }

// Needed reports whether the registry's tag is not this image yet.
func (u Upload) Needed(ctx context.Context) (bool, error) {
	repository, err := u.To.open()
	if err != nil {
		return false, err
	}
	found, err := repository.Resolve(ctx, u.To.Tag())
	if errors.Is(err, errdef.ErrNotFound) {
		return true, nil
	}
	return found.Digest != u.Image.Index().Digest, u.To.explain(err)
}

// Push sends what the registry lacks, with the logins that Docker has stored.
func (u Upload) Push(ctx context.Context) error {
	repository, err := u.To.open()
	if err != nil {
		return err
	}
	ctx = auth.AppendRepositoryScope(ctx, u.To.reference, auth.ActionPull, auth.ActionPush)
	for _, blob := range u.Image.Blobs[:len(u.Image.Blobs)-1] {
		exists, err := repository.Exists(ctx, blob.Descriptor)
		if err == nil && !exists {
			err = repository.Push(ctx, blob.Descriptor, bytes.NewReader(blob.Content))
		}
		if err != nil {
			return u.To.explain(err)
		}
	}
	index := u.Image.Index()
	return u.To.explain(repository.PushReference(ctx, index.Descriptor, bytes.NewReader(index.Content), u.To.Tag()))
}

func (d Destination) open() (*remote.Repository, error) {
	// The causes are left out, since they could quote a password.
	unreadable := fmt.Errorf("the login cannot be read from Docker's config.json or its credential helper; run: docker login %s",
		d.reference.Registry)
	logins, err := credentials.NewStoreFromDocker(credentials.StoreOptions{})
	if err != nil {
		return nil, unreadable
	}
	login := func(ctx context.Context, host string) (auth.Credential, error) {
		found, err := credentials.Credential(logins)(ctx, host)
		if err != nil {
			return found, unreadable
		}
		return found, nil
	}
	client := &auth.Client{Client: retry.DefaultClient, Cache: auth.NewCache(), Credential: login}
	return &remote.Repository{Reference: d.reference, PlainHTTP: d.PlainHTTP, Client: client}, nil
}

func (d Destination) explain(err error) error {
	if err == nil {
		return nil
	}
	status := 0
	if response, ok := errors.AsType[*errcode.ErrorResponse](err); ok {
		status = response.StatusCode
	}
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	_, unreachable := errors.AsType[*net.OpError](err)
	cure := "check that the repository exists, and that its tag may be overwritten"
	switch {
	case status == http.StatusUnauthorized || status == http.StatusForbidden || errors.Is(err, auth.ErrBasicCredentialNotFound):
		cure = "log in as someone who may push there: docker login " + d.reference.Registry
	case errors.Is(err, http.ErrSchemeMismatch):
		cure = "if the registry has no TLS, add --plain-http"
	case untrusted:
		cure = "add the registry's CA to those that this machine trusts, or on Linux name its file in SSL_CERT_FILE"
	case unreachable:
		cure = "check the registry's address, and that this machine reaches it"
	case errors.Is(err, context.DeadlineExceeded):
		cure = "raise --timeout"
	case d.PlainHTTP && status == http.StatusBadRequest:
		cure = "if the registry has TLS, add --plain-http=false"
	}
	return fmt.Errorf("cannot push %s: %w\n%s", d, err, cure)
}
