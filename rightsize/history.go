package rightsize

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"addonctl.dev/addonctl/doctor/snapshot"
)

// history is how much the recommender has seen of a workload.
type history struct {
	length time.Duration
	// sparse is set when the samples are too few for the time that they span, as those of a short CronJob are.
	sparse *snapshot.Checkpoint
}

type containerOfVPA struct{ namespace, vpa, container string }

func indexCheckpoints(s *snapshot.Snapshot) map[containerOfVPA]*snapshot.Checkpoint {
	index := make(map[containerOfVPA]*snapshot.Checkpoint, len(s.Checkpoints))
	for _, c := range s.Checkpoints.Sorted() {
		index[containerOfVPA{c.Namespace, c.VPA, c.Container}] = c
	}
	return index
}

// historyOf is the shortest history among the checkpoints of a pod's containers, or else the VPA's age.
func (a *adviser) historyOf(vpa *snapshot.VPA, pod snapshot.PodSpec) history {
	var seen []history
	for _, c := range pod.Containers {
		if checkpoint := a.checkpoints[containerOfVPA{vpa.Namespace, vpa.Name, c.Name}]; checkpoint != nil {
			seen = append(seen, covered(checkpoint))
		}
	}
	switch {
	case len(seen) > 0:
		return slices.MinFunc(seen, func(a, b history) int { return cmp.Compare(a.length, b.length) })
	case vpa.Created.IsZero() || len(vpa.Recommendations) == 0:
		return history{}
	default:
		return history{length: max(0, a.snapshot.Now().Sub(vpa.Created))}
	}
}

// covered counts as the recommender does: the time that the samples span, but at most a minute for each.
func covered(c *snapshot.Checkpoint) history {
	if c.First.IsZero() || c.Last.Before(c.First) {
		return history{}
	}
	span := c.Last.Sub(c.First)
	if c.Samples < int64(span/time.Minute) {
		return history{length: time.Duration(max(c.Samples, 0)) * time.Minute, sparse: c}
	}
	return history{length: span}
}

// days is rounded down to a tenth, so that 7.0 never stands beside a week that is not yet covered.
func (h history) days() float64 { return math.Floor(10*float64(h.length)/float64(day)) / 10 }

func (h history) confidence() Confidence {
	switch {
	case h.length < day:
		return Low
	case h.length < DefaultMinHistory:
		return Medium
	default:
		return High
	}
}

// lacking says why a history is too short for a reduction.
func (h history) lacking(needed time.Duration) string {
	message := fmt.Sprintf("a reduction needs %s of history, and there is only %s", spell(needed), spell(h.length))
	if h.sparse != nil {
		message += fmt.Sprintf(" (%d samples, each a minute, in %s)", h.sparse.Samples, spell(h.sparse.Last.Sub(h.sparse.First)))
	}
	return message
}

// spell writes a time as --min-history takes it.
func spell(length time.Duration) string {
	switch {
	case length >= day:
		return fmt.Sprintf("%gd", history{length: length}.days())
	case length >= time.Hour:
		return fmt.Sprintf("%dh", length/time.Hour)
	default:
		return fmt.Sprintf("%dm", length/time.Minute)
	}
}
