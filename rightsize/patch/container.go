package patch

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/api/resource"

	"addonctl.dev/addonctl/doctor/snapshot"
	"addonctl.dev/addonctl/internal/phrase"
	"addonctl.dev/addonctl/rightsize"
)

// spot is one place where the files describe a container. A base and the patches of its overlays each have one.
type spot struct {
	file              *file
	object, container *yaml.Node
	// shared is set if an alias repeats the whole container.
	shared           bool
	requests, limits map[rightsize.Resource]string
	// wanted are the requests to write.
	wanted []field
}

func (p *planner) container(w *rightsize.Workload, c *rightsize.Container, manifests []Manifest) {
	if len(c.Advice) == 0 {
		return
	}
	spots, unusable := p.spotsOf(c.Name, manifests)
	for _, name := range rightsize.Resources {
		advice, advised := c.Advice[name]
		if !advised {
			continue
		}
		place, quantity := Place{w.Object, c.Name, name}, rightsize.Quantity(name, advice)
		chosen, err := choose(spots, c, name)
		switch err = cmp.Or(unusable, err); {
		case err != nil:
			p.leave(place, "it should be %s, but %v", quantity, err)
		case chosen != nil:
			chosen.wanted = append(chosen.wanted, field{key: string(name), value: quantity})
			chosen.file.changes = append(chosen.file.changes, Change{place, chosen.requests[name], quantity, c.NotesOn(name)})
		}
	}
	for _, s := range spots {
		if len(s.wanted) > 0 {
			s.file.editorOf(s.object).setRequests(s.container, s.wanted)
		}
	}
}

func (p *planner) load(path string) (*file, error) {
	if p.files[path] == nil && p.unloaded[path] == nil {
		f, err := load(path)
		if err != nil {
			p.unloaded[path] = fmt.Errorf("%s cannot be edited: %w", path, err)
		} else {
			p.files[path] = f
		}
	}
	return p.files[path], p.unloaded[path]
}

func (p *planner) spotsOf(container string, manifests []Manifest) (spots []*spot, err error) {
	for _, m := range manifests {
		f, err := p.load(m.File)
		if err != nil {
			return nil, err
		}
		podSpec := []string{"spec", "template", "spec"}
		if m.Kind == snapshot.KindCronJob {
			podSpec = slices.Concat([]string{"spec", "jobTemplate"}, podSpec)
		}
		for _, object := range f.objects[m.Key] {
			for _, list := range []string{"containers", "initContainers"} {
				found, err := f.spotIn(object, slices.Concat(podSpec, []string{list}), container)
				if err != nil {
					return nil, err
				}
				spots = append(spots, found...)
			}
		}
	}
	return spots, nil
}

func (f *file) spotIn(object *yaml.Node, listPath []string, container string) (spots []*spot, err error) {
	list, shared := f.follow(object, listPath...)
	for _, item := range cmp.Or(list, &yaml.Node{}).Content {
		var said struct {
			Name      string
			Resources struct{ Requests, Limits map[rightsize.Resource]string }
		}
		if item.Decode(&said) != nil {
			return nil, fmt.Errorf("%s:%d is no valid container", f.path, item.Line)
		}
		if said.Name == container {
			spots = append(spots, &spot{
				file: f, object: object, container: item, shared: shared, requests: said.Resources.Requests, limits: said.Resources.Limits,
			})
		}
	}
	return spots, nil
}

// choose returns the spot that takes the advice for a resource, or nil if the files have it already.
func choose(spots []*spot, c *rightsize.Container, name rightsize.Resource) (*spot, error) {
	requesting := func(amount int64) []*spot {
		return slices.DeleteFunc(slices.Clone(spots), func(s *spot) bool {
			written, err := amountOf(name, s.requests[name])
			return err != nil || written != amount
		})
	}
	// Of several, the one in force is the one that has the cluster's value.
	switch inForce := requesting(c.Requests[name]); {
	case len(spots) == 0:
		return nil, errors.New("the manifest has no such container")
	case len(requesting(c.Advice[name])) > 0:
		return nil, nil
	case len(spots) == 1:
		return spots[0], spots[0].admits(c, name)
	case len(inForce) == 1:
		return inForce[0], inForce[0].admits(c, name)
	}
	var places []string
	for _, s := range spots {
		places = append(places, s.String())
	}
	return nil, fmt.Errorf("each of %s may be the one in force; pass only that file", phrase.Some(places))
}

func (s *spot) String() string { return fmt.Sprintf("%s:%d", s.file.path, s.container.Line) }

// admits says why the advice must not be written here.
func (s *spot) admits(c *rightsize.Container, name rightsize.Resource) error {
	advice := c.Advice[name]
	request, badRequest := amountOf(name, s.requests[name])
	limit, _ := amountOf(name, s.limits[name])
	limit = cmp.Or(limit, c.Limits[name])
	_, shared := s.file.follow(s.container, slices.Concat(requestsPath, []string{string(name)})...)
	switch {
	case badRequest != nil:
		return fmt.Errorf("%s has %.40q, which is no quantity", s, s.requests[name])
	case limit > 0 && advice > limit:
		return fmt.Errorf("that is above the limit of %s; raise the limit in %s, and run this again", rightsize.Quantity(name, limit), s)
	case advice > c.Requests[name] && advice < request:
		return fmt.Errorf("%s has more than that already, which the cluster does not run", s)
	case shared || s.shared:
		return fmt.Errorf("%s shares it with another place, through a YAML anchor; change it by hand", s)
	}
	return nil
}

// amountOf is zero for a quantity that is left out.
func amountOf(name rightsize.Resource, text string) (int64, error) {
	quantity, err := resource.ParseQuantity(cmp.Or(text, "0"))
	if name == rightsize.CPU {
		return quantity.MilliValue(), err
	}
	return quantity.Value(), err
}
