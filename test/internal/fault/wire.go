package fault

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"syscall"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// classify reports whether the request changes the cluster. It returns a copy if it had to read the body.
func classify(request *http.Request) (*http.Request, bool, error) {
	switch {
	case request.Method == http.MethodGet, request.Method == http.MethodHead, request.URL.Query().Has("dryRun"),
		strings.HasPrefix(request.URL.Path, "/apis/authorization.k8s.io/"),
		strings.HasPrefix(request.URL.Path, "/apis/authentication.k8s.io/"):
		return request, false, nil
	case request.Method != http.MethodDelete || request.Body == nil:
		return request, true, nil
	}
	// A delete carries its options in the body.
	body, err := io.ReadAll(request.Body)
	if err := errors.Join(err, request.Body.Close()); err != nil {
		return nil, false, err
	}
	request = request.Clone(request.Context())
	request.Body = io.NopCloser(bytes.NewReader(body))
	var options metav1.DeleteOptions
	if message, isProtobuf := bytes.CutPrefix(body, []byte("k8s\x00")); isProtobuf {
		var envelope runtime.Unknown
		err = envelope.Unmarshal(message)
		if err == nil {
			err = options.Unmarshal(envelope.Raw)
		}
	} else if len(body) > 0 {
		err = json.Unmarshal(body, &options)
	}
	return request, len(options.DryRun) == 0, err
}

// failure is what the client sees. The 429 has no Retry-After, so client-go does not hide it by a retry.
func failure(kind Kind, request *http.Request) (*http.Response, error) {
	status := metav1.Status{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Status"}, Status: metav1.StatusFailure}
	switch kind {
	case Killed:
		return nil, ErrKilled
	case LostConnection:
		return nil, &net.OpError{Op: "read", Net: "tcp", Err: syscall.ECONNRESET}
	case Conflict:
		status.Code, status.Reason = http.StatusConflict, metav1.StatusReasonConflict
	case TooManyRequests:
		status.Code, status.Reason = http.StatusTooManyRequests, metav1.StatusReasonTooManyRequests
	case ServerError:
		status.Code, status.Reason = http.StatusInternalServerError, metav1.StatusReasonInternalError
	default:
		return nil, fmt.Errorf("no such kind of fault: %q", kind)
	}
	status.Message = "injected fault: " + string(status.Reason)
	body, err := json.Marshal(status)
	if err != nil {
		return nil, err
	}
	return &http.Response{
		Status:        fmt.Sprintf("%d %s", status.Code, http.StatusText(int(status.Code))),
		StatusCode:    int(status.Code),
		Header:        http.Header{"Content-Type": {"application/json"}},
		Body:          io.NopCloser(bytes.NewReader(body)),
		ContentLength: int64(len(body)),
		Request:       request,
	}, nil
}
