# Argo CD's health check for Addons. Merge it into the ConfigMap argocd-cm:
#   kubectl patch configmap argocd-cm -n argocd --patch-file examples/argocd-health.yaml
data:
  resource.customizations.health.addonctl.dev_Addon: |
    local status = obj.status or {}
    if status.observedGeneration ~= obj.metadata.generation then
      return {status = "Progressing", message = "no pass has seen this spec yet"}
    end
    local message = status.phase
    for _, condition in ipairs(status.conditions or {}) do
      if condition.type == "Ready" then
        message = condition.message
      end
    end
    local health = {Ready = "Healthy", Disabled = "Healthy", Progressing = "Progressing"}
    return {status = health[status.phase] or "Degraded", message = message}
