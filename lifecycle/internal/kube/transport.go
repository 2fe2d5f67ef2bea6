package kube

import (
	"errors"
	"net/http"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
)

// clock follows the API server's time through the Date header of its answers.
type clock struct {
	next http.RoundTripper
	// offset is the API server's time less ours, in nanoseconds.
	offset atomic.Int64
}

func (c *clock) now() time.Time { return time.Now().Add(time.Duration(c.offset.Load())) }

func (c *clock) RoundTrip(request *http.Request) (*http.Response, error) {
	sent := time.Now()
	response, err := c.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	if date, err := http.ParseTime(response.Header.Get("Date")); err == nil {
		// The header counts whole seconds, so it only bounds the offset. A clock that is right stays as it is.
		least, most := time.Until(date), date.Add(time.Second).Sub(sent)
		c.offset.Store(min(max(c.offset.Load(), int64(least)), int64(most)))
	}
	return response, nil
}

// resender sends a lost request again. A pass makes dozens, so starting it anew would never end on a bad network.
// A write that did arrive is safe to repeat: it carries a name, a UID or a resourceVersion.
type resender struct{ next http.RoundTripper }

var resends = wait.Backoff{Steps: 5, Duration: 5 * time.Millisecond, Factor: 2}

// errLost marks an answer that is worth asking for again.
var errLost = errors.New("the request was lost")

func (r resender) RoundTrip(request *http.Request) (response *http.Response, err error) {
	if request.Body != nil && request.GetBody == nil {
		return r.next.RoundTrip(request)
	}
	// The last answer is the result, whether or not the tries ran out.
	_ = retry.OnError(resends, func(error) bool { return request.Context().Err() == nil }, func() error {
		if response != nil {
			_ = response.Body.Close()
		}
		attempt, sent := request.Clone(request.Context()), time.Now()
		if request.Body != nil {
			attempt.Body, _ = request.GetBody() // It only rewinds a buffer.
		}
		response, err = r.next.RoundTrip(attempt)
		// What fails slowly has met a timeout, and would meet it again.
		if (err != nil || response.StatusCode >= http.StatusInternalServerError) && time.Since(sent) < time.Second {
			return errLost
		}
		return nil
	})
	return response, err
}
