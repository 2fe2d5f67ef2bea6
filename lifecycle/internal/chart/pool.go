package chart

import (
	"context"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
)

const (
	// quickRenders run side by side. Each further process costs more to start than a small chart to render.
	quickRenders = 2
	// A render that takes longer than slowAfter no longer counts as quick, so that an endless one holds up no other.
	slowAfter = time.Second
	// maxRenders counts quick and slow ones.
	maxRenders = 8
	// idleTime is how long a renderer waits for more work.
	idleTime = 3 * time.Second
)

var renderers = newRendererPool()

// rendererPool bounds the renders that run at once, and keeps their processes for the next ones.
type rendererPool struct {
	quick, all *semaphore.Weighted

	mu   sync.Mutex
	idle []*renderer
}

func newRendererPool() *rendererPool {
	return &rendererPool{quick: semaphore.NewWeighted(quickRenders), all: semaphore.NewWeighted(maxRenders)}
}

// admit waits until a render may start. The caller calls leave when it has ended.
func (p *rendererPool) admit(ctx context.Context) (leave func(), err error) {
	if err := p.all.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	if err := p.quick.Acquire(ctx, 1); err != nil {
		p.all.Release(1)
		return nil, err
	}
	slow := time.AfterFunc(slowAfter, func() { p.quick.Release(1) })
	return func() {
		if slow.Stop() {
			p.quick.Release(1)
		}
		p.all.Release(1)
	}, nil
}

// take returns the renderer that was used last, so that spare ones end. It starts one if none is idle.
func (p *rendererPool) take() (*renderer, error) {
	p.mu.Lock()
	if len(p.idle) == 0 {
		p.mu.Unlock()
		return startRenderer()
	}
	defer p.mu.Unlock()
	last := len(p.idle) - 1
	r := p.idle[last]
	p.idle = slices.Delete(p.idle, last, last+1)
	r.expiry.Stop()
	r.reused = true
	return r, nil
}

func (p *rendererPool) put(r *renderer) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, r)
	r.expiry = time.AfterFunc(idleTime, func() {
		if p.remove(r) {
			r.stop()
		}
	})
}

// remove reports whether the renderer was still idle.
func (p *rendererPool) remove(r *renderer) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	before := len(p.idle)
	p.idle = slices.DeleteFunc(p.idle, func(idle *renderer) bool { return idle == r })
	return len(p.idle) < before
}
