package render

import (
	"io"

	"github.com/sameframe/sameframe/render/internal/mixer"
)

// UnpluggedSpeaker returns a speaker with no device, and the samples that a device would read.
func UnpluggedSpeaker() (*Speaker, io.Reader) {
	s := &Speaker{mixer: mixer.New()}
	return s, s.mixer
}
