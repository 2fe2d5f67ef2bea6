package chart

import (
	"archive/tar"
	"bufio"
	"compress/gzip"
	"errors"
	"io"
	"path"
	"slices"
	"strings"
)

// The limits on a chart. Its subcharts count too, packed or not.
const (
	MaxPackedBytes   = 16 << 20
	MaxUnpackedBytes = 64 << 20
	// MaxFileBytes is Helm's own limit.
	MaxFileBytes = 5 << 20
	// MaxFiles counts files and folders.
	MaxFiles = 10_000
	// MaxValuesBytes is for every values.yaml and Chart.yaml together. Parsed, they take many times their size.
	MaxValuesBytes = 4 << 20
	// MaxNesting is how deep archives may lie in archives.
	MaxNesting = 10
)

// parsedOnLoad are the files that count towards MaxValuesBytes.
var parsedOnLoad = []string{"values.yaml", "Chart.yaml", "Chart.lock", "requirements.yaml", "requirements.lock"}

// byteOrderMark is dropped by Helm from the start of every file.
const byteOrderMark = "\xef\xbb\xbf"

const shrinkCure = "leave out what it does not need, with .helmignore"

func tooLargePacked() error {
	return unusablef("the packed chart is larger than the limit of %d MiB; %s", MaxPackedBytes>>20, shrinkCure)
}

func tooLargeUnpacked() error {
	return unusablef("the unpacked chart is larger than the limit of %d MiB; %s", MaxUnpackedBytes>>20, shrinkCure)
}

// tally adds up the size of a chart, and refuses it at the first file past a limit.
type tally struct {
	files            int
	unpacked, values int64
	// stream is what was decompressed. It includes the tar headers, which belong to no file.
	stream int64
}

func (t *tally) add(name string, size int64) error {
	t.files++
	t.unpacked += size
	if slices.Contains(parsedOnLoad, path.Base(name)) {
		t.values += size
	}
	switch {
	case size > MaxFileBytes:
		return unusablef("the file %q is larger than Helm's limit of %d MiB; split it, or %s", name, MaxFileBytes>>20, shrinkCure)
	case t.files > MaxFiles:
		return unusablef("the chart has more than the limit of %d files and folders; %s", MaxFiles, shrinkCure)
	case t.unpacked > MaxUnpackedBytes:
		return tooLargeUnpacked()
	case t.values > MaxValuesBytes:
		return unusablef("the chart's values.yaml and Chart.yaml files are together larger than the limit of %d MiB; "+
			"move large data into files of its own", MaxValuesBytes>>20)
	}
	return nil
}

// addArchive counts the files of a .tgz, and keeps none of them. Only a passed limit gives an *Error.
func (t *tally) addArchive(packed io.Reader, depth int) error {
	if depth > MaxNesting {
		return unusablef("the chart's archives are nested deeper than the limit of %d; unpack its subcharts", MaxNesting)
	}
	unzipped, err := gzip.NewReader(packed)
	if err != nil {
		return err
	}
	entries := tar.NewReader(talliedStream{unzipped, t})
	for {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		name := path.Clean(strings.ReplaceAll(header.Name, `\`, "/"))
		if err := t.add(name, header.Size); err != nil {
			return err
		}
		if path.Ext(name) != ".tgz" || path.Base(path.Dir(name)) != "charts" {
			continue
		}
		// Whether a broken archive in charts/ matters is for Helm's loader to say.
		if limit, ok := errors.AsType[*Error](t.addArchive(skipByteOrderMark(entries), depth+1)); ok {
			return limit
		}
	}
}

func skipByteOrderMark(r io.Reader) io.Reader {
	buffered := bufio.NewReader(r)
	if start, _ := buffered.Peek(len(byteOrderMark)); string(start) == byteOrderMark {
		_, _ = buffered.Discard(len(byteOrderMark))
	}
	return buffered
}

type talliedStream struct {
	from  io.Reader
	tally *tally
}

func (s talliedStream) Read(p []byte) (int, error) {
	const headerRoom = MaxFiles * (2 << 10)
	if s.tally.stream > MaxUnpackedBytes+headerRoom {
		return 0, tooLargeUnpacked()
	}
	n, err := s.from.Read(p)
	s.tally.stream += int64(n)
	return n, err
}
