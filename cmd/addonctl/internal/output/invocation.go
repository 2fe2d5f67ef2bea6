package output

import (
	"cmp"
	"regexp"
	"strings"

	"addonctl.dev/addonctl/internal/shell"
)

// Invocation is how addonctl was called.
type Invocation struct {
	// Program is "addonctl" when empty.
	Program string
	// Context is the kubeconfig context, if it is not simply the current one.
	Context string
	// Kubeconfig is the file that --kubeconfig named.
	Kubeconfig string
}

var printedCommand = regexp.MustCompile(`\b(` +
	`addonctl (list|enable|update|apply|disable|reconcile|pause|resume|status|history|rollback|doctor|` +
	`backup (list|show|restore|delete)|upgrade check|manager (run|install|uninstall)|` +
	`rightsize (observe|report|patch|apply|undo))|` +
	`kubectl (-n|--namespace|annotate|apply|auth|certificate|cluster-info|create|delete|describe|edit|get|label|logs|patch|` +
	`replace|rollout|scale|set|top|wait)|` +
	`helm (-n|--namespace|get|history|list|mapkubeapis|rollback|uninstall|upgrade))\b`)

// adapt rewrites the commands in a text, so that one copied from it works on the cluster that the text is about.
func (i Invocation) adapt(text string) string {
	return printedCommand.ReplaceAllStringFunc(text, func(command string) string {
		program, rest, _ := strings.Cut(command, " ")
		flag := " --context "
		switch program {
		case "addonctl":
			program = cmp.Or(i.Program, program)
		case "helm":
			flag = " --kube-context "
		}
		if i.Kubeconfig != "" {
			program += " --kubeconfig " + shell.Quote(i.Kubeconfig)
		}
		if i.Context != "" {
			program += flag + shell.Quote(i.Context)
		}
		return program + " " + rest
	})
}
