package kube

import (
	"context"
	"net/http"
)

// fence stops writes at the transport, because Helm takes no context and goes on applying after a failure.
type fence struct {
	held *Turn
	next http.RoundTripper
}

func (f fence) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Method != http.MethodGet && f.held.remaining() <= 0 {
		f.held.end(ErrLeaseLost)
	}
	if err := context.Cause(f.held.turn); err != nil {
		if request.Body != nil {
			_ = request.Body.Close()
		}
		return nil, err
	}
	// The response's body is read after we return, so only the end of the turn cancels the request.
	ctx, cancel := context.WithCancel(request.Context())
	context.AfterFunc(f.held.turn, cancel)
	return f.next.RoundTrip(request.WithContext(ctx))
}
