package fleet

import (
	"fmt"
	"strconv"
	"strings"
)

// Waves says how far a rollout has come at the end of each wave. The zero value is one wave that never stops.
type Waves struct{ marks []mark }

type mark struct {
	amount  int
	percent bool
}

// ParseWaves reads running totals, each a count or a share of the clusters: "1,25%,100%".
func ParseWaves(text string) (Waves, error) {
	var waves Waves
	highest := map[bool]int{}
	for word := range strings.SplitSeq(text, ",") {
		digits, percent := strings.CutSuffix(strings.TrimSpace(word), "%")
		amount, err := strconv.Atoi(digits)
		if err != nil || amount < 1 || percent && amount > 100 {
			return Waves{}, fmt.Errorf("wave %q is neither a count from 1 nor a share from 1%% to 100%%; write waves like 1,25%%,100%%", word)
		}
		if amount <= highest[percent] {
			return Waves{}, fmt.Errorf("wave %q adds no cluster; waves are running totals, like 1,25%%,100%%", word)
		}
		highest[percent] = amount
		waves.marks = append(waves.marks, mark{amount, percent})
	}
	return waves, nil
}

// ends gives the number of clusters reached after each wave. A share is rounded up, each wave has at least one
// cluster, and those that the last mark leaves over are one more wave.
func (w Waves) ends(total int) []int {
	var ends []int
	reached := 0
	for i := 0; reached < total; i++ {
		end := total
		if i < len(w.marks) {
			end = w.marks[i].amount
			if w.marks[i].percent {
				end = (end*total + 99) / 100
			}
		}
		reached = min(max(end, reached+1), total)
		ends = append(ends, reached)
	}
	return ends
}
