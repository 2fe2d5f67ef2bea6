package plan

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/types"

	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/backup"
	"addonctl.dev/addonctl/lifecycle/report"
)

// recordPurge comes before the Addon's change, so that any pass can finish a purge that dies.
// It holds UIDs, so that a CRD which is restored meanwhile stays.
func (p *planner) recordPurge() {
	if !p.want.Purge {
		p.next.Purge = nil
	}
	if !p.want.Request.Purge {
		return
	}
	p.next.Purge = map[string]types.UID{}
	for _, crd := range p.want.CRDs {
		if crd.Live != nil {
			p.next.Purge[crd.Name] = crd.Live.GetUID()
		}
	}
	p.save("note the purge before making it")
}

// purge closes the CRDs, exports their objects, and deletes them. Nothing can be created after the export.
func (p *planner) purge() {
	if !p.want.Purge {
		return
	}
	var purged, open, definitions, instances []*kube.Object
	for _, crd := range p.want.CRDs {
		if crd.Live == nil || crd.Live.GetUID() != p.next.Purge[crd.Name] {
			continue
		}
		purged = append(purged, crd.Live)
		if kube.Terminating(crd.Live) {
			continue
		}
		definitions, instances = append(definitions, kube.Opened(crd.Live)), append(instances, p.Instances[crd.Name]...)
		if !kube.Closed(crd.Live) {
			open = append(open, crd.Live)
		}
	}
	if len(open) > 0 {
		p.add(report.Update, kube.Ref(open[0]), "refuse new objects, so that the export is complete", "", CloseCRDs{open})
	}
	reason := fmt.Sprintf("the CRDs and their %d objects, before the purge", len(instances))
	p.backUp(backup.Export, reason, slices.Concat(definitions, instances))
	for _, crd := range purged {
		if p.mustDelete(crd) || kube.Closed(crd) {
			p.add(report.Delete, kube.Ref(crd), "--purge deletes it with all of its objects", "", Delete{crd})
		}
	}
	p.awaitDeletions()
	p.next.CRDs, p.next.LostCRDs, p.next.Purge = nil, nil, nil
	p.save("")
}
