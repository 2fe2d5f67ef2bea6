package backup

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/lifecycle/internal/cluster"
)

// IDs lists the complete backups, oldest first.
func IDs(ctx context.Context, c client.Reader) ([]string, error) {
	parts, err := listParts(ctx, c, client.HasLabels{idLabel})
	var ids []string
	for _, part := range parts {
		if id := part.Labels[idLabel]; part.Name == secretName(id, 0) {
			ids = append(ids, id)
		}
	}
	return ids, err
}

// Load reads a backup.
func Load(ctx context.Context, c client.Reader, id string) (Backup, error) {
	var b Backup
	var payload bytes.Buffer
	for i, parts := 0, 1; i < parts; i++ {
		var secret corev1.Secret
		if err := c.Get(ctx, client.ObjectKey{Namespace: cluster.HomeNamespace, Name: secretName(id, i)}, &secret); err != nil {
			return b, fmt.Errorf("read backup %s: %w", id, err)
		}
		if i == 0 {
			if format := secret.Annotations[formatAnnotation]; format != strconv.Itoa(Format) {
				return b, fmt.Errorf("backup %s has the format %q, which needs a newer addonctl", id, format)
			}
			parts, _ = strconv.Atoi(secret.Annotations[partsAnnotation]) // A wrong count fails the checksum below.
			b.Time = savedAt(&secret)
		}
		payload.Write(secret.Data[dataKey])
	}
	if err := decode(&payload, &b); err != nil {
		return b, fmt.Errorf("backup %s is damaged: %w", id, err)
	}
	return b, nil
}

func decode(payload io.Reader, b *Backup) error {
	decompressor, err := gzip.NewReader(payload)
	if err != nil {
		return err
	}
	raw, err := io.ReadAll(decompressor)
	if err != nil {
		return err
	}
	return json.Unmarshal(raw, b)
}
