package rightsize

import (
	"cmp"
	"math"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"addonctl.dev/addonctl/doctor/snapshot"
)

// defaultFloor is the least that a recommender without flags gives a pod.
var defaultFloor = Amounts{CPU: 25, Memory: 250 * mebibyte}

// firstBucket is the least that the recommender can measure, with its margin. It shows where the floor is lower still.
var firstBucket = Amounts{CPU: 11, Memory: 11_500_000}

// floorsOf reads the floor of each recommender that the snapshot shows.
func floorsOf(s *snapshot.Snapshot) map[string]Amounts {
	floors := map[string]Amounts{}
	for _, w := range s.Workloads {
		program := w.Template.Program
		if program == nil || program.Component != snapshot.Recommender || w.Stopped() || w.Kind == snapshot.KindReplicaSet {
			continue
		}
		flag := func(name string, unit float64, otherwise int64) int64 {
			value, err := strconv.ParseFloat(program.Flags[name], 64)
			if err != nil {
				return otherwise
			}
			return int64(value * unit)
		}
		floors[program.RecommenderName()] = Amounts{
			CPU:    flag("pod-recommendation-min-cpu-millicores", 1, defaultFloor[CPU]),
			Memory: flag("pod-recommendation-min-memory-mb", mebibyte, defaultFloor[Memory]),
		}
	}
	return floors
}

// atFloor reports whether an amount is a container's share of the floor, give or take the recommender's rounding.
func (z *sizing) atFloor(name Resource, amount int64) bool {
	recommender := snapshot.DefaultRecommender
	if len(z.vpa.Recommenders) > 0 {
		recommender = z.vpa.Recommenders[0]
	}
	floor, known := z.floors[recommender]
	if !known {
		floor = defaultFloor
	}
	share := float64(floor[name]) / float64(len(z.vpa.Recommendations))
	return math.Abs(float64(amount)-share) < 1 || amount == firstBucket[name]
}

// noteOrigin marks a target that is no measurement.
func (z *sizing) noteOrigin(c *Container, name Resource) {
	target, policy := c.Target[name], z.vpa.Policy(c.Name)
	uncapped, known := z.recommendation(c.Name).Uncapped.Get(name)
	most, _ := policy.Max.Get(name)
	least, _ := policy.Min.Get(name)
	switch {
	case known && uncapped > target:
		c.note(name, Capped, "capped by maxAllowed; the recommender asks for %s", snapshot.Format(name, uncapped))
	case known && uncapped < target:
		c.note(name, Capped, "raised to minAllowed; the recommender asks for %s", snapshot.Format(name, uncapped))
	case !known && target == most:
		c.note(name, Capped, "capped by maxAllowed")
	case !known && target == least:
		c.note(name, Capped, "raised to minAllowed")
	case z.atFloor(name, target):
		c.note(name, Floor, "the target is only the recommender's floor; the container may need less")
	}
}

// withinLimitRanges moves an amount to where the API server admits it as a request, beside the present limit.
func (z *sizing) withinLimitRanges(c *Container, name Resource, amount int64) int64 {
	for _, limitRange := range z.limitRanges[z.source.Namespace] {
		for _, limit := range limitRange.Limits {
			if limit.Type != corev1.LimitTypeContainer {
				continue
			}
			least, _ := limit.Min.Get(name)
			most, _ := limit.Max.Get(name)
			if ratio := limit.MaxRatio[name]; ratio > 0 {
				least = max(least, int64(math.Ceil(float64(c.Limits[name])/ratio)))
			}
			if admitted := min(max(amount, least), cmp.Or(most, math.MaxInt64)); admitted != amount {
				amount = admitted
				c.note(name, Capped, "the LimitRange %s admits nothing nearer the target than %s", limitRange.Name, snapshot.Format(name, amount))
			}
		}
	}
	return amount
}
