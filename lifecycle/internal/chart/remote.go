package chart

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"

	"helm.sh/helm/v3/pkg/registry"
	"helm.sh/helm/v3/pkg/repo"
	"oras.land/oras-go/v2/registry/remote/auth"

	"addonctl.dev/addonctl/internal/build"
)

// fetcher makes the requests of one Fetch. Helm's own HTTP getter takes no context, has no size limit and hides the status.
type fetcher struct {
	Source
	// home is the URL that the user named. Only its host gets the login.
	home      *url.URL
	login     auth.Credential
	transport *http.Transport
}

func (s Source) readRemote(ctx context.Context) (download, error) {
	if registry.IsOCI(s.Repo) {
		s.Chart, s.Repo = strings.TrimSuffix(s.Repo, "/")+"/"+s.Chart, ""
	}
	f, err := newFetcher(ctx, s)
	if err != nil {
		return download{}, err
	}
	defer f.transport.CloseIdleConnections()
	if s.Repo != "" {
		return f.fromRepository(ctx)
	}
	return f.fromURL(ctx, s.Chart)
}

func newFetcher(ctx context.Context, s Source) (*fetcher, error) {
	address := cmp.Or(s.Repo, s.Chart)
	home, err := url.Parse(address)
	if err != nil || home.Scheme == "" || home.Host == "" {
		return nil, unusablef("the URL is invalid; write one such as https://charts.example.com or oci://example.com/charts/name")
	}
	var known repo.Entry
	if !s.RemoteOnly && !registry.IsOCI(address) {
		known, err = helmRepository(address)
		if err != nil {
			return nil, err
		}
	}
	login, err := s.givenLogin(ctx, home.Host)
	if err != nil {
		return nil, err
	}
	config, err := s.tlsConfig(known)
	if err != nil {
		return nil, err
	}
	return &fetcher{
		Source: s, home: home,
		login: cmp.Or(login, auth.Credential{Username: known.Username, Password: known.Password}),
		// Some servers call a .tgz gzip-encoded, and Go would then unpack it.
		transport: &http.Transport{Proxy: http.ProxyFromEnvironment, TLSClientConfig: config, DisableCompression: true},
	}, nil
}

// guardedTransport ends its requests with the fetch, limits their answers, and tells an outage from a refusal.
type guardedTransport struct {
	// ctx is here because Helm's registry client takes none.
	ctx  context.Context
	next http.RoundTripper
	// bytesLeft is for all answers together, because a manifest can list any number of layers.
	bytesLeft atomic.Int64
	tooLarge  error
}

func guardedClient(ctx context.Context, next http.RoundTripper, maxBytes int64, tooLarge error) *http.Client {
	guard := &guardedTransport{ctx: ctx, next: next, tooLarge: tooLarge}
	guard.bytesLeft.Store(maxBytes)
	return &http.Client{Transport: guard}
}

func (g *guardedTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(g.ctx)
	request.Header.Set("User-Agent", "addonctl/"+build.Version)
	host := request.URL.Host
	response, err := g.next.RoundTrip(request)
	if err != nil {
		return nil, connectionError(host, err)
	}
	switch status := response.StatusCode; {
	case status >= http.StatusInternalServerError || status == http.StatusTooManyRequests || status == http.StatusRequestTimeout:
		err = &OutageError{Host: host, Cause: errors.New("it answers " + statusText(status))}
	case response.ContentLength > g.bytesLeft.Load():
		err = g.tooLarge
	}
	if err != nil {
		_ = response.Body.Close()
		return nil, err
	}
	response.Body = guardedBody{response.Body, host, g}
	return response, nil
}

type guardedBody struct {
	io.ReadCloser
	host  string
	guard *guardedTransport
}

func (b guardedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if b.guard.bytesLeft.Add(-int64(n)) < 0 {
		return 0, b.guard.tooLarge
	}
	if err == nil || errors.Is(err, io.EOF) {
		return n, err
	}
	return n, &OutageError{Host: b.host, Cause: err}
}

func connectionError(host string, err error) error {
	if untrusted, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return unusablef("the certificate of %s is not trusted: %v; name its CA with --ca-file, or as the pull Secret's ca.crt",
			host, untrusted.Err)
	}
	if _, ok := errors.AsType[tls.RecordHeaderError](err); ok {
		return unusablef("%s does not speak HTTPS; pass --plain-http for a registry, or write http:// for a repository", host)
	}
	return &OutageError{Host: host, Cause: err}
}

// statusError leaves out the server's own words, which could repeat the login.
func statusError(host string, status int) error {
	if status == http.StatusUnauthorized || status == http.StatusForbidden {
		return unusablef("%s refuses the login, or wants one (%s); %s", host, statusText(status), loginCure)
	}
	return unusablef("%s answers %s; check the URL", host, statusText(status))
}

func statusText(status int) string { return strconv.Itoa(status) + " " + http.StatusText(status) }
