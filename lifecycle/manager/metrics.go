package manager

import (
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"

	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/internal/engine"
	"addonctl.dev/addonctl/lifecycle/report"
)

// metrics are those of all controllers of one process. The label cluster is empty but on a hub.
type metrics struct {
	registry                     *prometheus.Registry
	ready, info, held            *prometheus.GaugeVec
	expiry, renewal              *prometheus.GaugeVec
	leader, reachable            *prometheus.GaugeVec
	repairs, rollbacks, failures *prometheus.CounterVec
	duration                     *prometheus.HistogramVec
}

// newMetrics registers the metrics.
func newMetrics() *metrics {
	labels := []string{"cluster", "addon"}
	gauge := func(name, help string, more ...string) *prometheus.GaugeVec {
		return prometheus.NewGaugeVec(prometheus.GaugeOpts{Name: name, Help: help}, slices.Concat(labels, more))
	}
	counter := func(name, help string) *prometheus.CounterVec {
		return prometheus.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	m := &metrics{
		registry:  prometheus.NewRegistry(),
		ready:     gauge("addonctl_addon_ready", "1 while an enabled add-on is proven, else 0."),
		info:      gauge("addonctl_addon_info", "The version and the phase of an enabled add-on.", "version", "phase"),
		held:      gauge("addonctl_evictions_held", "1 while evictions are held because the webhook fails."),
		expiry:    gauge("addonctl_certificate_expiry_timestamp_seconds", "When the add-on's serving certificate expires."),
		renewal:   gauge("addonctl_certificate_renewal_timestamp_seconds", "When that certificate is due to be renewed."),
		repairs:   counter("addonctl_repairs_total", "Objects that were repaired, adopted or replaced."),
		rollbacks: counter("addonctl_rollbacks_total", "Changes that failed their proof and were rolled back."),
		failures:  counter("addonctl_pass_failures_total", "Passes that ended in an error."),
		leader: prometheus.NewGaugeVec(prometheus.GaugeOpts{
			Name: "addonctl_leader", Help: "1 while this process manages the cluster's add-ons.",
		}, labels[:1]),
		reachable: prometheus.NewGaugeVec(prometheus.GaugeOpts{
			Name: "addonctl_member_reachable", Help: "1 while a member that falls to this hub replica answers, else 0.",
		}, labels[:1]),
		duration: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "addonctl_pass_duration_seconds", Help: "How long passes take.", Buckets: []float64{.025, .1, .25, 1, 2.5, 10, 30},
		}, labels),
	}
	m.registry.MustRegister(m.ready, m.info, m.held, m.expiry, m.renewal, m.leader, m.reachable,
		m.repairs, m.rollbacks, m.failures, m.duration,
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return m
}

// setReachable says whether a member answers.
func (m *metrics) setReachable(cluster string, answers bool) {
	m.reachable.WithLabelValues(cluster).Set(number(answers))
}

// leave drops all that was said of a member.
func (m *metrics) leave(cluster string) {
	for _, vector := range []*prometheus.MetricVec{
		m.reachable.MetricVec, m.repairs.MetricVec, m.rollbacks.MetricVec, m.failures.MetricVec, m.duration.MetricVec,
	} {
		vector.DeletePartialMatch(prometheus.Labels{"cluster": cluster})
	}
}

// drop drops all that was said of an add-on that is gone.
func (m *metrics) drop(cluster, name string) {
	labels := prometheus.Labels{"cluster": cluster, "addon": name}
	m.dropGauges(labels)
	for _, vector := range []*prometheus.MetricVec{m.repairs.MetricVec, m.rollbacks.MetricVec, m.failures.MetricVec, m.duration.MetricVec} {
		vector.Delete(labels)
	}
}

// lead says that this process now manages a cluster.
func (m *metrics) lead(cluster string) { m.leader.WithLabelValues(cluster).Set(1) }

// forget drops the gauges of a cluster, which only its leader knows.
func (m *metrics) forget(cluster string) {
	m.leader.DeleteLabelValues(cluster)
	m.dropGauges(prometheus.Labels{"cluster": cluster})
}

func (m *metrics) dropGauges(labels prometheus.Labels) {
	for _, gauge := range []*prometheus.GaugeVec{m.ready, m.info, m.held, m.expiry, m.renewal} {
		gauge.DeletePartialMatch(labels)
	}
}

func (m *metrics) observe(cluster, name string, result engine.Result, err error, took time.Duration) {
	labels := prometheus.Labels{"cluster": cluster, "addon": name}
	m.duration.With(labels).Observe(took.Seconds())
	m.failures.With(labels).Add(number(err != nil))
	repairs, rollbacks := m.repairs.With(labels), m.rollbacks.With(labels)
	for _, step := range result.Steps {
		repairs.Add(number(step.Action == report.Repair || step.Action == report.Adopt || step.Action == report.Replace))
		rollbacks.Add(number(step.Action == report.RollBack))
	}
	a := result.Addon
	switch {
	case a.Phase == "":
	case err != nil:
		m.ready.With(labels).Set(0)
	case !a.Enabled || !a.Managed:
		m.dropGauges(labels)
	default:
		m.info.DeletePartialMatch(labels)
		m.info.WithLabelValues(cluster, name, a.Version, string(a.Phase)).Set(1)
		m.ready.With(labels).Set(number(a.Phase == v1alpha1.PhaseReady))
		m.held.With(labels).Set(number(a.EvictionsHeld))
		if a.CertificateExpires != nil {
			m.expiry.With(labels).Set(float64(a.CertificateExpires.Unix()))
			m.renewal.With(labels).Set(float64(max(result.CertificateDue.Unix(), 0)))
		} else {
			m.expiry.Delete(labels)
			m.renewal.Delete(labels)
		}
	}
}

func number(b bool) float64 {
	if b {
		return 1
	}
	return 0
}
