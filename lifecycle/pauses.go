package lifecycle

import (
	"context"
	"time"

	"addonctl.dev/addonctl/lifecycle/internal/store/record"
)

// evictionPauses says, by add-on, who has paused its evictions and since when.
func (c *Client) evictionPauses(ctx context.Context) map[string]string {
	pauses := map[string]string{}
	for _, def := range c.catalog {
		// For a caller who may not read the record, a pause looks like any other lack of the right to evict.
		if stored, err := record.LoadPublic(ctx, c.cluster, def.Name); err == nil && stored.EvictionsPaused() {
			pauses[def.Name] = "by " + stored.Pause.By + " since " + stored.Pause.Since.UTC().Format(time.RFC3339)
		}
	}
	return pauses
}
