// Command reference writes docs/cli.md from the help of the real program. Run it from the root.
//
//	go run ./test/cmd/reference [-binary PATH] [-out FILE]
package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

func main() {
	program := flag.String("binary", "", "ask the addonctl at this `PATH`, and build none")
	out := flag.String("out", filepath.Join("docs", "cli.md"), "the `FILE` to write")
	flag.Parse()
	if err := run(*program, *out); err != nil {
		fmt.Fprintln(os.Stderr, "reference:", err)
		os.Exit(1)
	}
}

func run(program, out string) error {
	if program == "" {
		dir, err := os.MkdirTemp("", "addonctl-reference")
		if err != nil {
			return err
		}
		defer func() { _ = os.RemoveAll(dir) }()
		program = filepath.Join(dir, "addonctl")
		if output, err := exec.Command("go", "build", "-o", program, "./cmd/addonctl").CombinedOutput(); err != nil {
			return fmt.Errorf("building addonctl: %w\n%s", err, output)
		}
	}
	page, err := render(func(args ...string) (string, error) {
		command := exec.Command(program, args...)
		command.Env = append(os.Environ(), "KUBECONFIG="+os.DevNull)
		output, err := command.Output()
		if err != nil {
			return "", fmt.Errorf("%s: %w", command, err)
		}
		return string(output), nil
	})
	if err != nil {
		return err
	}
	return os.WriteFile(out, []byte(page), 0o644)
}
