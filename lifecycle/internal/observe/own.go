package observe

import (
	"cmp"
	"context"
	"fmt"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/upgrade"
)

// ReadOwn reads the Addon, the record, the release and the objects that the record names.
func (reader *Reader) ReadOwn(ctx context.Context, request desire.Request) (*Own, error) {
	r, err := reader.readRecord(ctx)
	if err != nil {
		return nil, err
	}
	r.Record.Accepted = r.Record.Kept(r.Def)
	r.expireCache()
	fitted := ""
	if r.Record.Applied != nil {
		fitted, r.home = r.Record.Applied.Kubernetes, r.Record.Applied.Spec.Namespace
	}
	r.Kubernetes, err = r.settler.settle(ctx, r.Cluster, r.Kubernetes.Seen, fitted, r.SettleTime)
	if err != nil {
		return nil, err
	}
	if r.Stored.State == record.Withheld {
		return &r.Own, r.readWorkloads(ctx)
	}
	return &r.Own, r.readRecorded(ctx, request)
}

// ReadRecord returns the record that a pass would start from. One that is lost, damaged or old is rebuilt, in memory.
func (reader *Reader) ReadRecord(ctx context.Context) (record.Record, error) {
	r, err := reader.readRecord(ctx)
	return r.Record, err
}

func (reader *Reader) readRecord(ctx context.Context) (*reading, error) {
	r := &reading{Reader: reader}
	r.Def, r.Live = reader.Renderer.Def, desire.Objects{}
	if err := r.readStored(ctx); err != nil {
		return r, err
	}
	return r, r.all(ctx, r.recoverRecord)
}

func (r *reading) readStored(ctx context.Context) error {
	var reads errgroup.Group
	reads.Go(func() (err error) {
		r.Kubernetes.Seen, err = ServerVersion(ctx, r.Cluster)
		return err
	})
	reads.Go(func() error {
		stored, err := record.Load(ctx, r.Cluster, r.Def.Name)
		if err == nil {
			r.Stored = *stored
		}
		return err
	})
	addonErr := r.all(ctx, func(ctx context.Context) (err error) {
		r.Addon, err = Addon(ctx, r.Cluster, r.Def.Name)
		return err
	})
	err := cmp.Or(reads.Wait(), addonErr)
	r.Now = r.Cluster.Now()
	return err
}

func (r *reading) readRecorded(ctx context.Context, request desire.Request) error {
	var reads []read
	for _, id := range r.Record.Objects {
		reads = append(reads, r.object(id))
	}
	if r.Addon != nil || r.Record.Applied != nil || request.Change != nil {
		for _, name := range crdNames(r.Def) {
			reads = append(reads, r.object(kube.Named(kube.CRD, "", name)))
		}
	}
	if err := r.all(ctx, reads...); err != nil || !r.Def.BuiltIn() || !request.TakeOver && r.Record.TakeOver == nil {
		return err
	}
	err := r.discover(ctx)
	if err == nil && request.TakeOver {
		r.carried, err = r.inventory.Carry(ctx, r.Cluster)
	}
	return err
}

func crdNames(def *addon.Definition) []string {
	var names []string
	for _, version := range def.Versions {
		names = merged(names, upgrade.CRDNames(version))
	}
	return names
}

// readWorkloads is for a caller who may not read the record, and so does not know what it names.
func (r *reading) readWorkloads(ctx context.Context) error {
	if !r.Lenient {
		return r.Stored.Err
	}
	r.Unread = append(r.Unread, r.Stored.Err.Error())
	if r.Record.Applied == nil {
		return nil
	}
	kinds := []kube.Kind{kube.Deployment}
	if !r.Def.BuiltIn() {
		kinds = append(kinds, kube.DaemonSet, kube.StatefulSet)
	}
	return r.all(ctx, func(ctx context.Context) error {
		for _, kind := range kinds {
			workloads := &unstructured.UnstructuredList{}
			workloads.SetGroupVersionKind(kind.GroupVersionKind)
			ours := client.MatchingLabels{addon.AddonLabel: r.Def.Name}
			if err := r.Cluster.List(ctx, workloads, client.InNamespace(r.home), ours); err != nil {
				return err
			}
			for _, live := range workloads.Items {
				// An operator may copy our label onto the workloads that it makes.
				if metav1.GetControllerOf(&live) == nil {
					r.Live[kube.Ref(&live)] = &live
				}
			}
		}
		return nil
	})
}

// Input is what the desired state is worked out from.
func (o *Own) Input(request desire.Request) (desire.Input, error) {
	in := desire.Input{Request: request, Record: o.Record, Kubernetes: o.Kubernetes.Settled, Now: o.Now, Live: o.Live}
	if o.Stored.State == record.Withheld {
		in.Access = desire.Public
	} else if len(o.Unread) > 0 {
		// An Addon that may not be read must not pass for one that is gone.
		in.Access, in.Spec = desire.Partial, &o.Record.Accepted
	}
	if o.inventory != nil {
		in.Earlier, in.EarlierNamespace, in.Carried = o.inventory.Version(), o.inventory.Namespace(), o.carried.Values
	}
	if o.Record.TakeOver != nil {
		in.Carried = o.Record.TakeOver.Carried
	}
	if o.Addon == nil {
		return in, nil
	}
	spec, err := record.SpecOf(o.Def, o.Addon.Spec)
	if err != nil {
		return in, fmt.Errorf("%s: %w", desire.AddonRef(o.Def), err)
	}
	in.Spec = &spec
	return in, nil
}

// Addon reads an Addon. It returns nil when the Addon, or its CRD, is not there.
func Addon(ctx context.Context, c client.Reader, name string) (*v1alpha1.Addon, error) {
	found := &v1alpha1.Addon{}
	err := c.Get(ctx, client.ObjectKey{Name: name}, found)
	if apierrors.IsNotFound(err) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("read the Addon %s: %w", name, err)
	}
	return found, nil
}

// Intent reads what is wanted of any add-on, and whether it has an Addon.
func Intent(ctx context.Context, c client.Reader, def *addon.Definition) (spec record.Spec, managed bool, err error) {
	stored, err := record.Load(ctx, c, def.Name)
	if err != nil {
		return spec, false, err
	}
	found, err := Addon(ctx, c, def.Name)
	if found != nil {
		spec, err = record.SpecOf(def, found.Spec)
	}
	return spec.Over(stored.Kept(def)), found != nil, err
}
