package replayfile

import (
	"runtime"
	"runtime/debug"
)

// describeBuild fills in what the header says of the recording program.
func (h *Header) describeBuild() {
	h.OS, h.Arch, h.Go = runtime.GOOS, runtime.GOARCH, runtime.Version()
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return
	}
	for _, s := range info.Settings {
		switch {
		case s.Key == "GOAMD64" && s.Value != "v1":
			h.Level = s.Value
		case s.Key == "vcs.revision":
			h.Revision = s.Value
		case s.Key == "vcs.modified":
			h.Modified = s.Value == "true"
		}
	}
}

// Platform spells the recorder's machine as a target, such as "linux/amd64/v3".
func (h *Header) Platform() string {
	if h.Level == "" {
		return h.OS + "/" + h.Arch
	}
	return h.OS + "/" + h.Arch + "/" + h.Level
}
