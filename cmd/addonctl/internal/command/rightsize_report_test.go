package command

import (
	"context"

	"addonctl.dev/addonctl/doctor/snapshot"
)

func (s scripted) WorkloadSnapshot(_ context.Context, namespace string) (*snapshot.Snapshot, error) {
	return ask[*snapshot.Snapshot](s, "WorkloadSnapshot", namespace)
}
