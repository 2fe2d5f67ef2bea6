// Command image builds addonctl's container image without Docker. Run it from the root.
//
//	go run ./hack/image                                  an OCI archive in dist/
//	go run ./hack/image -push -name REGISTRY/REPO:TAG    to a registry, with Docker's stored logins
//	go run ./hack/image PROGRAM...                       of programs that are built already
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"

	"addonctl.dev/addonctl/hack/internal/binary"
	"addonctl.dev/addonctl/internal/build"
	"addonctl.dev/addonctl/internal/image"
)

type options struct {
	version, platforms, name, out, caBundle, notices string
	push                                             bool
	built                                            []string
	build                                            func(context.Context, binary.Platform, string) ([]byte, error)
}

func main() {
	o := options{build: binary.Build}
	flag.StringVar(&o.version, "version", build.Version, "the `VERSION` of the release")
	flag.StringVar(&o.platforms, "platforms", "linux/amd64,linux/arm64", "the `LIST` of platforms to build for, if no program is named")
	flag.StringVar(&o.name, "name", "", "the image's `REF`; without a tag it gets the version (default localhost/addonctl)")
	flag.StringVar(&o.out, "out", "", "the `FILE` of the OCI archive (default dist/addonctl_VERSION_image.tar)")
	flag.StringVar(&o.caBundle, "ca-bundle", "", "a PEM `FILE` of CAs to trust beside the public ones")
	flag.StringVar(&o.notices, "notices", "", "the `FILE` of third-party notices to put into the image")
	flag.BoolVar(&o.push, "push", false, "push to the registry of -name, and write no archive")
	flag.Parse()
	o.built = flag.Args()
	where, err := o.run(context.Background())
	if err != nil {
		fmt.Fprintln(os.Stderr, "image:", err)
		os.Exit(1)
	}
	fmt.Println(where)
}

// run returns where the image is: the path of the archive, or its reference with the digest.
func (o options) run(ctx context.Context) (string, error) {
	version, err := binary.ParseVersion(o.version)
	if err != nil {
		return "", err
	}
	to, err := o.destination(version)
	if err != nil {
		return "", err
	}
	contents, err := o.contents(ctx, version)
	if err != nil {
		return "", err
	}
	built, err := image.Build(contents)
	if err != nil {
		return "", err
	}
	if !o.push {
		path := cmp.Or(o.out, filepath.Join("dist", "addonctl_"+version+"_image.tar"))
		return path, writeArchive(path, to, built)
	}
	upload := image.Upload{Image: built, To: to}
	return upload.Reference(), upload.Push(ctx)
}

func (o options) destination(version string) (image.Destination, error) {
	switch {
	case o.push && o.out != "":
		return image.Destination{}, errors.New("-push writes no archive; leave -out out")
	case o.push:
		return image.ParseDestination(o.name, version)
	}
	if named, err := image.ParseDestination(o.name, version); err == nil {
		return named, nil
	}
	// Container tools give this registry to an image that has not come from one.
	return image.ParseDestination("localhost/"+cmp.Or(o.name, "addonctl"), version)
}

func (o options) contents(ctx context.Context, version string) (c image.Contents, err error) {
	c.Version = version
	for path, into := range map[*string]*[]byte{&o.caBundle: &c.Authorities, &o.notices: &c.Notices} {
		if *path == "" {
			continue
		}
		if *into, err = os.ReadFile(*path); err != nil {
			return c, err
		}
	}
	for _, path := range o.built {
		program, err := image.ReadProgram(path)
		if err != nil {
			return c, err
		}
		c.Programs = append(c.Programs, program)
	}
	if len(o.built) == 0 {
		c.Programs, err = o.buildPrograms(ctx, version)
	}
	return c, err
}

func (o options) buildPrograms(ctx context.Context, version string) (programs []image.Program, err error) {
	platforms, err := binary.ParsePlatforms(o.platforms)
	if err != nil {
		return nil, err
	}
	for _, platform := range platforms {
		if platform.OS != "linux" {
			return nil, fmt.Errorf("the image is for Linux only, not for %s", platform)
		}
		content, err := o.build(ctx, platform, version)
		if err != nil {
			return nil, err
		}
		programs = append(programs, image.Program{Architecture: platform.Arch, Content: content})
	}
	return programs, nil
}
