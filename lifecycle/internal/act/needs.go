package act

import (
	"slices"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/plan"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
)

// AddPass notes what every pass that writes needs.
func (n *Needs) AddPass(def *addon.Definition) {
	n.Add(kube.Lease, kube.HomeNamespace, kube.LeaseName(def.Name), "get", "create", "update", "delete")
	n.Add(kube.ConfigMap, kube.HomeNamespace, record.Ref(def.Name).Name, "get", "create", "update")
	n.Add(kube.Secret, kube.HomeNamespace, record.Ref(def.Name).Name, "get", "create", "update")
	n.add(right{"update", kube.Addon.Group, kube.Addon.Resource + "/status", "", def.Name})
}

// AddProofs notes what the wait after the writes needs.
func (n *Needs) AddProofs(set *desire.Set) {
	for _, proof := range set.Def.Proofs {
		n.addRules(proof.Rules, "")
	}
}

// AddSteps notes what the steps write.
func (n *Needs) AddSteps(addonExists bool, steps []plan.Step) {
	for _, step := range steps {
		switch op := step.Op.(type) {
		case plan.Create:
			n.AddObject(op.Object, "create")
		case plan.Update:
			n.AddObject(op.Object, "update")
		case plan.Replace:
			n.AddObject(op.Object, "delete", "create")
		case plan.Delete:
			n.AddObject(op.Live, "delete")
		case plan.CloseCRDs:
			for _, crd := range op.Live {
				n.AddObject(crd, "update", "delete")
			}
		case plan.ScaleToZero:
			n.AddObject(op.Live, "patch")
		case plan.Restart:
			n.AddObject(op.Live, "patch")
		case plan.Restore:
			n.AddObject(op.Item.Saved, "create", "update")
		case plan.HandBack:
			for _, o := range op.Listed {
				n.AddObject(o, "update", "patch")
			}
		case plan.Migrate:
			n.add(right{verb: "update", group: op.CRD.Final.Group, resource: op.CRD.Final.Names.Plural})
			n.add(right{"update", kube.CRD.Group, kube.CRD.Resource + "/status", "", op.CRD.Name})
		case plan.WriteSpec:
			verb := "update"
			if !addonExists {
				verb = "create"
			}
			n.Add(kube.Addon, "", step.Object.Name, verb)
		case plan.SaveBackup:
			n.Add(kube.Secret, kube.HomeNamespace, "", "create", "list")
		case plan.DeleteBackup:
			n.Add(kube.Secret, kube.HomeNamespace, "", "delete")
		case plan.Deploy:
			n.Add(kube.Secret, step.Object.Namespace, "", "create", "update", "delete")
			n.Add(kube.Pod, step.Object.Namespace, "", "create")
			for _, o := range op.Objects {
				n.AddObject(o, "create", "update")
			}
		case plan.Uninstall:
			n.Add(kube.Secret, step.Object.Namespace, "", "delete")
			for _, o := range op.Objects {
				n.AddObject(o, "delete")
			}
		case plan.Forget, plan.MarkFailed, plan.RewriteRelease:
			n.Add(kube.Secret, step.Object.Namespace, "", "update", "delete")
		}
	}
}

// AddInstall notes all that a first install reads and writes, for a caller who cannot even observe.
func (n *Needs) AddInstall(set *desire.Set) {
	namespace := set.Namespace()
	n.AddPass(set.Def)
	n.AddProofs(set)
	n.Add(kube.Addon, "", set.Def.Name, "get", "create", "update", "patch")
	n.Add(kube.CRD, "", "", "get", "create", "update")
	n.Add(kube.Secret, namespace, "", "get", "list", "create", "update", "delete")
	n.Add(kube.Pod, namespace, "", "list", "create")
	for _, kind := range []kube.Kind{kube.Deployment, kube.MutatingWebhook, kube.ClusterRoleBinding} {
		n.Add(kind, "", "", "list")
	}
	for _, need := range set.Def.Needs {
		n.Add(kube.APIService, "", need.APIService, "get")
	}
	for _, o := range slices.Concat(set.Released, set.Gated) {
		n.AddObject(o, "get", "create", "update", "patch")
	}
}
