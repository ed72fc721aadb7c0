package gobuild

import (
	"cmp"
	"runtime"
)

// Platform is what a worker is compiled for.
type Platform struct {
	OS, Arch string
	// Level is GOAMD64, such as "v3". It is "" for v1 and for other architectures.
	Level string
}

// At returns the platform at a value of GOAMD64, which only amd64 heeds.
func (p Platform) At(goamd64 string) Platform {
	if p.Level = ""; p.Arch == "amd64" && goamd64 != "v1" {
		p.Level = goamd64
	}
	return p
}

// String is os/arch, or os/arch/level.
func (p Platform) String() string {
	if p.Level != "" {
		return p.OS + "/" + p.Arch + "/" + p.Level
	}
	return p.OS + "/" + p.Arch
}

// IsHost reports whether the system and architecture are this machine's.
func (p Platform) IsHost() bool { return p.OS == runtime.GOOS && p.Arch == runtime.GOARCH }

func (p Platform) env() []string {
	env := []string{"GOOS=" + p.OS, "GOARCH=" + p.Arch, "GOAMD64=" + cmp.Or(p.Level, "v1")}
	if !p.IsHost() {
		env = append(env, "CGO_ENABLED=0")
	}
	return env
}
