# Prometheus rules for the manager's metrics.
groups:
  - name: addonctl
    rules:
      - alert: AddonNotReady
        expr: addonctl_addon_ready == 0
        for: 10m
        annotations:
          summary: "{{ $labels.addon }} does not work. Ask why with: addonctl status"
      - alert: AddonEvictionsHeld
        expr: addonctl_evictions_held == 1
        for: 5m
        annotations:
          summary: The VPA webhook fails, so no pod is resized.
      - alert: AddonCertificateExpiring
        expr: addonctl_certificate_expiry_timestamp_seconds - time() < 7 * 86400
        for: 1h
        annotations:
          summary: "The certificate of {{ $labels.addon }} expires within a week."
      - alert: AddonKeepsDrifting
        expr: increase(addonctl_repairs_total[1h]) > 10
        annotations:
          summary: "Something keeps changing {{ $labels.addon }}. See: kubectl describe addon {{ $labels.addon }}"
      - alert: AddonPassesFail
        expr: increase(addonctl_pass_failures_total[10m]) > 20
        annotations:
          summary: "The manager cannot finish a pass over {{ $labels.addon }}."
      - alert: AddonManagerAbsent
        expr: absent(addonctl_addon_ready)
        for: 10m
        annotations:
          summary: No manager leads, or no add-on is enabled.
