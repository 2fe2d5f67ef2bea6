package engine

import (
	"context"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/lifecycle/internal/act"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/report"
)

const (
	// managerName names the manager's Deployment, its ServiceAccount and its ClusterRoleBinding.
	managerName = "addonctl-manager"
	// lackLife is how long the manager believes that it lacks a right, before it asks again.
	lackLife = time.Minute
	// shownRights keeps a message short, for a chart that grants hundreds.
	shownRights = 5
)

func managerLacksRights(def *addon.Definition, evidence string) addon.Finding {
	finding := addon.Finding{
		Code: addon.ManagerLacksRights, Severity: addon.Error, Object: desire.AddonRef(def),
		Message: "the manager cannot look after it: " + evidence,
		Remedy: "give the manager its rights where the add-on runs: addonctl manager install\n" +
			"or, for a leftover or a purge beyond those rights, use your own once: addonctl reconcile " + shell.Quote(def.Name),
	}
	if def.WideRights {
		finding.Remedy = "give the manager the add-on's rights: addonctl manager install\n" +
			"or, in the values of a manager that comes from Git, add " + def.Name + " to rbac.addons, and its namespace to namespaces"
	}
	if !def.BuiltIn() {
		finding.Remedy = "give the manager every right: addonctl manager install --set rbac.clusterAdmin=true\n" +
			"or bind a role of your own to its ServiceAccount, " + managerName
	}
	return finding
}

func managerMayNot(def *addon.Definition, denied act.Denied, severity addon.Severity) addon.Finding {
	finding := managerLacksRights(def, "it may not: "+denied.String())
	if len(denied) > shownRights {
		finding = managerLacksRights(def, "it may not: "+denied[:shownRights].String()+"; and more")
		finding.Detail = strings.Join(denied, "\n")
	}
	finding.Severity = severity
	return finding
}

// lackOfUpkeep warns of the rights that the manager would miss in a repair or a change.
func (e *Engine) lackOfUpkeep(ctx context.Context, manager *act.Reviewer, want *desire.Desired) ([]addon.Finding, error) {
	// The manager's chart has the rights of such an add-on, but only in the namespaces that it lists.
	inChart := want.Def.BuiltIn() && !want.Def.WideRights
	var needs act.Needs
	if inChart {
		needs.Add(kube.Deployment, want.Set.Namespace(), "", "update")
	} else {
		needs.AddUpkeep(e.Cluster, want)
	}
	denied, err := needs.MissingFor(ctx, manager)
	if len(denied) == 0 && err == nil && inChart {
		return lackOfExtraRules(ctx, manager, want, addon.Warning)
	}
	if len(denied) == 0 {
		return nil, err
	}
	return []addon.Finding{want.Secrets().Finding(managerMayNot(want.Def, denied, addon.Warning))}, nil
}

// ownRights is what the manager last learnt of its rights for the render with that digest.
type ownRights struct {
	digest string
	at     time.Time
	lack   []addon.Finding
}

// managersLack says what the manager may not do for a declared add-on, before a repair fails for it.
func (r *Reconciler) managersLack(ctx context.Context, p pass) []addon.Finding {
	blocked := slices.ContainsFunc(p.plan.Blockers, isLackOfRights)
	withinRights := r.def.BuiltIn() && len(extraRoles(p.want.Set)) == 0
	if r.policy.Caller != Manager || withinRights || p.want.Set == nil || p.want.Mode != desire.Managed || blocked {
		r.rights = ownRights{}
		return nil
	}
	if r.rights.digest != p.want.Set.Digest || len(r.rights.lack) > 0 && time.Since(r.rights.at) > lackLife {
		// If the review fails, the next pass asks again.
		if lack, err := r.engine.lackOfUpkeep(ctx, &act.Reviewer{Client: r.engine.Cluster}, p.want); err == nil {
			r.rights = ownRights{p.want.Set.Digest, time.Now(), lack}
		}
	}
	return r.rights.lack
}

func isLackOfRights(f addon.Finding) bool { return f.Code == addon.ManagerLacksRights }

// warnOfManager tells a command's user of each changed add-on that is beyond the rights of the cluster's manager.
// It says nothing to a user who may not ask.
func (e *Engine) warnOfManager(ctx context.Context, result *report.Result, tasks []*task) {
	tasks = slices.DeleteFunc(slices.Clone(tasks), func(t *task) bool {
		asked := t.Request.Change != nil || t.Request.Definition != nil
		if !asked || t.failure != nil || t.first.want.Set == nil {
			return true
		}
		set := t.first.want.Set
		return t.Def.BuiltIn() && !t.Def.WideRights && len(extraRoles(set)) == 0 && set.Namespace() == kube.HomeNamespace
	})
	if len(tasks) == 0 {
		return
	}
	manager := &act.Reviewer{Client: e.Cluster, Account: e.managerAccount(ctx)}
	if manager.Account == nil {
		return
	}
	lacks := make([][]addon.Finding, len(tasks))
	var reviews errgroup.Group
	reviews.SetLimit(4)
	for i, t := range tasks {
		reviews.Go(func() (err error) {
			lacks[i], err = e.lackOfUpkeep(ctx, manager, t.first.want)
			return err
		})
	}
	_ = reviews.Wait() // The change is made, with or without the warning.
	for i, t := range tasks {
		if at := slices.IndexFunc(result.Addons, func(a report.Addon) bool { return a.Name == t.Def.Name }); at >= 0 {
			result.Addons[at].Findings = append(result.Addons[at].Findings, lacks[i]...)
		}
	}
}

// managerAccount returns the ServiceAccount of the manager that is installed for this cluster, or nil.
func (e *Engine) managerAccount(ctx context.Context) *client.ObjectKey {
	binding, _ := kube.Get(ctx, e.Cluster, kube.Named(kube.ClusterRoleBinding, "", managerName))
	if binding == nil {
		return nil
	}
	for _, subject := range kube.As[rbacv1.ClusterRoleBinding](binding).Subjects {
		var deployment appsv1.Deployment
		account := client.ObjectKey{Namespace: subject.Namespace, Name: managerName}
		if subject.Name != managerName || e.Cluster.Get(ctx, account, &deployment) != nil {
			continue
		}
		isHub := func(c corev1.Container) bool { return slices.Contains(c.Args, "--fleet=true") }
		if !slices.ContainsFunc(deployment.Spec.Template.Spec.Containers, isHub) {
			return &account
		}
	}
	return nil
}
