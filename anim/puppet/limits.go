package puppet

import (
	"github.com/sameframe/sameframe/anim/internal/mistake"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim/fixed"
)

// Limits of rigs, animations and puppets. Within them no pose can overflow.
const (
	maxBones     = 256
	maxTracks    = 256
	maxKeyframes = 100_000
	maxKeys      = 250_000 // angles in one animation
	maxNameBytes = 256
	maxCallbacks = 16 // running on one puppet at once

	maxLength   = 1_000_000 * fixed.One
	maxDegrees  = 1_000_000 * fixed.One
	maxAngle    = (1_000_000*fixed.Pi + 90) / 180
	maxPosition = 100_000_000 * fixed.One
)

func checkName(field, what, name string) *mistake.Mistake {
	if len(name) > maxNameBytes {
		return mistake.At(field).Wrong("%s %.20q… is %d bytes long; the limit is %d", what, name, len(name), maxNameBytes)
	}
	if err := core.CheckText(name); err != nil {
		return mistake.At(field).Wrong("%s %w", what, err)
	}
	return nil
}

func tooMany(field string, count, limit int) *mistake.Mistake {
	return mistake.At(field).Wrong("has %d %s; the limit is %d", count, field, limit)
}

func within(n, limit fixed.Num) bool { return -limit <= n && n <= limit }

func bothWithin(v fixed.Vec, limit fixed.Num) bool { return within(v.X, limit) && within(v.Y, limit) }
