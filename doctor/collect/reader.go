// Package collect reads a snapshot from a cluster. What the user may not read is recorded in it, and is no error.
package collect

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"

	"addonctl.dev/addonctl/doctor/snapshot"
)

const (
	pageSize = 500
	// parallelReads bounds the pages that are in memory at once.
	parallelReads = 6
)

// query is one read: of an object if it has a name, or else of a list.
type query struct {
	resource
	namespace, name string
	// selector makes the list partial, so an object that it lacks may still exist.
	selector string
	// covers is the kind that a partial list reads in full, such as Helm's releases among the Secrets.
	covers snapshot.Kind
}

func (q query) path() string {
	if q.namespace == "" {
		return path.Join(q.root, q.plural, q.name)
	}
	return path.Join(q.root, "namespaces", q.namespace, q.plural, q.name)
}

func (q query) key() snapshot.Key {
	return snapshot.Key{Kind: cmp.Or(q.covers, q.kind), Namespace: q.namespace, Name: q.name}
}

type reader struct {
	// core also sends the raw requests for all other API groups.
	core corev1client.CoreV1Interface
	// mutex guards the snapshot while reads run.
	mutex sync.Mutex
	s     *snapshot.Snapshot
	// asked holds the queries that were sent, so that a refused one is not sent again.
	asked map[query]bool
}

func newReader(core corev1client.CoreV1Interface, now time.Time) *reader {
	return &reader{core: core, asked: map[query]bool{}, s: &snapshot.Snapshot{Source: snapshot.Source{Live: true, Taken: now.UTC()}}}
}

// read runs the queries side by side. It leaves out those that an earlier read has answered.
func (r *reader) read(ctx context.Context, queries ...query) error {
	var open []query
	for _, q := range queries {
		if !r.asked[q] && !r.s.KnowsObject(q.key()) {
			r.asked[q] = true
			open = append(open, q)
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelReads)
	for _, q := range open {
		group.Go(func() error { return r.record(q, r.fetch(ctx, q)) })
	}
	return group.Wait()
}

// record notes the outcome of a query. A kind that is absent, forbidden or behind a dead backend is no error.
func (r *reader) record(q query, err error) error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	var status apierrors.APIStatus
	switch {
	case err == nil || apierrors.IsNotFound(err) && q.kind != snapshot.KindNodeMetrics:
		if q.selector == "" || q.covers != "" {
			r.s.Cover(q.key())
		}
	case apierrors.IsForbidden(err):
		where := ""
		if q.namespace != "" {
			where = " in " + q.namespace
		} else if q.namespaced {
			where = " in all namespaces"
		}
		r.s.MarkUnread(q.key().Kind, "you may not read "+q.plural+where)
	case q.proxied && (errors.As(err, &status) || errors.Is(err, errSlow)):
		r.s.MarkUnread(q.kind, fmt.Sprintf("%s could not be read: %v", q.kind.Name(), err))
	default:
		return fmt.Errorf("read %s: %w", q.plural, err)
	}
	return nil
}

var errSlow = errors.New("the request timed out")

func (r *reader) fetch(ctx context.Context, q query) error {
	for next := ""; ; {
		data, err := r.page(ctx, q, next)
		if err != nil {
			return err
		}
		next, err = r.add(q, data)
		if err != nil || next == "" {
			return err
		}
	}
}

func (r *reader) page(ctx context.Context, q query, next string) ([]byte, error) {
	request := r.request().AbsPath(q.path()).SetHeader("Accept", q.accept())
	if q.name == "" {
		request.Param("limit", fmt.Sprint(pageSize))
	}
	for name, value := range map[string]string{"continue": next, "labelSelector": q.selector} {
		if value != "" {
			request.Param(name, value)
		}
	}
	if q.proxied {
		// A dead aggregated API or conversion webhook makes the API server wait.
		const timeout = 10 * time.Second
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, timeout, errSlow)
		defer cancel()
		request.MaxRetries(0)
	}
	result := request.Do(ctx)
	if err := result.Error(); err != nil {
		if errors.Is(context.Cause(ctx), errSlow) {
			return nil, errSlow
		}
		return nil, err
	}
	return result.Raw()
}

func (r *reader) request() *rest.Request { return r.core.RESTClient().Get() }

// add puts an answer into the snapshot, and returns the token of the next page.
func (r *reader) add(q query, data []byte) (next string, err error) {
	if len(data) > 0 && data[0] != '{' {
		return r.addProtobuf(data)
	}
	var list struct {
		Metadata metav1.ListMeta   `json:"metadata"`
		Items    []json.RawMessage `json:"items"`
	}
	if q.name != "" {
		list.Items = []json.RawMessage{data}
	} else if err := json.Unmarshal(data, &list); err != nil {
		return "", err
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for _, item := range list.Items {
		if err := r.s.AddAs(q.kind, item); err != nil {
			return "", err
		}
	}
	return list.Metadata.Continue, nil
}

func (r *reader) addProtobuf(data []byte) (next string, err error) {
	decoded, _, err := protobufDecoder.Decode(data, nil, nil)
	if err != nil {
		return "", err
	}
	list, err := meta.ListAccessor(decoded)
	if err != nil {
		return "", err
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	// Each item is copied out of the page, so that a pointer into one does not keep the whole page alive.
	return list.GetContinue(), meta.EachListItemWithAlloc(decoded, func(item runtime.Object) error {
		object, err := meta.Accessor(item)
		if err == nil {
			r.s.AddObject(object)
		}
		return err
	})
}
