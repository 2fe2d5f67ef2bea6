package command

import (
	"errors"
	"fmt"
	"os"
	"runtime"

	"github.com/spf13/pflag"

	"addonctl.dev/addonctl/internal/build"
	"addonctl.dev/addonctl/internal/image"
)

// pushFlags make the manager's image from a program.
type pushFlags struct {
	flags      *pflag.FlagSet
	repository string
	binaries   []string
	plainHTTP  bool
}

func addPushFlags(flags *pflag.FlagSet) *pushFlags {
	f := &pushFlags{flags: flags}
	flags.StringVar(&f.repository, "push", "", "make the image, push it to this `REPOSITORY` with Docker's logins, and run it")
	flags.StringArrayVar(&f.binaries, "binary", nil, "an addonctl `FILE` for Linux to push, once for each architecture (default this program)")
	flags.BoolVar(&f.plainHTTP, "plain-http", false, "push without TLS (the default for a registry on loopback)")
	return f
}

// upload makes the image. It returns nil without --push.
func (f *pushFlags) upload() (*image.Upload, error) {
	switch pushes := f.flags.Changed("push"); {
	case !pushes && (f.flags.Changed("binary") || f.flags.Changed("plain-http")):
		return nil, errors.New("--binary and --plain-http need --push")
	case !pushes:
		return nil, nil
	case f.flags.Changed("image"):
		return nil, errors.New("--push makes an image, and --image names one that exists; give one of them")
	}
	to, err := image.ParseDestination(f.repository, build.Version)
	if err != nil {
		return nil, inFlag("push", err)
	}
	if f.flags.Changed("plain-http") {
		to.PlainHTTP = f.plainHTTP
	}
	programs, err := f.programs()
	if err != nil {
		return nil, err
	}
	built, err := image.Build(image.Contents{Version: build.Version, Programs: programs})
	return &image.Upload{Image: built, To: to}, inFlag("binary", err)
}

func (f *pushFlags) programs() ([]image.Program, error) {
	if len(f.binaries) == 0 {
		own, err := ownProgram()
		return []image.Program{own}, err
	}
	var programs []image.Program
	for _, path := range f.binaries {
		program, err := image.ReadProgram(path)
		if err != nil {
			return nil, inFlag("binary", err)
		}
		// The chart, with the manager's rights, is this program's.
		if version := ChooseVersion("", program.Build, build.Version); version != build.Version {
			return nil, fmt.Errorf("--binary: %s is addonctl %s; take one of this version, %s", path, version, build.Version)
		}
		programs = append(programs, program)
	}
	return programs, nil
}

func ownProgram() (image.Program, error) {
	if runtime.GOOS != "linux" {
		return image.Program{}, fmt.Errorf("this addonctl is for %s, and the manager runs on Linux; "+
			"add --binary FILE, with the addonctl of a release archive for Linux", runtime.GOOS)
	}
	path, err := os.Executable()
	if err != nil {
		return image.Program{}, err
	}
	return image.ReadProgram(path)
}
