package node

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// volume makes or updates a volume's directory. Only a Secret's has content.
func (p *pod) volume(ctx context.Context, name string) (string, error) {
	dir := filepath.Join(p.dir, "volume-"+name)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	for _, volume := range p.spec.Spec.Volumes {
		if volume.Name != name || volume.Secret == nil {
			continue
		}
		secret, err := p.node.clientset.CoreV1().Secrets(p.spec.Namespace).Get(ctx, volume.Secret.SecretName, metav1.GetOptions{})
		if err != nil {
			return "", err
		}
		return dir, project(dir, ".."+secret.ResourceVersion, secret.Data)
	}
	return dir, nil
}

// project replaces all files at once, as a kubelet does: each is a link through ..data. Programs watch for that link.
func project(dir, version string, files map[string][]byte) error {
	current := filepath.Join(dir, "..data")
	if target, _ := os.Readlink(current); target == version {
		return nil
	}
	failure := os.MkdirAll(filepath.Join(dir, version), 0o700)
	for name, data := range files {
		failure = errors.Join(failure, os.WriteFile(filepath.Join(dir, version, name), data, 0o600))
		if err := os.Symlink(filepath.Join("..data", name), filepath.Join(dir, name)); !errors.Is(err, fs.ErrExist) {
			failure = errors.Join(failure, err)
		}
	}
	return errors.Join(failure, os.Symlink(version, current+"_tmp"), os.Rename(current+"_tmp", current))
}
