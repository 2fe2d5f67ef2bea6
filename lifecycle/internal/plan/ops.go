package plan

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/chart"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/backup"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
)

// Op is what a step writes. It is one of the types in this file, which act has a case for.
type Op any

type (
	// Create makes an object.
	Create struct{ Object *kube.Object }
	// Update replaces the content of the object, at the version that was read.
	Update struct {
		Object *kube.Object
		// Fields are those that had drifted.
		Fields []string
	}
	// Replace deletes an object that cannot be updated, and creates it anew.
	Replace struct{ Live, Object *kube.Object }
	// Delete removes an object.
	Delete struct{ Live *kube.Object }
	// ScaleToZero stops a Deployment.
	ScaleToZero struct{ Live *kube.Object }
	// Restart replaces the pods of a Deployment, as kubectl rollout restart does.
	Restart struct{ Live *kube.Object }
	// AwaitPods holds the later steps back while the selected pods run.
	AwaitPods struct{ Namespace, Selector string }
	// AwaitRollout holds the later steps back. A later pass sees whether the workload is ready.
	AwaitRollout struct{ Workload *desire.Set }
	// Settle gives every API server and every node the time to learn of a new route or endpoint.
	Settle struct{}
	// AwaitGone holds the later steps back while any of the deleted objects is still there.
	AwaitGone struct{ Deleted []*kube.Object }
	// Wake scales a user's workload up from zero.
	Wake struct{ Workload addon.Scaled }
	// RemoveFinalizer takes the add-on's finalizer off users' objects.
	RemoveFinalizer struct {
		Finalizer string
		Objects   []*kube.Object
	}
	// LookAgain has the later steps planned anew, from what the cluster then holds.
	LookAgain struct{}
	// CloseCRDs makes CRDs refuse every write. The later steps are planned again, from what they then hold.
	CloseCRDs struct{ Live []*kube.Object }
	// Migrate rewrites every object of a CRD in its storage version.
	Migrate struct{ CRD desire.CRD }

	// WriteSpec gives the Addon a user's spec.
	WriteSpec struct{ Spec record.Spec }
	// SaveRecord replaces the record.
	SaveRecord struct{ Record record.Record }
	// SaveBackup stores a backup.
	SaveBackup struct{ Backup backup.Backup }
	// DeleteBackup removes a backup.
	DeleteBackup struct{ Stored backup.Stored }
	// Restore puts a saved object back.
	Restore struct{ Item backup.Item }

	// Deploy makes a revision of our release.
	Deploy struct {
		helm.Deployment
		// Writes are the objects that must be created or changed for it, in order.
		Writes []Write
	}
	// Begin stores a revision of a declared add-on as pending. Its hooks and its writes are steps of their own.
	Begin struct{ helm.Deployment }
	// Finish marks that revision as deployed.
	Finish struct{ helm.Deployment }
	// Apply writes objects of a declared add-on by server-side apply, in order.
	Apply struct {
		Writes []Write
		// Fields are those that had drifted, for a repair.
		Fields []string
	}
	// AwaitHook holds the later steps back. A later pass sees how the hook has ended.
	AwaitHook struct{}
	// AwaitServed waits until the kinds of new CRDs can be written.
	AwaitServed struct{ CRDs []*kube.Object }
	// StoreChart puts a chart into the cluster, under its digest and these keys.
	StoreChart struct {
		Archive *chart.Archive
		Keys    []string
	}
	// ReleaseClaims takes the references to these owners off every PersistentVolumeClaim.
	ReleaseClaims struct{ Owners []*kube.Object }
	// Leave writes nothing. Its step names an object that stays.
	Leave struct{}
	// Uninstall deletes objects, and then the release that holds them, if it names one.
	Uninstall struct {
		Release helm.Name
		Objects []*kube.Object
	}
	// Forget removes a release and leaves its objects.
	Forget struct{ Release helm.Name }
	// HandBack makes objects that a restored release lists its own again.
	HandBack struct {
		Release helm.Release
		Listed  []*kube.Object
	}
	// MarkFailed ends a revision whose run died.
	MarkFailed struct{ Head helm.Head }
	// RewriteRelease edits a release's stored manifests.
	RewriteRelease struct {
		Release helm.Name
		// Unserved maps a kind to its new apiVersion, or to "" to drop it.
		Unserved map[schema.GroupVersionKind]string
	}
)

// Write is one object of a revision. Live is nil for one that does not exist.
type Write struct {
	Want, Live *kube.Object
	// Changed says that the render differs from the one before, and may have dropped fields.
	Changed bool
	// DroppedKeys must leave a Secret.
	DroppedKeys []string
}
