package carry

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/version"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/recognise"
	"addonctl.dev/addonctl/internal/gates"
)

const serviceAccountFiles = "/var/run/secrets/kubernetes.io/serviceaccount/"

// listFlags add up when they are repeated.
var listFlags = []string{"feature-gates", "kubelet-preferred-address-types", "tls-cipher-suites"}

// Flags is a command line by flag name. An add-on takes out what it has values for, and the rest become extraArgs.
type Flags map[string]string

// Flags reads the workload's command line.
func (w Workload) Flags() Flags {
	flags := Flags{}
	written := recognise.Flags(w.Container)
	for _, name := range slices.Sorted(maps.Keys(written)) {
		flags[strings.ReplaceAll(name, "_", "-")] = written[name]
	}
	for _, name := range listFlags {
		var items []string
		for _, word := range slices.Concat(w.Container.Command, w.Container.Args) {
			if value, ok := strings.CutPrefix(word, "--"+name+"="); ok {
				items = append(items, value)
			}
		}
		if len(items) > 1 {
			flags[name] = strings.Join(items, ",")
		}
	}
	return flags
}

// Take removes a flag and returns its value, which is empty when it was not set.
func (f Flags) Take(name string) string {
	value := f[name]
	delete(f, name)
	return value
}

// TakeBool removes a flag and reports whether it was on.
func (f Flags) TakeBool(name string) bool {
	on, _ := strconv.ParseBool(f.Take(name))
	return on
}

// Drop removes flags.
func (f Flags) Drop(names ...string) {
	for _, name := range names {
		delete(f, name)
	}
}

// TakeNumber removes a flag and returns its number. A value that is no number is lost.
func (t *Tuning) TakeNumber(w Workload, flags Flags, name string) (int, bool) {
	text := flags.Take(name)
	number, err := strconv.Atoi(text)
	if err != nil && text != "" {
		t.LoseFlag(w, name, "its value is not a number")
	}
	return number, err == nil
}

// LoseFlag describes a flag that is not carried.
func (t *Tuning) LoseFlag(w Workload, name, why string) {
	t.Lose("%s's flag --%s, since %s", w.Name, name, why)
}

// ExtraArgs carries the flags that will work in our pod, under every version that the workload can move to.
func (t *Tuning) ExtraArgs(w Workload, flags Flags, versions []addon.Version) {
	ahead := w.programsAhead(versions)
	for _, name := range slices.Sorted(maps.Keys(flags)) {
		value := flags[name]
		switch unknownTo := ahead.lacking(name, func(p addon.Program) []string { return p.Flags }); {
		case unknownTo != "":
			t.LoseFlag(w, name, "version "+unknownTo+" does not know it")
		case holdsCredential(name, value):
			t.LoseFlag(w, name, "it holds a credential, which anyone who reads the Addon would see")
		case !w.carriesVariablesOf(value):
			t.LoseFlag(w, name, "it refers to an environment variable that is not carried")
		case namesFile(name, value) && !w.carriesFile(value):
			t.LoseFlag(w, name, "it names a file that our pod does not have")
		case name == "feature-gates":
			t.featureGates(w, value, ahead)
		default:
			// The kubelet reads $$ as $, and a value holds the text that the program gets.
			t.Set(strings.ReplaceAll(value, "$$", "$"), w.path("extraArgs", name)...)
		}
	}
}

var variableReference = regexp.MustCompile(`\$\(([^)]+)\)`)

// carriesVariablesOf reports whether our pod will have each variable that a flag refers to. Any may come from envFrom.
func (w Workload) carriesVariablesOf(value string) bool {
	carried, _ := w.environment()
	for _, reference := range variableReference.FindAllStringSubmatch(strings.ReplaceAll(value, "$$", ""), -1) {
		named := func(variable corev1.EnvVar) bool { return variable.Name == reference[1] }
		mayBeFromSource := len(w.Container.EnvFrom) > 0 && !slices.ContainsFunc(w.Container.Env, named)
		if !slices.ContainsFunc(carried, named) && !mayBeFromSource {
			return false
		}
	}
	return true
}

func (w Workload) carriesFile(file string) bool {
	carried, _ := w.mounts()
	return slices.ContainsFunc(carried, func(mount corev1.VolumeMount) bool { return holds(mount, file) })
}

func namesFile(name, value string) bool {
	if value == "" || strings.HasPrefix(value, serviceAccountFiles) || strings.HasSuffix(name, "-allow-paths") {
		return false
	}
	return strings.HasPrefix(value, "/") || strings.HasSuffix(name, "-file") || strings.HasSuffix(name, "kubeconfig")
}

func (t *Tuning) featureGates(w Workload, list string, ahead programs) {
	var kept []string
	for _, gate := range gates.Parse(list) {
		locking := slices.IndexFunc(ahead, func(p versioned) bool { return slices.Contains(p.LockedGates, gate.Name) })
		switch unknownTo := ahead.lacking(gate.Name, func(p addon.Program) []string { return p.FeatureGates }); {
		case locking >= 0 && gate.On:
			// A gate is on by default before it is locked, and naming it is fatal once it is removed.
		case locking >= 0:
			t.Lose("%s's feature gate %s, since version %s always has it on", w.Name, gate.Text, ahead[locking].version)
		case unknownTo != "":
			t.Lose("%s's feature gate %s, since version %s does not know it", w.Name, gate.Name, unknownTo)
		default:
			kept = append(kept, gate.Text)
		}
	}
	if len(kept) > 0 {
		t.Set(strings.Join(kept, ","), w.path("extraArgs", "feature-gates")...)
	}
}

// programs holds one program of an add-on in several versions, the oldest first.
type programs []versioned

type versioned struct {
	version string
	addon.Program
}

// programsAhead leaves out the versions below the workload's, since a take-over never lowers it. The newest always counts.
func (w Workload) programsAhead(versions []addon.Version) programs {
	running, err := version.ParseMajorMinor(recognise.Version(w.Container))
	var ahead programs
	for i, v := range versions {
		program, known := v.Programs[strings.Join(w.path("extraArgs"), ".")]
		if known && (err != nil || i == len(versions)-1 || version.MustParseGeneric(v.Number).AtLeast(running)) {
			ahead = append(ahead, versioned{v.Number, program})
		}
	}
	return ahead
}

// lacking returns the first version whose list lacks the name, or "".
func (p programs) lacking(name string, list func(addon.Program) []string) string {
	for _, program := range p {
		if !slices.Contains(list(program.Program), name) {
			return program.version
		}
	}
	return ""
}
