package chart

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"regexp"
	"strings"

	"helm.sh/helm/v3/pkg/cli"
	"helm.sh/helm/v3/pkg/repo"
	corev1 "k8s.io/api/core/v1"
	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/credentials"
)

const loginCure = `log in with "helm registry login" or "helm repo add", or name a pull Secret`

// urlLogin also matches in a URL that does not parse, such as one with a # in its password.
var urlLogin = regexp.MustCompile(`://[^/]*@`)

func withoutLogin(address string) string { return urlLogin.ReplaceAllString(address, "://") }

// shown is an address as an error may show it.
func shown(address string) string {
	scheme, rest, isURL := strings.Cut(withoutLogin(address), "://")
	if !isURL {
		return address
	}
	// A password with a slash looks like a path. The @ of an OCI digest is not its end.
	if at := strings.LastIndex(strings.ReplaceAll(rest, "@sha256:", "/sha256:"), "@"); at >= 0 && strings.Contains(rest[:at], ":") {
		rest = rest[at+1:]
	}
	rest, _, _ = strings.Cut(rest, "?")
	return scheme + "://" + rest
}

// helmRepositories returns what "helm repo add" stored.
func helmRepositories() ([]*repo.Entry, error) {
	name := cli.New().RepositoryConfig
	file, err := repo.LoadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		// The cause could quote a password.
		return nil, unusablef("Helm's %s cannot be read; \"helm repo list\" shows why", name)
	}
	var entries []*repo.Entry
	for _, entry := range file.Repositories {
		if entry != nil {
			entries = append(entries, entry)
		}
	}
	return entries, nil
}

// helmRepository returns the entry whose URL is the longest start of an address, or an empty one.
func helmRepository(address string) (repo.Entry, error) {
	entries, err := helmRepositories()
	var best repo.Entry
	longest := 0
	for _, entry := range entries {
		base := strings.TrimSuffix(withoutLogin(entry.URL), "/") + "/"
		if strings.HasPrefix(address+"/", base) && len(base) > longest {
			best, longest = *entry, len(base)
		}
	}
	if parsed, invalid := url.Parse(best.URL); invalid == nil && parsed.User != nil && best.Username == "" {
		best.Username = parsed.User.Username()
		best.Password, _ = parsed.User.Password()
	}
	return best, err
}

func (s Source) secretKey(key string) []byte {
	if s.Login == nil {
		return nil
	}
	return s.Login.Data[key]
}

func (s Source) badSecret(problem string) error {
	return unusablef("the pull Secret %s/%s %s", s.Login.Namespace, s.Login.Name, problem)
}

// givenLogin returns the login for the source's own host, from the flags or the pull Secret.
func (s Source) givenLogin(ctx context.Context, host string) (auth.Credential, error) {
	switch username, password := s.secretKey("username"), s.secretKey("password"); {
	case s.Username != "" || s.Password != "":
		return auth.Credential{Username: s.Username, Password: s.Password}, nil
	case username != nil && password != nil:
		return auth.Credential{Username: string(username), Password: string(password)}, nil
	case s.Login != nil && s.secretKey(corev1.DockerConfigJsonKey) == nil && s.secretKey("ca.crt") == nil && s.secretKey("tls.crt") == nil:
		return auth.EmptyCredential, s.badSecret("holds no login; give it the keys username and password, or .dockerconfigjson")
	}
	return s.dockerLogin(ctx, host)
}

// dockerLogin returns the pull Secret's entry for a host.
func (s Source) dockerLogin(ctx context.Context, host string) (auth.Credential, error) {
	config := s.secretKey(corev1.DockerConfigJsonKey)
	if config == nil {
		return auth.EmptyCredential, nil
	}
	store, err := credentials.NewMemoryStoreFromDockerConfig(config)
	if err != nil {
		// The cause could quote a password.
		return auth.EmptyCredential, s.badSecret(`has an invalid .dockerconfigjson; make it with "kubectl create secret docker-registry"`)
	}
	names := []string{host}
	if host == "registry-1.docker.io" || host == "docker.io" {
		names = []string{"registry-1.docker.io", "index.docker.io", "docker.io"}
	}
	for _, name := range names {
		if login, err := store.Get(ctx, name); err != nil || login != auth.EmptyCredential {
			return login, err
		}
	}
	return auth.EmptyCredential, nil
}

// helmRegistryLogin looks where Helm does: in what "helm registry login" stored, and then in Docker's logins.
func helmRegistryLogin(ctx context.Context, host string) (auth.Credential, error) {
	name := cli.New().RegistryConfig
	options := credentials.StoreOptions{DetectDefaultNativeStore: true}
	var stores []credentials.Store
	if helm, err := credentials.NewStore(name, options); err == nil {
		stores = append(stores, helm)
	}
	if docker, err := credentials.NewStoreFromDocker(options); err == nil {
		stores = append(stores, docker)
	}
	if len(stores) == 0 {
		return auth.EmptyCredential, nil
	}
	login, err := credentials.Credential(credentials.NewStoreWithFallbacks(stores[0], stores[1:]...))(ctx, host)
	if err != nil {
		// The cause could quote a password.
		return login, unusablef("the login for %s cannot be read from %s, Docker's config.json or their credential helper; "+
			"run \"helm registry login %s\"", host, name, host)
	}
	return login, nil
}

// tlsConfig trusts the system's authorities too, because a repository often redirects to a public host.
func (s Source) tlsConfig(known repo.Entry) (*tls.Config, error) {
	config := &tls.Config{InsecureSkipVerify: s.InsecureSkipTLSVerify || known.InsecureSkipTLSverify}
	authority, caErr := s.pem(s.CAFile, "ca.crt", known.CAFile)
	certificate, certErr := s.pem(s.CertFile, corev1.TLSCertKey, known.CertFile)
	key, keyErr := s.pem(s.KeyFile, corev1.TLSPrivateKeyKey, known.KeyFile)
	if err := cmp.Or(caErr, certErr, keyErr); err != nil {
		return nil, err
	}
	if authority != nil {
		system, _ := x509.SystemCertPool()
		config.RootCAs = cmp.Or(system, x509.NewCertPool())
		if !config.RootCAs.AppendCertsFromPEM(authority) {
			return nil, unusablef("the CA holds no certificate; give one in PEM form, with --ca-file or as the pull Secret's ca.crt")
		}
	}
	if certificate != nil || key != nil {
		pair, err := tls.X509KeyPair(certificate, key)
		if err != nil {
			return nil, unusablef("the client certificate cannot be used: %v; give it and its key in PEM form", err)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config, nil
}

// pem reads the flag's file, or else the pull Secret's key, or else the file that Helm knows.
func (s Source) pem(flagFile, key, helmFile string) ([]byte, error) {
	switch {
	case flagFile != "":
		return os.ReadFile(flagFile)
	case len(s.secretKey(key)) > 0:
		return s.secretKey(key), nil
	case helmFile != "":
		return os.ReadFile(helmFile)
	}
	return nil, nil
}
