# Prometheus rules for the manager's metrics. With monitoring.enabled, the manager's chart makes a PrometheusRule of them.
# Each drops the labels of the pod, so that a new leader does not start its wait again.
groups:
  - name: addonctl
    rules:
      - alert: AddonNotReady
        expr: max by (cluster, addon) (addonctl_addon_ready) == 0
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.addon }} does not work."
          description: "For the cause, run: addonctl status {{ $labels.addon }}"
      - alert: AddonEvictionsHeld
        expr: max by (cluster, addon) (addonctl_evictions_held) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The VPA webhook fails, so no pod is resized.
          description: "For the cause, run: addonctl status {{ $labels.addon }}"
      - alert: AddonCertificateExpiring
        # A certificate that lives only for days is fine until its renewal is due.
        expr: >-
          max by (cluster, addon) (addonctl_certificate_expiry_timestamp_seconds) - time() < 7 * 86400
          unless max by (cluster, addon) (addonctl_certificate_renewal_timestamp_seconds) > time()
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The certificate of {{ $labels.addon }} expires within a week, and has not been renewed."
          description: "For the cause, run: addonctl status {{ $labels.addon }}"
      - alert: AddonKeepsDrifting
        expr: sum by (cluster, addon) (increase(addonctl_repairs_total[1h])) > 10
        labels: {severity: warning}
        annotations:
          summary: "Something keeps changing {{ $labels.addon }}."
          description: "For what was repaired, run: kubectl describe addon {{ $labels.addon }}"
      - alert: AddonPassesFail
        expr: sum by (cluster, addon) (increase(addonctl_pass_failures_total[10m])) > 20
        labels: {severity: warning}
        annotations:
          summary: "The manager cannot finish a pass over {{ $labels.addon }}."
          description: "For the error, run: kubectl describe addon {{ $labels.addon }}"
      - alert: AddonManagerAbsent
        expr: absent(addonctl_leader == 1)
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: No manager leads, so nothing repairs the add-ons or renews their certificates.
          description: "To find its pods, run: kubectl get pods --all-namespaces --selector app=addonctl-manager"
      - alert: AddonClusterUnreachable
        expr: max by (cluster) (addonctl_member_reachable) == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The hub cannot reach {{ $labels.cluster }}."
          description: The manager's log has the error.
