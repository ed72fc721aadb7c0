// Package target runs workers on this machine, under emulators, and over ssh.
package target

import (
	"fmt"
	"net/url"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// Spec is a machine to run on.
type Spec struct {
	OS, Arch string
	// Remote is set for a machine that is reached over ssh.
	Remote *url.URL
	// Native is this machine, where the bundled game needs no build.
	Native bool
	// Optional targets come from "auto", and are skipped if they cannot run.
	Optional bool
}

// Native is this machine.
func Native() Spec { return Spec{OS: runtime.GOOS, Arch: runtime.GOARCH, Native: true} }

func (s Spec) platform() string { return s.OS + "/" + s.Arch }

func (s Spec) String() string {
	if s.Remote != nil {
		return s.platform() + "=" + s.Remote.String()
	}
	return s.platform()
}

// others lists what "auto" tries besides this machine.
func others() []string {
	platforms := []string{"wasip1/wasm", "js/wasm", "windows/amd64"}
	switch runtime.GOOS {
	case "linux":
		return slices.Concat([]string{"linux/amd64", "linux/386", "linux/arm64", "linux/arm", "linux/s390x", "linux/riscv64", "linux/ppc64le"}, platforms)
	case "windows":
		return append(platforms, "windows/386")
	case "darwin":
		return append(platforms, "darwin/amd64")
	}
	return platforms
}

// Parse reads a comma-separated list of targets, and drops repeats.
func Parse(list string) ([]Spec, error) {
	var specs []Spec
	for item := range strings.SplitSeq(list, ",") {
		parsed, err := parseItem(strings.TrimSpace(item))
		if err != nil {
			return nil, fmt.Errorf("target %q: %w", strings.TrimSpace(item), err)
		}
		for _, s := range parsed {
			if at := slices.IndexFunc(specs, func(o Spec) bool { return o.String() == s.String() }); at < 0 {
				specs = append(specs, s)
			} else {
				specs[at].Optional = specs[at].Optional && s.Optional
			}
		}
	}
	return specs, nil
}

func parseItem(item string) ([]Spec, error) {
	platform, address, remote := strings.Cut(item, "=")
	switch platform = strings.ToLower(platform); {
	case platform == "native" && !remote:
		return []Spec{Native()}, nil
	case platform == "auto" && !remote:
		specs := []Spec{Native()}
		for _, other := range others() {
			goos, goarch, _ := strings.Cut(other, "/")
			specs = append(specs, Spec{OS: goos, Arch: goarch, Optional: true})
		}
		return specs, nil
	case !regexp.MustCompile(`^[a-z0-9]+/[a-z0-9]+$`).MatchString(platform):
		return nil, fmt.Errorf("use native, auto, os/arch=ssh://user@host:port, or an os/arch such as %s", strings.Join(others(), ", "))
	}
	var s Spec
	s.OS, s.Arch, _ = strings.Cut(platform, "/")
	if remote {
		var err error
		if s.Remote, err = parseRemote(address); err != nil {
			return nil, err
		}
	}
	return []Spec{s}, nil
}
