package observe

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/lifecycle/internal/chart"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/observe/adopt"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/upgrade"
)

func (r *reading) readDeclaredNeeds(ctx context.Context) error {
	for _, need := range r.Def.Needs {
		check := r.lackOfAddon
		if need.API != "" {
			check = r.lackOfAPI
		}
		message, remedy, err := check(ctx, need)
		if err != nil {
			return err
		}
		if message != "" {
			r.UnmetNeeds = append(r.UnmetNeeds, addon.Finding{
				Code: addon.NeedUnmet, Severity: addon.Error, Object: desire.AddonRef(r.Def), Message: message, Remedy: remedy,
			})
		}
	}
	return nil
}

func (r *reading) lackOfAPI(ctx context.Context, need addon.Need) (message, remedy string, err error) {
	served, err := chart.Serves(ctx, r.Cluster, []string{need.API})
	if err != nil || served[need.API] {
		return "", "", err
	}
	return "it needs the API " + need.API + ", which the cluster does not serve", "install what provides that API first", nil
}

func (r *reading) lackOfAddon(ctx context.Context, need addon.Need) (message, remedy string, err error) {
	provider, name := r.Catalog.Find(need.Addon), shell.Quote(need.Addon)
	needs := "it needs the add-on " + strings.TrimSpace(need.Addon+" "+need.Version)
	if provider == nil {
		return needs + ", which is not defined", "addonctl enable " + name + " --chart CHART", nil
	}
	stored, err := record.Load(ctx, r.Cluster, need.Addon)
	if err != nil {
		return "", "", err
	}
	switch installed := stored.Installed(); {
	case installed == nil || !stored.Accepted.On():
		if provided, err := r.providedByOthers(ctx, provider); provided || err != nil {
			return "", "", err
		}
		message, remedy = needs+", which is not enabled", "addonctl enable "+name
	case need.Version != "" && !upgrade.Meets(installed.Version, need.Version):
		message, remedy = needs+", and "+installed.Version+" runs", "addonctl update "+name+" --version "+shell.Quote(need.Version)
	case stored.Pending != 0 || stored.Proven == nil && !r.IgnorePods:
		message, remedy = needs+", which is not proven to work yet", "addonctl reconcile "+name
	default:
		return "", "", nil
	}
	r.Unmet = append(r.Unmet, need)
	return message, remedy, nil
}

// providedByOthers reports whether someone else serves the API that a built-in add-on is there for, as many clouds do.
func (r *reading) providedByOthers(ctx context.Context, provider *addon.Definition) (bool, error) {
	for _, def := range r.Catalog {
		for _, need := range def.Needs {
			if need.Addon != provider.Name || need.APIService == "" {
				continue
			}
			service, err := kube.Get(ctx, r.Cluster, kube.Named(kube.APIService, "", need.APIService))
			if service == nil || desire.Ours(provider, service) {
				return false, err
			}
			return adopt.Provided(ctx, r.Cluster, provider, service)
		}
	}
	return false, nil
}

// readCRDUsers keeps a purge from deleting a CRD that another add-on brings too, or objects of another release.
func (r *reading) readCRDUsers(ctx context.Context) error {
	if !r.want.Request.Purge {
		return nil
	}
	block := func(crd, message string) {
		r.Others.Blockers = append(r.Others.Blockers, addon.Finding{Object: kube.Named(kube.CRD, "", crd).ObjectRef, Message: message})
	}
	for _, other := range r.Catalog {
		if other.BuiltIn() || other.Name == r.Def.Name {
			continue
		}
		stored, err := record.Load(ctx, r.Cluster, other.Name)
		if err != nil {
			return err
		}
		for _, crd := range r.want.CRDs {
			if slices.Contains(stored.SharedCRDs, crd.Name) {
				block(crd.Name, "the add-on "+other.Name+" brings this CRD too")
			}
		}
	}
	for _, crd := range r.want.CRDs {
		for _, o := range r.Instances[crd.Name] {
			if owner, released := helm.Owner(o); released && owner.Name != r.Def.Release() && !r.want.Request.Force {
				message := fmt.Sprintf("the %s belongs to the Helm release %s/%s; --force overrides this", kube.Ref(o), owner.Namespace, owner.Name)
				block(crd.Name, message)
				break
			}
		}
	}
	return nil
}
