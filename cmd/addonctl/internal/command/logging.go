package command

import (
	"io"
	"log"
	"log/slog"

	"github.com/go-logr/logr"
	"k8s.io/klog/v2"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"addonctl.dev/addonctl/cmd/addonctl/internal/output"
)

// logsAnnotation marks a command that sets up logging for itself.
const logsAnnotation = "logs"

// silenceLibraries keeps the libraries' logs off the terminal. What matters in them comes back as an error.
// It is not for the manager, since controller-runtime takes a logger only once.
func silenceLibraries() {
	klog.SetLogger(logr.Discard())
	ctrllog.SetLogger(logr.Discard())
	log.SetOutput(io.Discard)
}

// startLogging returns a structured log, and sends the logs of the libraries there too.
func startLogging(stream output.Stream, verbosity uint8) logr.Logger {
	options := &slog.HandlerOptions{Level: -slog.Level(verbosity)}
	var handler slog.Handler = slog.NewJSONHandler(stream, options)
	if stream.Terminal {
		handler = slog.NewTextHandler(stream, options)
	}
	logger := logr.FromSlogHandler(handler)
	slog.SetDefault(slog.New(handler))
	klog.SetLogger(logger)
	ctrllog.SetLogger(logger)
	return logger
}
