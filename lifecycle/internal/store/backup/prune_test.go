package backup

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

func vpa(name, mode, recommendation string) *kube.Object {
	return &kube.Object{Object: map[string]any{
		"apiVersion": "autoscaling.k8s.io/v1", "kind": "VerticalPodAutoscaler", "metadata": map[string]any{"name": name},
		"spec": map[string]any{"mode": mode}, "status": map[string]any{"recommendation": recommendation},
	}}
}

func TestOnlyOldBackupsThatHoldNothingOfTheirOwnAreSurplus(t *testing.T) {
	shop, cart := vpa("shop", "Off", "1"), vpa("cart", "Off", "1")
	one := func(class Class, objects ...*kube.Object) []Stored {
		return []Stored{{Backup: Backup{Addon: "vpa", Class: class, Objects: objects}}}
	}
	many := func(n int, class Class, objects ...*kube.Object) []Stored {
		return slices.Repeat(one(class, objects...), n)
	}
	damaged, deleting, foreign := one(Routine, cart), one(Routine, cart), one(Routine, cart)
	damaged[0].Damage = &addon.Finding{Severity: addon.Warning}
	deleting[0].Secrets = []*kube.Object{{}}
	deleting[0].Secrets[0].SetDeletionTimestamp(new(metav1.Now()))
	foreign[0].Addon = "metrics-server"

	for name, c := range map[string]struct {
		// history is oldest first, and ends with the backup that is being saved. A backup's ID is its index.
		history [][]Stored
		want    []string
	}{
		"recent ones stay":        {[][]Stored{many(10, Routine, shop)}, nil},
		"repeated repairs":        {[][]Stored{many(12, Routine, shop)}, []string{"0", "1"}},
		"repeated purges":         {[][]Stored{many(6, Export, shop)}, []string{"0"}},
		"take-overs":              {[][]Stored{many(12, TakeOver, shop)}, nil},
		"the only copy":           {[][]Stored{one(Routine, shop, cart), many(11, Routine, shop)}, []string{"1"}},
		"one of two copies":       {[][]Stored{many(2, Routine, cart), many(10, Routine, shop)}, []string{"0"}},
		"copies in two backups":   {[][]Stored{one(Routine, shop, cart), one(Routine, cart), many(10, Routine, shop)}, []string{"0"}},
		"same name, other spec":   {[][]Stored{one(Routine, vpa("shop", "Auto", "1")), many(10, Routine, shop)}, nil},
		"other status, repair":    {[][]Stored{one(Routine, vpa("shop", "Off", "2")), many(10, Routine, shop)}, []string{"0"}},
		"other status, export":    {[][]Stored{one(Export, vpa("shop", "Off", "2")), many(5, Export, shop)}, nil},
		"a damaged copy":          {[][]Stored{one(Routine, cart), damaged, many(10, Routine, shop)}, nil},
		"a copy that is deleted":  {[][]Stored{one(Routine, cart), deleting, many(10, Routine, shop)}, nil},
		"another add-on's backup": {[][]Stored{foreign, many(10, Routine, cart)}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			history := slices.Concat(c.history...)
			for i := range history {
				history[i].ID = fmt.Sprint(i)
			}
			var got []string
			// The newest is among the stored ones too, as after a run that died once it was saved.
			for _, surplus := range Surplus(history[len(history)-1].Backup, history) {
				got = append(got, surplus.ID)
			}
			assert.Equal(t, c.want, got)
		})
	}
}
