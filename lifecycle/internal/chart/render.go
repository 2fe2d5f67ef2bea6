package chart

import (
	"context"
	"errors"
	"time"

	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

// The limits of one render.
const (
	// MaxRenderTime does not count the wait for a renderer, or for the API server.
	MaxRenderTime = 30 * time.Second
	// MaxRenderMemory is in bytes.
	MaxRenderMemory = 512 << 20
	// MaxRenderSize bounds the bytes that a chart renders, and also those that it looks up.
	MaxRenderSize = 32 << 20
	// MaxLookups counts different lookups.
	MaxLookups = 1000
)

// Render returns what `helm install` or `helm upgrade` would create. Without a cluster, lookup finds nothing.
// A fault of the chart, the values or the patches is an *Error. A failed lookup keeps the API's error.
func Render(ctx context.Context, c *kube.Cluster, in Input) (*Output, error) {
	return renderers.render(ctx, c, in, MaxRenderTime)
}

func (p *rendererPool) render(ctx context.Context, c *kube.Cluster, in Input, limit time.Duration) (*Output, error) {
	for i, o := range in.Extra {
		if field := missingField(o, isHook(o)); field != "" {
			return nil, unusablef("extraObjects[%d] has no %s", i, field)
		}
	}
	leave, err := p.admit(ctx)
	if err != nil {
		return nil, err
	}
	defer leave()
	for {
		r, err := p.take()
		if err != nil {
			return nil, err
		}
		result, err := r.render(ctx, &clusterLookups{cluster: c}, &in, limit)
		if errors.Is(err, errRendererEnded) && r.reused {
			continue // It may have been killed while it was idle.
		}
		if err != nil {
			return nil, err
		}
		p.put(r)
		if result.Output == nil {
			return nil, &Error{Message: result.Failure}
		}
		return result.Output, nil
	}
}
