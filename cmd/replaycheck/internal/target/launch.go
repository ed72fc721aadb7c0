package target

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/klauspost/cpuid/v2"
)

// launcher is a command that starts a worker, or comes before its file.
type launcher struct {
	argv []string
	// env is the whole environment, or nil for this process's.
	env []string
	// remote is the machine to which argv logs in, if any.
	remote *url.URL
}

// Unavailable is why a target cannot run on this machine.
type Unavailable struct {
	// Reason says how to get what is missing.
	Reason string
}

func (u *Unavailable) Error() string { return u.Reason }

// prefixes lists the ways to run a worker here, in the order to try them.
func (s Spec) prefixes(goRoot string) ([]launcher, error) {
	switch {
	case s.Remote != nil && (s.OS == "windows" || s.Arch == "wasm"):
		return nil, &Unavailable{"an ssh target needs a Unix-like system; run replaycheck on that machine instead"}
	case s.Remote != nil:
		return needs("needs an OpenSSH client on PATH", "ssh")
	case runtime.GOARCH == "amd64" && s.Level > fmt.Sprint("v", max(1, cpuid.CPU.X64Level())):
		return nil, s.lacksLevel()
	case s.IsHost():
		return []launcher{{}}, nil
	case s.platform() == "wasip1/wasm":
		self, err := os.Executable()
		return []launcher{{argv: []string{self, WasmVerb}}}, err
	case s.platform() == "js/wasm":
		found, err := needs("needs Node.js (apt-get install nodejs)", "node", "nodejs")
		for i := range found {
			found[i].argv = append(found[i].argv, "--stack-size=8192", filepath.Join(goRoot, "lib", "wasm", "wasm_exec_node.js"))
			// Go's js port has room for only a few kilobytes of environment.
			found[i].env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + os.Getenv("HOME")}
		}
		return found, err
	case s.platform() == "windows/amd64" && runtime.GOOS != "windows":
		found, err := needs("needs Wine 9 or later", "wine", "wine64")
		for i := range found {
			found[i].env = append(os.Environ(), "WINEDEBUG=-all")
		}
		return found, err
	case s.OS == "linux" && runtime.GOOS == "linux":
		return s.linuxPrefixes()
	case s.OS == runtime.GOOS && (s.Arch == "386" || s.Arch == "amd64"):
		return []launcher{{}}, nil
	}
	return nil, &Unavailable{fmt.Sprintf("cannot run on %s; name another machine with %s=ssh://user@host", Native(), s)}
}

func (s Spec) linuxPrefixes() ([]launcher, error) {
	machines := map[string]string{
		"amd64": "x86_64", "386": "i386", "arm": "arm", "arm64": "aarch64", "loong64": "loongarch64",
		"mips": "mips", "mipsle": "mipsel", "mips64": "mips64", "mips64le": "mips64el",
		"ppc64": "ppc64", "ppc64le": "ppc64le", "riscv64": "riscv64", "s390x": "s390x",
	}
	machine, ok := machines[s.Arch]
	if !ok {
		return nil, &Unavailable{"use Go's name for the architecture: " + strings.Join(slices.Sorted(maps.Keys(machines)), ", ")}
	}
	found, err := needs("needs qemu-user (apt-get install qemu-user)", "qemu-"+machine, "qemu-"+machine+"-static")
	if runtime.GOARCH == "amd64" && s.Arch == "386" {
		return append([]launcher{{}}, found...), nil
	}
	return found, err
}

// needs finds the first of some programs.
func needs(reason string, programs ...string) ([]launcher, error) {
	for _, program := range programs {
		if path, err := exec.LookPath(program); err == nil {
			return []launcher{{argv: []string{path}}}, nil
		}
	}
	return nil, &Unavailable{reason}
}

func (s Spec) lacksLevel() error {
	features := map[string]string{"v2": "SSE4.2 and POPCNT", "v3": "AVX2 and FMA", "v4": "AVX-512"}[s.Level]
	return &Unavailable{fmt.Sprintf("needs a processor of level %s, with %s; name a machine that has one with %s=ssh://user@host", s.Level, features, s.Platform)}
}

// cannotStart explains a worker that never said hello.
func (s Spec) cannotStart(err error) error {
	text := err.Error()
	switch {
	case strings.Contains(text, "bcryptprimitives.dll"):
		return &Unavailable{"needs Wine 9 or later, as this one lacks the bcryptprimitives.dll that Go programs use"}
	case strings.Contains(text, "microarchitecture support"):
		return s.lacksLevel()
	case s.Remote != nil && !errors.Is(err, errLogin):
		return fmt.Errorf("%w\ncheck that %s is a %s machine, and that programs may run from its temporary folder", err, s.Remote, s.platform())
	case errors.Is(err, errNoLaunch) || s.OS == "windows" && runtime.GOOS != "windows" && !strings.Contains(text, "goroutine "):
		return &Unavailable{"does not start here: " + text}
	}
	return err
}
