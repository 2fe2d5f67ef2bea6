package command

import (
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/charts"
	"addonctl.dev/addonctl/doctor"
	"addonctl.dev/addonctl/internal/build"
	"addonctl.dev/addonctl/internal/values"
	"addonctl.dev/addonctl/lifecycle/report"
	"addonctl.dev/addonctl/upgrade"
)

const repository = "../../../.."

var recordRelease = flag.Bool("release", false, "list what this version offers, as testdata/released/VERSION.txt")

func TestNothingThatAReleaseOfferedIsGone(t *testing.T) {
	offered := slices.Concat(commandsAndFlags(newApp("addonctl", Streams{}).rootCommand()), jsonFields(t), findingCodes(t), valueKeys(t))
	slices.Sort(offered)
	offered = slices.Compact(offered)
	if *recordRelease {
		list, err := os.OpenFile("testdata/released/"+build.Version+".txt", os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
		require.NoError(t, err, "the list of a release never changes")
		_, err = fmt.Fprintln(list, strings.Join(offered, "\n"))
		require.NoError(t, err)
		require.NoError(t, list.Close())
	}

	lists, err := filepath.Glob("testdata/released/*.txt")
	require.NoError(t, err)
	require.NotEmpty(t, lists)
	for _, list := range lists {
		text, err := os.ReadFile(list)
		require.NoError(t, err)
		gone := slices.DeleteFunc(strings.Split(strings.TrimSpace(string(text)), "\n"), func(line string) bool {
			return slices.Contains(offered, line)
		})
		assert.Empty(t, gone, "users of %s rely on these; see docs/compatibility.md", list)
	}
}

// 0.1.0 saved this snapshot from the doctor's test data vpa-hpa-both-on-cpu.yaml, and found the same in it.
func TestAReleasedSnapshotGivesTheSameFindings(t *testing.T) {
	s := newShell(t)
	s.run(t.Context(), "doctor -f testdata/released/0.1.0-snapshot.json -o json")
	var diagnosis doctor.Diagnosis
	require.NoError(t, json.Unmarshal([]byte(s.stdout.String()), &diagnosis), s.stderr.String())
	require.Len(t, diagnosis.Findings, 1)
	assert.Equal(t, addon.HPAConflict, diagnosis.Findings[0].Code)
	assert.Equal(t, "VerticalPodAutoscaler gateway/router-size", diagnosis.Findings[0].Object.String())
	assert.Len(t, diagnosis.Objects, 2)
}

func commandsAndFlags(cmd *cobra.Command) []string {
	lines := []string{"command " + cmd.CommandPath()}
	cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
		argument := " VALUE"
		if f.NoOptDefVal != "" {
			argument = ""
		}
		lines = append(lines, "flag "+cmd.CommandPath()+" --"+f.Name+argument)
		if f.Shorthand != "" {
			lines = append(lines, "flag "+cmd.CommandPath()+" -"+f.Shorthand+" is --"+f.Name)
		}
	})
	for _, child := range cmd.Commands() {
		lines = append(lines, commandsAndFlags(child)...)
	}
	return lines
}

// jsonFields runs the commands on answers that have every field set, and lists what they print.
// All commands that change something print what enable does, and that includes the Addon resource.
func jsonFields(t *testing.T) []string {
	answers := map[string]any{
		"Apply": filled[*report.Result](), "Status": filled[*report.Status](), "History": filled[[]report.Revision](),
		"Backups": filled[[]report.Backup](), "List": filled[[]report.Offer](), "UpgradeCheck": filled[*upgrade.Result](),
		"Backup": []*unstructured.Unstructured{{Object: map[string]any{}}},
	}
	var lines []string
	add := func(name string, printed []byte) {
		var document map[string]any
		require.NoError(t, json.Unmarshal(printed, &document), "%s printed %s", name, printed)
		for key, value := range document {
			lines = append(lines, fieldsOf("json "+name+": ."+key, value)...)
		}
	}
	for _, line := range []string{
		"enable vpa", "status", "history vpa", "backup list", "backup show ID", "list", "upgrade check --to 1.34", "version",
		"status --context prod-2", "pause vpa --contexts dev,prod-2", "update vpa --set updater.replicas=2 --contexts dev --waves 1",
	} {
		s := newShell(t)
		s.answer = func(c call, _ func(report.Progress)) (any, error) {
			if c.cluster == "prod-2" {
				return nil, unreachable
			}
			if strings.Contains(line, "--contexts") {
				return &report.Result{Succeeded: true}, nil
			}
			return answers[c.method], nil
		}
		s.run(t.Context(), line+" -o json")
		add(line, []byte(s.stdout.String()))
	}
	// No answer of the lifecycle decides what doctor prints.
	diagnosis, err := json.Marshal(filled[doctor.Diagnosis]())
	require.NoError(t, err)
	add("doctor", diagnosis)
	return lines
}

// fieldsOf lists the path and the type of each value in decoded JSON.
func fieldsOf(path string, value any) (lines []string) {
	switch value := value.(type) {
	case map[string]any:
		for key, child := range value {
			lines = append(lines, fieldsOf(path+"."+key, child)...)
		}
		return append(lines, path+" object")
	case []any:
		for _, item := range value {
			lines = append(lines, fieldsOf(path+"[]", item)...)
		}
		return append(lines, path+" list")
	case float64:
		return []string{path + " number"}
	case nil:
		return nil
	}
	return []string{fmt.Sprintf("%s %T", path, value)}
}

// filled is a value in which no field is empty, so that JSON leaves none out.
func filled[T any]() (value T) {
	fill(reflect.ValueOf(&value).Elem())
	return value
}

func fill(v reflect.Value) {
	switch typed := v.Addr().Interface().(type) {
	case *time.Time:
		*typed = time.Unix(1, 0)
		return
	case *metav1.ObjectMeta:
		typed.Name = "vpa"
		return
	case *runtime.RawExtension:
		typed.Raw = []byte("{}")
		return
	}
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem())
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0))
	case reflect.Struct:
		for _, field := range v.Fields() {
			if field.CanSet() {
				fill(field)
			}
		}
	case reflect.String:
		v.SetString("text")
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Int, reflect.Int32, reflect.Int64:
		v.SetInt(1)
	}
}

// findingCodes lists the codes that are both declared and documented.
func findingCodes(t *testing.T) (lines []string) {
	matches := func(files, pattern string) (found []string) {
		paths, err := filepath.Glob(filepath.Join(repository, files))
		require.NoError(t, err)
		for _, path := range paths {
			text, err := os.ReadFile(path)
			require.NoError(t, err)
			for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(string(text), -1) {
				found = append(found, match[1])
			}
		}
		return found
	}
	documented := matches("docs/findings/*.md", `(?m)^#+ (\w+)$`)
	for _, code := range matches("addon/*.go", `Code = "(\w+)"`) {
		if slices.Contains(documented, code) {
			lines = append(lines, "code "+code)
		}
	}
	return lines
}

func valueKeys(t *testing.T) (lines []string) {
	for name, chart := range map[string]fs.FS{"vpa": charts.VPA(), "metrics-server": charts.MetricsServer(), "manager": charts.Manager()} {
		schema, err := values.LoadSchema(chart)
		require.NoError(t, err)
		lines = append(lines, keysOf(t, "value "+name+" ", schema)...)
	}
	return lines
}

func keysOf(t *testing.T, prefix string, schema *values.Schema) (lines []string) {
	for _, key := range schema.Keys() {
		child, err := schema.At([]string{key})
		require.NoError(t, err)
		lines = append(append(lines, prefix+key), keysOf(t, prefix+key+".", child)...)
	}
	return lines
}
