#!/bin/sh
# This made 0.1.0.yaml, with the addonctl of commit 8476e1a, on the empty cluster of `make sandbox` (Kubernetes 1.34).
# The real VPA ran there, so its proofs passed. Never edit a capture: clusters hold the same bytes.
#
#	sh capture.sh PATH-TO-ADDONCTL > VERSION.yaml
set -eu
addonctl=$1
{
	kubectl create -f "$(dirname "$0")/../leftovers/unannotated-webhook.yaml"
	"$addonctl" enable vpa --set recommender.podAnnotations.token=s3cr3t
	"$addonctl" update vpa --set webhook.timeoutSeconds=7
	"$addonctl" pause vpa --evictions
} >&2

save() {
	echo ---
	kubectl get --all-namespaces --show-managed-fields -o yaml "$@"
}
echo "# What $("$addonctl" version | head -1) left in a cluster. Made by capture.sh; do not edit."
save customresourcedefinitions
save addons
save configmaps,serviceaccounts,services,deployments,poddisruptionbudgets,roles,rolebindings -l addonctl.dev/addon
save clusterroles,clusterrolebindings,mutatingwebhookconfigurations,apiservices -l addonctl.dev/addon
# The certificates' Secrets are left out, since they hold private keys.
save secrets --field-selector type=helm.sh/release.v1
save secrets --field-selector type=addonctl.dev/backup
