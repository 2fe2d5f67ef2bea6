// Package fault fails one write of a Kubernetes client, at its transport.
package fault

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"sync"
)

// Kind is a way for a write to fail.
type Kind string

// The kinds of failure.
const (
	Conflict        Kind = "409"
	TooManyRequests Kind = "429"
	ServerError     Kind = "500"
	LostConnection  Kind = "lost connection"
	// Killed fails the write and every later request, as if the process had died.
	Killed Kind = "killed"
)

// Kinds lists every kind.
var Kinds = []Kind{Conflict, TooManyRequests, ServerError, LostConnection, Killed}

// ErrKilled is what every request gets once Killed has struck.
var ErrKilled = errors.New("injected fault: the process was killed")

// Fault says which write fails, and how. The zero Fault fails none.
type Fault struct {
	// Write counts from 1.
	Write int
	Kind  Kind
	// After lets the write take effect first, so that only the answer is lost.
	After bool
}

// String suits the name of a subtest.
func (f Fault) String() string {
	when := "before"
	if f.After {
		when = "after"
	}
	return fmt.Sprintf("%s %s write %d", f.Kind, when, f.Write)
}

// Each lists a fault of each kind before and after each of that many writes.
func Each(writes int, kinds ...Kind) []Fault {
	var faults []Fault
	for write := 1; write <= writes; write++ {
		for _, kind := range kinds {
			faults = append(faults, Fault{write, kind, false}, Fault{write, kind, true})
		}
	}
	return faults
}

// Write is a request that changes the cluster: neither a dry run nor an access review.
type Write struct{ Method, Path string }

func (w Write) String() string { return w.Method + " " + w.Path }

// Injector counts writes over all the transports that it wraps.
type Injector struct {
	// Ignore, if set before the first request, exempts writes from counting: those that come by the clock, say.
	Ignore func(Write) bool

	fault  Fault
	mu     sync.Mutex
	writes []Write
	killed chan struct{}
}

// New returns an injector of the fault. With the zero Fault it only counts.
func New(fault Fault) *Injector {
	return &Injector{fault: fault, killed: make(chan struct{})}
}

// Wrap is for rest.Config.Wrap.
func (i *Injector) Wrap(next http.RoundTripper) http.RoundTripper { return transport{i, next} }

// Writes lists the writes so far, the failed one included.
func (i *Injector) Writes() []Write {
	i.mu.Lock()
	defer i.mu.Unlock()
	return slices.Clone(i.writes)
}

// Fired reports whether the fault's write has come.
func (i *Injector) Fired() bool { return i.fault.Write > 0 && len(i.Writes()) >= i.fault.Write }

// Dead is closed when Killed strikes, so that a test can cancel the work of the "dead" process.
func (i *Injector) Dead() <-chan struct{} { return i.killed }

// admit counts the request, and reports whether it is the one to fail.
func (i *Injector) admit(write Write, isWrite bool) (strike bool, err error) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.fault.Kind == Killed && i.fault.Write > 0 && len(i.writes) >= i.fault.Write {
		return false, ErrKilled
	}
	if !isWrite || i.Ignore != nil && i.Ignore(write) {
		return false, nil
	}
	i.writes = append(i.writes, write)
	return len(i.writes) == i.fault.Write, nil
}

type transport struct {
	*Injector
	next http.RoundTripper
}

func (t transport) RoundTrip(request *http.Request) (*http.Response, error) {
	request, isWrite, err := classify(request)
	if err != nil {
		return nil, err
	}
	strike, err := t.admit(Write{request.Method, request.URL.Path}, isWrite)
	if err == nil && !strike {
		return t.next.RoundTrip(request)
	}
	if strike && t.fault.After {
		if response, err := t.next.RoundTrip(request); err == nil {
			_, _ = io.Copy(io.Discard, response.Body)
			_ = response.Body.Close()
		}
	} else if request.Body != nil {
		_ = request.Body.Close()
	}
	if err != nil {
		return nil, err
	}
	if t.fault.Kind == Killed {
		close(t.killed)
	}
	return failure(t.fault.Kind, request)
}
