package addon

// Findings about a ScaledObject, whoever installed its KEDA.
const (
	ScalerMissing        Code = "ScalerMissing"
	KEDANotRunning       Code = "KEDANotRunning"
	ScaledObjectInvalid  Code = "ScaledObjectInvalid"
	ScaledObjectPaused   Code = "ScaledObjectPaused"
	ScaledObjectNotReady Code = "ScaledObjectNotReady"
	TriggerFailing       Code = "TriggerFailing"
)
