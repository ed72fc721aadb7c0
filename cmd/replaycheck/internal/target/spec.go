// Package target runs workers on this machine, under emulators, and over ssh.
package target

import (
	"fmt"
	"net/url"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/gobuild"
)

// Spec is a machine to run on.
type Spec struct {
	gobuild.Platform
	// Remote is set for a machine that is reached over ssh.
	Remote *url.URL
	// Native is this machine, where the bundled game needs no build.
	Native bool
	// Optional targets come from "auto", and are skipped if they cannot run.
	Optional bool
}

// Native is this machine. Its level is unknown until [Settle].
func Native() Spec {
	return Spec{Platform: gobuild.Platform{OS: runtime.GOOS, Arch: runtime.GOARCH}, Native: true}
}

func (s Spec) platform() string { return s.OS + "/" + s.Arch }

func (s Spec) String() string {
	if s.Remote != nil {
		return s.Platform.String() + "=" + s.Remote.String()
	}
	return s.Platform.String()
}

// others lists what "auto" tries besides this machine.
func others() []string {
	platforms := []string{"wasip1/wasm", "js/wasm", "windows/amd64"}
	switch runtime.GOOS {
	case "linux":
		return slices.Concat([]string{"linux/amd64", "linux/amd64/v3", "linux/386", "linux/arm64", "linux/arm", "linux/s390x", "linux/riscv64", "linux/ppc64le"}, platforms)
	case "windows":
		return append(platforms, "windows/amd64/v3", "windows/386")
	case "darwin":
		return append(platforms, "darwin/amd64", "darwin/amd64/v3")
	}
	return platforms
}

// Parse reads a comma-separated list of targets, and drops repeats. Whether
// one of them repeats "native" is left to [Settle].
func Parse(list string) ([]Spec, error) {
	var specs []Spec
	for item := range strings.SplitSeq(list, ",") {
		parsed, err := parseItem(strings.TrimSpace(item))
		if err != nil {
			return nil, fmt.Errorf("target %q: %w", strings.TrimSpace(item), err)
		}
		specs = append(specs, parsed...)
	}
	return distinct(specs, func(a, b Spec) bool { return a.String() == b.String() && a.Native == b.Native }), nil
}

// Settle gives "native" the level at which its game is compiled, and drops the repeats that this shows.
func Settle(specs []Spec, goamd64 string) []Spec {
	specs = slices.Clone(specs)
	for i, s := range specs {
		if s.Native {
			specs[i].Platform = s.At(goamd64)
		}
	}
	return distinct(specs, func(a, b Spec) bool { return a.String() == b.String() })
}

func distinct(specs []Spec, same func(a, b Spec) bool) (kept []Spec) {
	for _, s := range specs {
		if at := slices.IndexFunc(kept, func(o Spec) bool { return same(o, s) }); at < 0 {
			kept = append(kept, s)
		} else {
			kept[at].Optional = kept[at].Optional && s.Optional
		}
	}
	return kept
}

func parseItem(item string) ([]Spec, error) {
	name, address, remote := strings.Cut(item, "=")
	switch name = strings.ToLower(name); {
	case name == "native" && !remote:
		return []Spec{Native()}, nil
	case name == "auto" && !remote:
		specs := []Spec{Native()}
		for _, other := range others() {
			platform, _ := parsePlatform(other)
			specs = append(specs, Spec{Platform: platform, Optional: true})
		}
		return specs, nil
	}
	platform, err := parsePlatform(name)
	s := Spec{Platform: platform}
	if err == nil && remote {
		s.Remote, err = parseRemote(address)
	}
	return []Spec{s}, err
}

func parsePlatform(name string) (gobuild.Platform, error) {
	parts := regexp.MustCompile(`^([a-z0-9]+)/([a-z0-9]+)(?:/(.+))?$`).FindStringSubmatch(name)
	if parts == nil {
		return gobuild.Platform{}, fmt.Errorf("use native, auto, os/arch=ssh://user@host:port, or an os/arch such as %s", strings.Join(others(), ", "))
	}
	p, level := gobuild.Platform{OS: parts[1], Arch: parts[2]}, parts[3]
	switch {
	case level != "" && p.Arch != "amd64":
		return p, fmt.Errorf("only amd64 takes a level; use %s, which follows Go's own settings, such as GOARM", p)
	case !slices.Contains([]string{"", "v1", "v2", "v3", "v4"}, level):
		return p, fmt.Errorf("the levels of amd64 are v1, v2, v3 and v4, as in %s/v3", p)
	}
	return p.At(level), nil
}
