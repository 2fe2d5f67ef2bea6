package addon

// Findings about the path that metrics take.
const (
	MetricsAPIMissing        Code = "MetricsAPIMissing"
	MetricsAPIUnavailable    Code = "MetricsAPIUnavailable"
	AggregationNotConfigured Code = "AggregationNotConfigured"
	KubeletCertUntrusted     Code = "KubeletCertUntrusted"
	NodeMetricsMissing       Code = "NodeMetricsMissing"
	HPAAccessDenied          Code = "HPAAccessDenied"
	RecommenderAccessDenied  Code = "RecommenderAccessDenied"
	HPAMissingRequests       Code = "HPAMissingRequests"
	CustomMetricsAPIMissing  Code = "CustomMetricsAPIMissing"
)

// Findings about what an HPA asks for, and what it gets.
const (
	MetricsAdapterMismatch Code = "MetricsAdapterMismatch"
	HPAInvalid             Code = "HPAInvalid"
	HPATargetImplausible   Code = "HPATargetImplausible"
	HPASelectsForeignPods  Code = "HPASelectsForeignPods"
	HPAAtMaximum           Code = "HPAAtMaximum"
)
