package kube

import (
	"context"
	"maps"
	"sync"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
)

// Cache answers a read from an earlier one, for as long as a watch reports the same resourceVersion.
// It never says that an object is absent. A nil Cache reads every time.
type Cache struct {
	// Watched returns the resourceVersion that a watch has last seen of an object, or "".
	Watched func(ID) string

	mutex   sync.Mutex
	entries map[cacheKey]cached
}

type cacheKey struct {
	ID
	onlyMetadata bool
}

// cached holds JSON, which takes a fraction of the memory of an Object, and gives each reader a copy.
type cached struct {
	resourceVersion string
	json            []byte
}

// Get is the function of that name.
func (c *Cache) Get(ctx context.Context, from client.Reader, id ID) (*Object, error) {
	return c.read(cacheKey{ID: id}, func() (*Object, error) { return Get(ctx, from, id) })
}

// GetMetadata is the function of that name.
func (c *Cache) GetMetadata(ctx context.Context, from client.Reader, id ID) (*Object, error) {
	return c.read(cacheKey{ID: id, onlyMetadata: true}, func() (*Object, error) { return GetMetadata(ctx, from, id) })
}

func (c *Cache) read(key cacheKey, ask func() (*Object, error)) (*Object, error) {
	if c == nil {
		return ask()
	}
	c.mutex.Lock()
	entry, found := c.entries[key]
	c.mutex.Unlock()
	if found && entry.resourceVersion == c.Watched(key.ID) {
		o := &Object{}
		return o, o.UnmarshalJSON(entry.json)
	}
	o, err := ask()
	c.mutex.Lock()
	defer c.mutex.Unlock()
	delete(c.entries, key)
	if o == nil || o.GetResourceVersion() == "" {
		return o, err
	}
	if c.entries == nil {
		c.entries = map[cacheKey]cached{}
	}
	text, err := o.MarshalJSON()
	c.entries[key] = cached{o.GetResourceVersion(), text}
	return o, err
}

// Forget is for an object that was written, since its watch tells of that only a moment later.
func (c *Cache) Forget(ref addon.ObjectRef) {
	c.drop(func(key cacheKey, _ cached) bool { return key.ObjectRef == ref })
}

// Clear forgets every object.
func (c *Cache) Clear() { c.drop(func(cacheKey, cached) bool { return true }) }

func (c *Cache) drop(which func(cacheKey, cached) bool) {
	if c != nil {
		c.mutex.Lock()
		defer c.mutex.Unlock()
		maps.DeleteFunc(c.entries, which)
	}
}
