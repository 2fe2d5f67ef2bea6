// Package kube is the access to a cluster: one client, objects of any kind, watches, and the Lease of a writer.
package kube

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/client-go/kubernetes"
	clientscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"

	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/internal/build"
)

// HomeNamespace holds the records, the Leases and the backups, wherever the add-ons run.
const HomeNamespace = "kube-system"

// ManagerLease is the Lease in HomeNamespace that the leading manager of a cluster holds.
const ManagerLease = "addonctl-manager"

// FieldManager is the field manager of everything that we write outside a release.
const FieldManager = "addonctl"

// Scheme knows the built-in kinds, CRDs and Addons.
var Scheme = sync.OnceValue(func() *runtime.Scheme {
	scheme := runtime.NewScheme()
	utilruntime.Must(clientscheme.AddToScheme(scheme))
	utilruntime.Must(apiextensionsv1.AddToScheme(scheme))
	utilruntime.Must(v1alpha1.AddToScheme(scheme))
	return scheme
})

// Cluster is a client without a cache. Every request, Helm's too, goes through its transport.
type Cluster struct {
	client.Client

	// Config builds further clients on the same transport.
	Config *rest.Config
	HTTP   *http.Client
	// Clientset serves what Client cannot: logs, discovery and raw requests.
	Clientset func() *kubernetes.Clientset

	clock *clock
}

// Now is the API server's time. The user's own clock may be minutes off.
func (c *Cluster) Now() time.Time { return c.clock.now() }

// Read gets a path of the API server, and returns the body.
func (c *Cluster) Read(ctx context.Context, path string) ([]byte, error) {
	return c.Clientset().Discovery().RESTClient().Get().RequestURI(path).Do(ctx).Raw()
}

// New builds a handle. It sends no request.
func New(config *rest.Config) (*Cluster, error) {
	origin := rest.CopyConfig(config)
	origin.UserAgent = "addonctl/" + build.Version
	// The API server's priority and fairness paces us; client-go's default of 5 requests a second would dominate a pass.
	origin.QPS, origin.RateLimiter = -1, nil
	origin.WarningHandlerWithContext = rest.NoWarnings{}
	transport, err := rest.TransportFor(origin)
	if err != nil {
		return nil, fmt.Errorf("use the cluster's credentials: %w", err)
	}
	server, _, err := rest.DefaultServerUrlFor(origin)
	if err != nil {
		return nil, fmt.Errorf("use the cluster's address: %w", err)
	}
	origin.Host = server.String()
	serverClock := &clock{next: transport}
	return over(origin, resender{serverClock}, serverClock)
}

func over(origin *rest.Config, transport http.RoundTripper, serverClock *clock) (*Cluster, error) {
	config := &rest.Config{
		Host:                      origin.Host,
		Transport:                 transport,
		UserAgent:                 origin.UserAgent,
		Timeout:                   origin.Timeout,
		QPS:                       origin.QPS,
		WarningHandlerWithContext: origin.WarningHandlerWithContext,
	}
	httpClient := &http.Client{Transport: transport, Timeout: origin.Timeout}
	discovered, err := apiutil.NewDynamicRESTMapper(config, httpClient)
	if err != nil {
		return nil, err
	}
	direct, err := client.New(config, client.Options{
		HTTPClient: httpClient,
		Scheme:     Scheme(),
		Mapper:     mapper{discovered},
	})
	if err != nil {
		return nil, err
	}
	return &Cluster{
		Client: client.WithFieldOwner(direct, FieldManager),
		Config: config,
		HTTP:   httpClient,
		Clientset: sync.OnceValue(func() *kubernetes.Clientset {
			// The client above was built from the same configuration, so this cannot fail.
			clientset, err := kubernetes.NewForConfigAndClient(config, httpClient)
			utilruntime.Must(err)
			return clientset
		}),
		clock: serverClock,
	}, nil
}
