package protocol

import (
	"time"

	"github.com/sameframe/sameframe/internal/play/explore"
)

// Explore is a step of a search or of measuring coverage. Its options are an [ExploreRequest].
const Explore Op = "explore"

// ExploreRequest has one part set. A worker keeps its search from Begin on.
type ExploreRequest struct {
	Catalog bool           `json:"catalog,omitempty"`
	Begin   *BeginRequest  `json:"begin,omitempty"`
	Absorb  *explore.Path  `json:"absorb,omitempty"`
	Round   *RoundRequest  `json:"round,omitempty"`
	Survey  *explore.Path  `json:"survey,omitempty"`
	Shrink  *ShrinkRequest `json:"shrink,omitempty"`
	Record  *explore.Path  `json:"record,omitempty"`
}

// BeginRequest starts a search.
type BeginRequest struct {
	explore.Settings
	// Journal is a file in which the worker keeps the trial that it is playing.
	Journal string `json:"journal"`
}

// RoundRequest searches until either budget is spent. A Time of zero is none.
type RoundRequest struct {
	// Adopt has the other jobs' batches of the round before.
	Adopt [][]byte      `json:"adopt,omitempty"`
	Ticks int64         `json:"ticks"`
	Time  time.Duration `json:"time,omitempty"`
}

// ShrinkRequest is the arguments of [explore.Shrink].
type ShrinkRequest struct {
	Path explore.Path `json:"path"`
	Goal explore.Goal `json:"goal"`
}

// ExploreReply answers all but Record, which gets an Update.
type ExploreReply struct {
	Catalog *explore.Catalog `json:"catalog,omitempty"`
	// Batch is an encoded [explore.Batch], which replaycheck passes on as it is.
	Batch []byte         `json:"batch,omitempty"`
	Reach *explore.Reach `json:"reach,omitempty"`
	Path  *explore.Path  `json:"path,omitempty"`
}
