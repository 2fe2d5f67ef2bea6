// Command image builds addonctl's container image without Docker. Run it from the root.
//
//	go run ./hack/image                                  an OCI archive in dist/
//	go run ./hack/image -push -name REGISTRY/REPO:TAG    to a registry, with Docker's stored logins
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/remote"

	"addonctl.dev/addonctl/hack/internal/binary"
	"addonctl.dev/addonctl/internal/build"
)

type options struct {
	version, platforms, name, out, caBundle string
	push                                    bool
	build                                   func(context.Context, binary.Platform, string) ([]byte, error)
	keychain                                authn.Keychain
}

func main() {
	o := options{build: binary.Build, keychain: authn.DefaultKeychain}
	flag.StringVar(&o.version, "version", build.Version, "the `VERSION` of the release")
	flag.StringVar(&o.platforms, "platforms", "linux/amd64,linux/arm64", "the `LIST` of platforms to build for")
	flag.StringVar(&o.name, "name", "", "the image's `REF`; without a tag it gets the version (default localhost/addonctl)")
	flag.StringVar(&o.out, "out", "", "the `FILE` of the OCI archive (default dist/addonctl_VERSION_image.tar)")
	flag.StringVar(&o.caBundle, "ca-bundle", "", "a PEM `FILE` of CAs to trust, for a hub whose members' kubeconfigs hold none")
	flag.BoolVar(&o.push, "push", false, "push to the registry of -name, and write no archive")
	flag.Parse()
	if flag.NArg() > 0 {
		fmt.Fprintf(os.Stderr, "image: unexpected argument %q; see -help\n", flag.Arg(0))
		os.Exit(1)
	}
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
	tag, err := o.tag(version)
	if err != nil {
		return "", err
	}
	index, err := o.index(ctx, version)
	if err != nil {
		return "", err
	}
	if !o.push {
		path := cmp.Or(o.out, filepath.Join("dist", "addonctl_"+version+"_image.tar"))
		return path, writeArchive(path, tag, index)
	}
	if err := remote.WriteIndex(tag, index, remote.WithContext(ctx), remote.WithAuthFromKeychain(o.keychain)); err != nil {
		return "", fmt.Errorf("pushing %s: %w", tag.Name(), err)
	}
	digest, err := index.Digest()
	return tag.Name() + "@" + digest.String(), err
}

func (o options) tag(version string) (name.Tag, error) {
	if o.push && o.out != "" {
		return name.Tag{}, errors.New("-push writes no archive; leave -out out")
	}
	tag, err := name.NewTag(cmp.Or(o.name, "addonctl"), name.WithDefaultRegistry(noRegistry), name.WithDefaultTag(version))
	if err == nil && o.push && tag.RegistryStr() == noRegistry {
		err = errors.New("-push needs a -name with its registry, such as registry.example.com/addonctl")
	}
	return tag, err
}

// noRegistry is what container tools call an image that has not come from a registry.
const noRegistry = "localhost"

func (o options) index(ctx context.Context, version string) (v1.ImageIndex, error) {
	platforms, err := binary.ParsePlatforms(o.platforms)
	if err != nil {
		return nil, err
	}
	var caBundle []byte
	if o.caBundle != "" {
		caBundle, err = os.ReadFile(o.caBundle)
		if err != nil {
			return nil, err
		}
	}
	var index v1.ImageIndex = empty.Index
	for _, platform := range platforms {
		if platform.OS != "linux" {
			return nil, fmt.Errorf("the image is for Linux only, not for %s", platform)
		}
		program, err := o.build(ctx, platform, version)
		if err != nil {
			return nil, err
		}
		index, err = addImage(index, platform, version, program, caBundle)
		if err != nil {
			return nil, err
		}
	}
	return index, nil
}
