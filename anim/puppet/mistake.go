package puppet

import (
	"fmt"
	"strconv"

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

// mistake is what is wrong with a spec, and where that would be in its file,
// so that Go and JSON definitions share one set of checks.
type mistake struct {
	// path holds member names and list indexes, from the root.
	path []string
	text string
}

func mistakeAt(field, format string, args ...any) *mistake {
	return &mistake{path: []string{field}, text: fmt.Sprintf(format, args...)}
}

func (m *mistake) under(path ...string) *mistake {
	m.path = append(path, m.path...)
	return m
}

func (m *mistake) inItem(list string, index int) *mistake { return m.under(list, strconv.Itoa(index)) }

func checkName(field, what, name string) *mistake {
	if len(name) > maxNameBytes {
		return mistakeAt(field, "%s %.20q… is %d bytes long; the limit is %d", what, name, len(name), maxNameBytes)
	}
	if err := core.CheckText(name); err != nil {
		return mistakeAt(field, "%s %v", what, err)
	}
	return nil
}

func tooMany(field string, count, limit int) *mistake {
	return mistakeAt(field, "has %d %s; the limit is %d", count, field, limit)
}

func within(n, limit fixed.Num) bool { return -limit <= n && n <= limit }

func bothWithin(v fixed.Vec, limit fixed.Num) bool { return within(v.X, limit) && within(v.Y, limit) }
