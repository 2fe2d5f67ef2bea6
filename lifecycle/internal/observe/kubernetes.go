package observe

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/version"
	apimachineryversion "k8s.io/apimachinery/pkg/version"

	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/upgrade"
)

const (
	// samples is how many new connections each check of a changed version takes.
	samples = 4
	// mixedMemory is how long one answer from an old API server keeps the control plane counted as mixed.
	mixedMemory = 10 * time.Second
)

// Kubernetes is the version of a cluster.
type Kubernetes struct {
	// Settled is what add-ons are fitted to. Seen differs from it while the control plane changes.
	Settled, Seen *version.Version
	// Mixed says that API servers answer with different versions.
	Mixed bool
}

// Settling reports whether a new version has shown up, and may soon count.
func (k Kubernetes) Settling() bool {
	return k.Seen != nil && !k.Mixed && !sameMinor(k.Settled, k.Seen)
}

func sameMinor(a, b *version.Version) bool { return a.Major() == b.Major() && a.Minor() == b.Minor() }

// ServerVersion asks one API server for its version.
func ServerVersion(ctx context.Context, c *kube.Cluster) (*version.Version, error) {
	return serverVersion(ctx, c, false)
}

func serverVersion(ctx context.Context, c *kube.Cluster, thenReconnect bool) (*version.Version, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.TrimSuffix(c.Config.Host, "/")+"/version", nil)
	if err != nil {
		return nil, err
	}
	request.Close = thenReconnect
	response, err := c.HTTP.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		message := "GET /version: " + response.Status
		return nil, apierrors.NewGenericServerResponse(response.StatusCode, "get", schema.GroupResource{}, "", message, 0, true)
	}
	var info apimachineryversion.Info
	if err := json.NewDecoder(io.LimitReader(response.Body, 1<<16)).Decode(&info); err != nil {
		return nil, fmt.Errorf("%s does not answer like a Kubernetes API server: %w", c.Config.Host, err)
	}
	return upgrade.ServerVersion(&info)
}

// settler follows a control plane to a new minor only once all its API servers have agreed for a while.
type settler struct {
	candidate *version.Version
	since     time.Time
	mixedAt   time.Time
}

func (s *settler) settle(
	ctx context.Context, c *kube.Cluster, seen *version.Version, recorded string, wait time.Duration,
) (Kubernetes, error) {
	known, err := version.ParseGeneric(recorded)
	if err != nil {
		known = seen // Nothing is installed, so nothing can flap.
	}
	answers := []*version.Version{seen}
	for len(answers) <= samples && !sameMinor(known, seen) && !s.agreed(seen, wait, time.Now()) {
		// A load balancer picks an API server for each connection, not for each request.
		answer, err := serverVersion(ctx, c, true)
		if err != nil {
			return Kubernetes{}, err
		}
		answers = append(answers, answer)
	}
	return s.decide(known, answers, wait, time.Now()), nil
}

func (s *settler) agreed(on *version.Version, wait time.Duration, now time.Time) bool {
	return s.candidate != nil && sameMinor(s.candidate, on) && now.Sub(s.since) >= wait
}

func (s *settler) decide(known *version.Version, answers []*version.Version, wait time.Duration, now time.Time) Kubernetes {
	k := Kubernetes{Settled: known, Seen: answers[0]}
	for _, answer := range answers {
		if s.candidate != nil && !sameMinor(answer, s.candidate) {
			s.candidate, s.mixedAt = nil, now
		}
		if s.candidate == nil && !sameMinor(answer, known) {
			s.candidate, s.since = answer, now
		}
	}
	k.Mixed = now.Sub(s.mixedAt) < mixedMemory
	switch {
	case sameMinor(k.Seen, known):
		s.candidate = nil
		if k.Seen.GreaterThan(known) {
			k.Settled = k.Seen
		}
	case s.agreed(k.Seen, wait, now) && !k.Mixed:
		k.Settled = k.Seen
	}
	return k
}
