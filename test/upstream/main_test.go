// Package upstream compares doctor's model of VPA with the real thing, on seeded random workloads.
package upstream

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"addonctl.dev/addonctl/doctor"
	"addonctl.dev/addonctl/doctor/snapshot"
	"addonctl.dev/addonctl/test/internal/kit"
	"addonctl.dev/addonctl/test/internal/programs"
	"addonctl.dev/addonctl/test/internal/sandbox"
)

var (
	seed    = flag.Uint64("seed", 1, "the seed of the random workloads")
	updater = flag.String("updater", "1.6.0", "the `VERSION` of VPA whose updater is asked: 1.6.0 or 1.8.1")
)

func TestMain(m *testing.M) {
	flag.Parse()
	// Its modules cannot be fetched once the network is gone.
	if _, err := programs.UpdaterPicks(context.Background(), *updater); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	kit.Main(m, sandbox.RealPrograms, "1.34")
}

func newDice() dice { return dice{rand.New(rand.NewPCG(*seed, 0))} }

func encode(t *testing.T, objects ...any) string {
	t.Helper()
	var stream bytes.Buffer
	for _, o := range objects {
		stream.WriteString("---\n")
		require.NoError(t, json.NewEncoder(&stream).Encode(o))
	}
	return stream.String()
}

// explain asks doctor about the only VPA in a dump.
func explain(t *testing.T, dump, name string) doctor.Diagnosis {
	t.Helper()
	s, err := snapshot.Read([]string{"-"}, bytes.NewBufferString(dump), "")
	require.NoError(t, err)
	s.KubernetesVersion = "v1.34.0"
	diagnosis, err := doctor.Explain(s, snapshot.Key{Kind: snapshot.KindVPA, Name: name})
	require.NoError(t, err)
	return diagnosis
}
