package lifecycle

import "addonctl.dev/addonctl/lifecycle/internal/chart"

// Chart is a packed chart with its subcharts.
type Chart = chart.Archive
