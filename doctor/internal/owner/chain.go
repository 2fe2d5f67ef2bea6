package owner

import (
	"slices"
	"strings"

	"addonctl.dev/addonctl/doctor/snapshot"
)

// Chain is VPA's walk from an object up through its controllers. It ends at the first link that is not well-known,
// since the scale of a custom resource names no owner.
type Chain struct {
	Links []Link
	// Cycle is set when the last link's owner is on the chain already.
	Cycle bool
}

// Walk starts at the object that a reference names.
func (x *Index) Walk(namespace string, start snapshot.Reference) Chain {
	return x.extend(Chain{Links: []Link{x.Resolve(namespace, start)}}, func(l Link) bool { return l.State == WellKnown })
}

// extend adds owners to a chain for as long as the walk goes through its end.
func (x *Index) extend(chain Chain, goesThrough func(Link) bool) Chain {
	for end := chain.End(); goesThrough(end) && end.Owner() != nil; end = chain.End() {
		link := x.Resolve(end.Key.Namespace, *end.Owner())
		if chain.Has(link.Key) {
			chain.Cycle = true
			break
		}
		chain.Links = append(chain.Links, link)
	}
	return chain
}

// Of starts at the controller of a pod.
func (x *Index) Of(pod *snapshot.Pod) Chain {
	if pod.Owner == nil {
		return Chain{}
	}
	return x.Walk(pod.Namespace, *pod.Owner)
}

// Has reports whether an object is on the chain.
func (c Chain) Has(key snapshot.Key) bool {
	return slices.ContainsFunc(c.Links, func(l Link) bool { return l.Key == key })
}

// End is the link at which the walk stopped. An empty chain ends at a Plain link.
func (c Chain) End() Link {
	if len(c.Links) == 0 {
		return Link{State: Plain}
	}
	return c.Links[len(c.Links)-1]
}

// Fails reports whether the walk ends with an error.
func (c Chain) Fails() bool { return c.Cycle || c.End().Fails() }

// Top is the topmost well-known or scalable link: the only target through which VPA reaches the pods below.
func (c Chain) Top() (Link, bool) {
	for _, link := range slices.Backward(c.Links) {
		if link.State == WellKnown || link.State == Scalable {
			return link, !c.Fails()
		}
	}
	return Link{}, false
}

// Beyond continues a chain through the owners that VPA cannot see.
func (x *Index) Beyond(c Chain) Chain {
	return x.extend(Chain{Links: slices.Clone(c.Links)}, func(Link) bool { return true })
}

// Draw shows a chain as a tree, from the topmost owner down to the pods. The mark stands beside one of its links.
func (x *Index) Draw(c Chain, target snapshot.Key, marked snapshot.Key, mark, pods string) string {
	var rows []string
	for _, link := range slices.Backward(x.Beyond(c).Links) {
		row := link.Reference.String()
		if link.Key == target {
			row += " (target)"
		}
		if link.Key == marked && mark != "" {
			row += "  <-- " + mark
		}
		rows = append(rows, row)
	}
	if pods != "" {
		rows = append(rows, pods)
	}
	for depth := 1; depth < len(rows); depth++ {
		rows[depth] = strings.Repeat("   ", depth-1) + "└─ " + rows[depth]
	}
	return strings.Join(rows, "\n")
}
