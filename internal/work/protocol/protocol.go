// Package protocol is what replaycheck and its workers say to each other.
//
// A worker is built from the user's version of the module, which need not be
// replaycheck's, so this is kept like a file format: keys may be added, and none
// changes its meaning. docs/formats.md describes it.
package protocol

import (
	"encoding/json"

	"github.com/sameframe/sameframe/internal/play/capture"
	"github.com/sameframe/sameframe/internal/play/lineup"
	"github.com/sameframe/sameframe/internal/play/record"
	"github.com/sameframe/sameframe/internal/play/script"
	"github.com/sameframe/sameframe/internal/play/verify"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
)

// Version rises only when an older replaycheck could no longer drive a worker.
const Version = 1

// Marker starts each of a worker's lines. Whatever lacks it is the game's own output.
const Marker = "\x1esameframe\x1f"

// OfflineTag is the build tag that leaves netplay out of a worker, which then builds faster.
const OfflineTag = "sameframe_offline_worker"

// Op is a kind of request.
type Op string

// The requests. All but Describe, Soak and Peer are followed by a replay; for Record it is optional.
const (
	Describe Op = "describe"
	Verify   Op = "verify"
	// Probe returns the state after each system of one tick.
	Probe Op = "probe"
	// Timeline returns inputs and frames for a range of ticks.
	Timeline Op = "timeline"
	// Texts returns the declared data that Request.Data names, where that is text. No replay follows it.
	Texts   Op = "texts"
	Inspect Op = "inspect"
	Trace   Op = "trace"
	Record  Op = "record"
	Update  Op = "update"
	Soak    Op = "soak"
	Peer    Op = "peer"
)

// Request is one line of JSON, followed by ReplaySize bytes of a replay.
type Request struct {
	Op         Op    `json:"op"`
	ReplaySize int64 `json:"replay_size,omitempty"`

	Rollback int `json:"rollback,omitempty"`
	// Tick is for Probe and Inspect, and starts a Timeline, which ends at Until.
	// For Verify it is verify.Options.Trace.
	Tick  sim.Tick `json:"tick,omitempty"`
	Until sim.Tick `json:"until,omitempty"`
	// Entities are those that a Timeline must not leave out.
	Entities []uint64 `json:"entities,omitempty"`

	// Data is for Texts.
	Data []string `json:"data,omitempty"`

	// Match starts a Record that has no replay to start from.
	Match *Match `json:"match,omitempty"`
	// Runs are a Record's inputs, unless BotTicks is set.
	Runs     script.Runs `json:"runs,omitempty"`
	BotTicks int         `json:"bot_ticks,omitempty"`

	// Options are those of Soak or Peer.
	Options json.RawMessage `json:"options,omitempty"`
}

// Match is sim.Match.
type Match struct {
	Seed    uint64   `json:"seed"`
	Players int      `json:"players"`
	Options []byte   `json:"options"`
	Choices [][]byte `json:"choices"`
}

// Message is one line from a worker. A Reply ends the request.
type Message struct {
	Hello *Hello `json:"hello,omitempty"`
	// Progress is a sign of life.
	Progress *Position `json:"progress,omitempty"`
	// Stuck says where a game has been for a while. It is no sign of life.
	Stuck *Position `json:"stuck,omitempty"`
	// Output is text for standard output.
	Output string `json:"output,omitempty"`
	Reply  *Reply `json:"reply,omitempty"`
}

// Hello is a worker's first message.
type Hello struct {
	Version int    `json:"version"`
	OS      string `json:"os"`
	Arch    string `json:"arch"`
}

// Position is where a simulation is.
type Position struct {
	Tick   sim.Tick `json:"tick"`
	System string   `json:"system,omitempty"`
}

// Reply answers a request. It may hold a partial result beside an error.
type Reply struct {
	Error string `json:"error,omitempty"`
	// Warning is for a request that succeeded all the same.
	Warning string `json:"warning,omitempty"`
	// Finding is true if a Soak or Peer found a desync.
	Finding bool `json:"finding,omitempty"`

	Game     *Game           `json:"game,omitempty"`
	Outcome  *verify.Outcome `json:"outcome,omitempty"`
	Probe    *TickProbe      `json:"probe,omitempty"`
	Timeline []Moment        `json:"timeline,omitempty"`
	Capture  *capture.State  `json:"capture,omitempty"`
	// Declared answers a Describe too, unless the worker is older than declarations.
	Declared *lineup.Declared  `json:"declared,omitempty"`
	Texts    map[string]string `json:"texts,omitempty"`
	Explore  *ExploreReply     `json:"explore,omitempty"`
	// Update also answers a Record.
	Update *record.Update `json:"update,omitempty"`
}

// Game is sim.Config.
type Game struct {
	Name    string   `json:"name"`
	Version string   `json:"version"`
	Rate    int      `json:"rate"`
	Players int      `json:"players"`
	Buttons []string `json:"buttons"`
}

// TickProbe is one tick in slow motion.
type TickProbe = verify.TickProbe

// Stage is the state after a system, or after [core.SetupName].
type Stage = capture.Stage

// SetupStage names the only stage of a replay's first tick.
const SetupStage = core.SetupName

// Moment is one tick of a timeline.
type Moment struct {
	Tick   sim.Tick        `json:"tick"`
	Inputs []sim.Input     `json:"inputs"`
	Shown  []capture.Shown `json:"shown"`
}
