package blind

import (
	"time"

	"github.com/sameframe/sameframe/sim"
)

// Blind spot: Files for other platforms.
func Platform(g *sim.Game) { add(g, func() int64 { return time.Now().Unix() }) }
