package manifests

import (
	"cmp"

	"addonctl.dev/addonctl/internal/ordered"
)

// placeInNamespaces gives a namespace to each object that names none.
func (in *input) placeInNamespaces() {
	for _, together := range ordered.Groups(in.objects, (*object).scope) {
		byTarget, common := map[name]string{}, ""
		if in.Namespace == "" {
			byTarget, common = impliedNamespaces(together)
		}
		for _, o := range together {
			if !o.unplaced {
				continue
			}
			subject := o.name()
			if o.target != nil {
				subject = o.wants()
			}
			o.key.Namespace = cmp.Or(byTarget[subject], common, in.defaultNamespace())
			o.unplaced = in.Namespace == ""
		}
	}
}

// impliedNamespaces finds the targets for which only the autoscaler, or only the target itself, names a namespace.
// If they all name the same, it is that of the whole folder.
func impliedNamespaces(objects []*object) (byTarget map[name]string, common string) {
	written, placed := map[place]bool{}, map[name]string{}
	for _, o := range objects {
		written[place{o.key.Namespace, o.name()}] = true
		placed[o.name()] = cmp.Or(placed[o.name()], o.key.Namespace)
	}
	byTarget = map[name]string{}
	var named []string
	for _, o := range objects {
		if o.target == nil || written[place{o.key.Namespace, o.wants()}] {
			continue
		}
		namespace := ""
		if o.unplaced {
			namespace = placed[o.wants()]
		} else if written[place{"", o.wants()}] {
			namespace = o.key.Namespace
		}
		if namespace != "" {
			byTarget[o.wants()], named = cmp.Or(byTarget[o.wants()], namespace), append(named, namespace)
		}
	}
	if named = ordered.Distinct(named); len(named) == 1 {
		common = named[0]
	}
	return byTarget, common
}

// place is a name in a namespace.
type place struct {
	namespace string
	name
}

func (o *object) place() place { return place{o.key.Namespace, o.name()} }

func (o *object) targetPlace() place { return place{o.key.Namespace, o.wants()} }
