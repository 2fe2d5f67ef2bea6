rule_files: [manager.yaml, vpa.yaml]
evaluation_interval: 1m
tests:
  - name: an add-on stays broken while the leader changes, and another recovers
    interval: 1m
    input_series:
      - {series: 'addonctl_addon_ready{addon="vpa", pod="a"}', values: 0x6 stale}
      - {series: 'addonctl_addon_ready{addon="vpa", pod="b"}', values: _x7 0x10}
      - {series: 'addonctl_addon_ready{addon="metrics-server", pod="b"}', values: 0x4 1x12}
      - {series: 'addonctl_evictions_held{addon="vpa"}', values: 1x7 0x9}
    alert_rule_test:
      - {alertname: AddonNotReady, eval_time: 9m}
      - alertname: AddonNotReady
        eval_time: 11m
        exp_alerts:
          - exp_labels: {addon: vpa, severity: critical}
            exp_annotations: {summary: vpa does not work., description: "For the cause, run: addonctl status vpa"}
      - {alertname: AddonEvictionsHeld, eval_time: 4m}
      - alertname: AddonEvictionsHeld
        eval_time: 6m
        exp_alerts:
          - exp_labels: {addon: vpa, severity: warning}
            exp_annotations: {summary: "The VPA webhook fails, so no pod is resized.", description: "For the cause, run: addonctl status vpa"}
      - {alertname: AddonEvictionsHeld, eval_time: 9m}

  - name: only a certificate whose renewal is overdue alerts
    interval: 1m
    input_series:
      - {series: 'addonctl_certificate_expiry_timestamp_seconds{addon="late"}', values: 86400x15}
      - {series: 'addonctl_certificate_renewal_timestamp_seconds{addon="late"}', values: 0x15}
      - {series: 'addonctl_certificate_expiry_timestamp_seconds{addon="short-lived"}', values: 86400x15}
      - {series: 'addonctl_certificate_renewal_timestamp_seconds{addon="short-lived"}', values: 57600x15}
      - {series: 'addonctl_certificate_expiry_timestamp_seconds{addon="far"}', values: 864000x15}
    alert_rule_test:
      - alertname: AddonCertificateExpiring
        eval_time: 11m
        exp_alerts:
          - exp_labels: {addon: late, severity: warning}
            exp_annotations:
              summary: The certificate of late expires within a week, and has not been renewed.
              description: "For the cause, run: addonctl status late"

  - name: a leader without add-ons is a manager, until it goes
    interval: 1m
    input_series:
      - {series: addonctl_leader, values: 1x14 stale}
    alert_rule_test:
      - {alertname: AddonManagerAbsent, eval_time: 14m}
      - alertname: AddonManagerAbsent
        eval_time: 26m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: No manager leads, so nothing repairs the add-ons or renews their certificates.
              description: "To find its pods, run: kubectl get pods --all-namespaces --selector app=addonctl-manager"

  - name: counters, and a hub's members
    interval: 1m
    input_series:
      - {series: 'addonctl_repairs_total{cluster="a", addon="vpa"}', values: 0+1x20}
      - {series: 'addonctl_repairs_total{cluster="b", addon="vpa"}', values: 0 3x19}
      - {series: 'addonctl_pass_failures_total{cluster="a", addon="vpa"}', values: 0+1x20}
      - {series: 'addonctl_pass_failures_total{cluster="b", addon="vpa"}', values: 0+4x20}
      - {series: 'addonctl_member_reachable{cluster="a"}', values: 1x20}
      - {series: 'addonctl_member_reachable{cluster="c"}', values: 0x20}
    alert_rule_test:
      - alertname: AddonKeepsDrifting
        eval_time: 20m
        exp_alerts:
          - exp_labels: {cluster: a, addon: vpa, severity: warning}
            exp_annotations: {summary: Something keeps changing vpa., description: "For what was repaired, run: kubectl describe addon vpa"}
      - alertname: AddonPassesFail
        eval_time: 20m
        exp_alerts:
          - exp_labels: {cluster: b, addon: vpa, severity: warning}
            exp_annotations:
              summary: The manager cannot finish a pass over vpa.
              description: "For the error, run: kubectl describe addon vpa"
      - alertname: AddonClusterUnreachable
        eval_time: 20m
        exp_alerts:
          - exp_labels: {cluster: c, severity: warning}
            exp_annotations: {summary: The hub cannot reach c., description: The manager's log has the error.}

  - name: one pod of a component is enough, and one that is off is not missed
    interval: 1m
    input_series:
      - {series: 'up{job="vpa-admission-controller-metrics", namespace="ops", pod="a"}', values: 1x15}
      - {series: 'up{job="vpa-admission-controller-metrics", namespace="ops", pod="b"}', values: 0x15}
      - {series: 'up{job="vpa-recommender-metrics", namespace="ops"}', values: 0x15}
    alert_rule_test:
      - alertname: AddonComponentDown
        eval_time: 11m
        exp_alerts:
          - exp_labels: {addon: vpa, deployment: vpa-recommender, severity: warning}
            exp_annotations: {summary: Prometheus reaches no pod of vpa-recommender., description: "For the cause, run: addonctl status vpa"}
