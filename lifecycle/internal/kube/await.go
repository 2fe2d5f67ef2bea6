package kube

import (
	"context"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Await polls an object, which is nil while it is absent, until the API server has done its part.
func Await(ctx context.Context, c client.Reader, id ID, what string, done func(*Object) bool) error {
	err := wait.PollUntilContextTimeout(ctx, 20*time.Millisecond, 20*time.Second, true, func(ctx context.Context) (bool, error) {
		o, err := Get(ctx, c, id)
		return err == nil && done(o), err
	})
	if err != nil {
		return fmt.Errorf("wait until %s is %s: %w", id, what, err)
	}
	return nil
}

// AwaitGone waits until a deleted object no longer exists.
func AwaitGone(ctx context.Context, c client.Reader, deleted *Object) error {
	what := "gone"
	if finalizers := deleted.GetFinalizers(); len(finalizers) > 0 {
		what = fmt.Sprintf("gone (its finalizers are %v)", finalizers)
	}
	return Await(ctx, c, Identify(deleted), what, func(o *Object) bool { return o == nil || o.GetUID() != deleted.GetUID() })
}

// AwaitEstablished waits until a CRD is served.
func AwaitEstablished(ctx context.Context, c client.Reader, crd ID) error {
	return Await(ctx, c, crd, "established", func(o *Object) bool { return o != nil && Established(o) })
}

// Established reports whether a CRD is served.
func Established(crd *Object) bool { return ConditionTrue(crd, "Established") }

// ConditionTrue reports whether an object's status has a condition of that type, and it is true.
func ConditionTrue(o *Object, conditionType string) bool {
	return slices.ContainsFunc(Maps(o.Object, "status", "conditions"), func(condition map[string]any) bool {
		return condition["type"] == conditionType && condition["status"] == "True"
	})
}

// Sleep waits for a while, unless the context ends first.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
