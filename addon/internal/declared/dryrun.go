package declared

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/internal/phrase"
)

const (
	defaultName = "addonctl-proof"
	tryByHand   = "kubectl create --dry-run=server -o yaml -f FILE, with the proof's object in FILE"
)

// The API server tells who spoke only in the message.
var (
	denial = regexp.MustCompile(
		`admission webhook "([^"]+)" denied the request|ValidatingAdmissionPolicy '([^']+)'(?: with binding '([^']+)')? denied request`)
	failedCall = regexp.MustCompile(`failed calling webhook "|conversion webhook for .* failed`)
)

// dryRun is a create that the API server only pretends.
type dryRun struct {
	def    *addon.Definition
	object *unstructured.Unstructured
	// by is who must deny it, if anyone.
	by     string
	expect expectation
}

// denier is a webhook, or a policy with its binding.
type denier struct {
	webhook, policy, binding string
}

func (d denier) String() string {
	if d.webhook != "" {
		return "the webhook " + d.webhook
	}
	return "the policy " + d.policy
}

func deniedBy(err error) (denier, bool) {
	match := denial.FindStringSubmatch(err.Error())
	if match == nil {
		return denier{}, false
	}
	return denier{match[1], match[2], match[3]}, true
}

func newDenied(def *addon.Definition, spec *v1alpha1.DeniedProof, at *field.Path) (*dryRun, []Problem) {
	object, problems := parseObject(spec.Object, at.Child("object"))
	if spec.By == "" {
		problems = append(problems, Problem{at.Child("by"), "name the webhook or the ValidatingAdmissionPolicy that must deny the object"})
	}
	return &dryRun{def: def, object: object, by: spec.By}, problems
}

func newAdmitted(def *addon.Definition, spec *v1alpha1.AdmittedProof, at *field.Path) (*dryRun, []Problem) {
	object, problems := parseObject(spec.Object, at.Child("object"))
	expect, more := newExpectation(spec.Expect, at.Child("expect"))
	return &dryRun{def: def, object: object, expect: expect}, append(problems, more...)
}

func parseObject(raw runtime.RawExtension, at *field.Path) (*unstructured.Unstructured, []Problem) {
	o := &unstructured.Unstructured{}
	if json.Unmarshal(raw.Raw, &o.Object) != nil || o.GroupVersionKind().Version == "" || o.GetKind() == "" {
		return o, []Problem{{at, "write a Kubernetes object, with its apiVersion and kind"}}
	}
	if o.GetName() == "" && o.GetGenerateName() == "" {
		o.SetName(defaultName)
	}
	return o, nil
}

func (d *dryRun) namespace(addons string) string { return cmp.Or(d.object.GetNamespace(), addons) }

// rules are known only for Kubernetes' own kinds. A CRD may name its resource as it likes.
func (d *dryRun) rules() []rbacv1.PolicyRule {
	kind := d.object.GroupVersionKind()
	if !scheme.Scheme.Recognizes(kind) {
		return nil
	}
	resource, _ := meta.UnsafeGuessKindToResource(kind)
	return []rbacv1.PolicyRule{{APIGroups: []string{kind.Group}, Resources: []string{resource.Resource}, Verbs: []string{"create"}}}
}

func (d *dryRun) send(ctx context.Context, c addon.Cluster, namespace string) (*unstructured.Unstructured, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	o := d.object.DeepCopy()
	o.SetNamespace(d.namespace(namespace))
	return o, c.Create(ctx, o, client.DryRunAll)
}

func (d *dryRun) denied(ctx context.Context, c addon.Cluster, namespace string) outcome {
	_, err := d.send(ctx, c, namespace)
	// A name is found taken only after admission.
	if err == nil || apierrors.IsAlreadyExists(err) && !denial.MatchString(err.Error()) {
		return outcome{
			addon.Failed, fmt.Sprintf("the %s is admitted, and %s should deny it", d.object.GetKind(), d.by),
			"check that " + d.by + " is registered for this object, and that the API server reaches it",
		}
	}
	who, found := deniedBy(err)
	switch {
	case !found:
		return d.refused(ctx, c, namespace, err)
	case slices.Contains([]string{who.webhook, who.policy, who.binding}, d.by):
		return passed
	}
	return d.deniedByOther(who)
}

func (d *dryRun) admitted(ctx context.Context, c addon.Cluster, namespace string) outcome {
	answer, err := d.send(ctx, c, namespace)
	if err == nil {
		return d.expect.judge(ctx, answer.Object, tryByHand)
	}
	who, found := deniedBy(err)
	switch {
	case found && d.owns(ctx, c, who):
		return outcome{addon.Failed, fmt.Sprintf("%s denies the %s", who, d.object.GetKind()), "see why: " + tryByHand}
	case found:
		return d.deniedByOther(who)
	case apierrors.IsAlreadyExists(err):
		return outcome{addon.Inconclusive, "a " + d.object.GetKind() + " of its name exists", "give the proof's object another name"}
	case apierrors.IsInvalid(err) || apierrors.IsBadRequest(err):
		return outcome{addon.Failed, d.invalid(err), "see why: " + tryByHand}
	}
	return d.refused(ctx, c, namespace, err)
}

func (d *dryRun) deniedByOther(who denier) outcome {
	return outcome{
		addon.Inconclusive, fmt.Sprintf("%s denied the %s first", who, d.object.GetKind()),
		fmt.Sprintf("change the proof's object so that %s lets it through", who),
	}
}

// refused explains an error that is no denial by a webhook or a policy.
func (d *dryRun) refused(ctx context.Context, c addon.Cluster, namespace string, err error) outcome {
	const reach = "check the webhook's pods and certificate, and that the API server reaches its port (firewall, NetworkPolicy)"
	kind, code := d.object.GetKind(), statusCode(err)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return outcome{addon.Failed, fmt.Sprintf("the dry run of the %s gets no answer within %s", kind, requestTimeout), reach}
	case code >= http.StatusInternalServerError && failedCall.MatchString(err.Error()):
		return outcome{addon.Failed, phrase.Message(err.Error()), reach}
	case code == http.StatusNotFound && details(err).Kind == "namespaces":
		return outcome{addon.Inconclusive, "there is no namespace " + d.namespace(namespace), "create it, or name another in the proof's object"}
	case meta.IsNoMatchError(err), code == http.StatusNotFound, code == http.StatusServiceUnavailable:
		return outcome{
			addon.Failed, fmt.Sprintf("the cluster does not serve %s in %s", kind, d.object.GetAPIVersion()),
			"check that the chart's values install that API, and the apiVersion and kind of the proof's object",
		}
	case code == 0:
		return outcome{addon.Inconclusive, "the API server cannot be asked: " + err.Error(), "try again"}
	case apierrors.IsInvalid(err):
		return outcome{addon.Inconclusive, d.invalid(err), "correct the proof's object; see why: " + tryByHand}
	case code == http.StatusForbidden:
		if right, lacking := d.lackingRight(ctx, c, namespace); lacking {
			return outcome{addon.NotPermitted, "it is a dry run of a " + kind, "grant " + right}
		}
	}
	return outcome{
		addon.Inconclusive, fmt.Sprintf("something else refused the %s first, with %d %s", kind, code, http.StatusText(code)),
		"see why: " + tryByHand,
	}
}

// invalid names the fields that the API server refuses, without their values.
func (d *dryRun) invalid(err error) string {
	var fields []string
	for _, cause := range details(err).Causes {
		if cause.Field != "" && cause.Field != "<nil>" {
			fields = append(fields, cause.Field)
		}
	}
	slices.Sort(fields)
	return strings.TrimSuffix("the API server finds the "+d.object.GetKind()+" invalid in "+phrase.Some(slices.Compact(fields)), " in ")
}

// lackingRight tells the caller's lack of rights from a quota's or a policy's refusal, which has the same status.
func (d *dryRun) lackingRight(ctx context.Context, c addon.Cluster, namespace string) (right string, lacking bool) {
	kind := d.object.GroupVersionKind()
	mapping, err := c.RESTMapper().RESTMapping(kind.GroupKind(), kind.Version)
	if err != nil {
		return "", false
	}
	asked := &authorizationv1.ResourceAttributes{Verb: "create", Group: kind.Group, Resource: mapping.Resource.Resource}
	right = "create on " + mapping.Resource.GroupResource().String()
	if mapping.Scope.Name() == meta.RESTScopeNameNamespace {
		asked.Namespace = d.namespace(namespace)
		right += " in " + asked.Namespace
	}
	review := &authorizationv1.SelfSubjectAccessReview{Spec: authorizationv1.SelfSubjectAccessReviewSpec{ResourceAttributes: asked}}
	err = c.Create(ctx, review)
	return right, err == nil && !review.Status.Allowed
}

// owns reports whether the add-on's release holds the denier. What cannot be read counts as someone else's.
func (d *dryRun) owns(ctx context.Context, c client.Reader, who denier) bool {
	ours := func(o client.Object) bool {
		return o.GetLabels()[addon.AddonLabel] == d.def.Name || o.GetAnnotations()["meta.helm.sh/release-name"] == d.def.Release()
	}
	if who.policy != "" {
		policy := &admissionv1.ValidatingAdmissionPolicy{}
		return c.Get(ctx, client.ObjectKey{Name: who.policy}, policy) == nil && ours(policy)
	}
	var validating admissionv1.ValidatingWebhookConfigurationList
	var mutating admissionv1.MutatingWebhookConfigurationList
	_, _ = c.List(ctx, &validating), c.List(ctx, &mutating)
	return slices.ContainsFunc(validating.Items, func(o admissionv1.ValidatingWebhookConfiguration) bool {
		return ours(&o) && slices.ContainsFunc(o.Webhooks, func(w admissionv1.ValidatingWebhook) bool { return w.Name == who.webhook })
	}) || slices.ContainsFunc(mutating.Items, func(o admissionv1.MutatingWebhookConfiguration) bool {
		return ours(&o) && slices.ContainsFunc(o.Webhooks, func(w admissionv1.MutatingWebhook) bool { return w.Name == who.webhook })
	})
}

func details(err error) metav1.StatusDetails {
	var status apierrors.APIStatus
	if !errors.As(err, &status) || status.Status().Details == nil {
		return metav1.StatusDetails{}
	}
	return *status.Status().Details
}
