package keda

import (
	"addonctl.dev/addonctl/addon"
)

func (recogniser) Carry(earlier addon.Earlier) addon.Carried { return addon.Carried{} }
