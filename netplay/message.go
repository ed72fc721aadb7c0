package netplay

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sameframe/sameframe/internal/play/capture"
	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/netplay/internal/timeline"
	"github.com/sameframe/sameframe/netplay/internal/wire"
	"github.com/sameframe/sameframe/sim"
)

// The kinds of reliable message.
const (
	joinKind byte = iota + 1
	startKind
	wishKind
	endKind
	digestsKind
	stateKind
	lobbyKind
	textKind
	inquiryKind
	sheetKind
	snapshotKind
)

// sizeLimit is the most bytes in a message once it is unpacked.
func sizeLimit(kind byte) int {
	switch kind {
	case startKind, stateKind, snapshotKind:
		return 32 << 20
	case joinKind, sheetKind:
		return 16 << 20
	case wishKind:
		return 4 << 10
	case textKind:
		return MaxMessage + MaxName + 64
	}
	return 64 << 10
}

// compressedLimit is the most bytes in a message as it is sent. A host may be
// holding a join or a sheet for each of its connections.
func compressedLimit(kind byte) int {
	if kind == joinKind || kind == sheetKind {
		return 1 << 20
	}
	return sizeLimit(kind)
}

type message interface{ kind() byte }

// joinMessage asks for a place. A spectator's has no choices.
type joinMessage struct {
	Build   summary      `msgpack:"build"`
	Name    string       `msgpack:"name"`
	Players wire.Players `msgpack:"players"`
	Choices [][]byte     `msgpack:"choices"`
	// Ready and Serial are as in a wish.
	Ready  bool   `msgpack:"ready"`
	Serial uint32 `msgpack:"serial"`
}

// snapshotMessage comes before the start message of a peer that joins late, and stands for its Snapshot.
type snapshotMessage struct {
	Snapshot []byte `msgpack:"snapshot"`
}

// startMessage hands out a match: by set-up, or as a snapshot.
type startMessage struct {
	Number   uint8      `msgpack:"number"`
	Match    core.Match `msgpack:"match"`
	Snapshot []byte     `msgpack:"snapshot"`
	// Digest covers the ticks before the first one.
	Digest uint32   `msgpack:"digest"`
	Last   sim.Tick `msgpack:"last"`
	// Over says that the rules have ended the match on the snapshot's tick.
	Over bool `msgpack:"over"`
	// Yours, Hosts and Absent are sets of players. Seated is false for a guest who must catch up first.
	Yours  wire.Players `msgpack:"yours"`
	Hosts  wire.Players `msgpack:"hosts"`
	Absent wire.Players `msgpack:"absent"`
	Seated bool         `msgpack:"seated"`
	// Pending has, for each of a returning guest's players, the inputs that the host already holds past the snapshot.
	Pending [][]sim.Input `msgpack:"pending"`
	// Before is the end of the match that this one replaces.
	Before *tail `msgpack:"before"`
}

// tail is the last ticks that the host confirmed before a rematch. With it, a
// peer that lags still gets every event and compares every hash.
type tail struct {
	// Inputs has, for each player, those of the ticks up to Last.
	Inputs   [][]sim.Input `msgpack:"inputs"`
	Last     sim.Tick      `msgpack:"last"`
	Digest   uint32        `msgpack:"digest"`
	Finished bool          `msgpack:"finished"`
}

// endMessage tells a guest why its session is over. Reason indexes endReasons.
type endMessage struct {
	Reason int    `msgpack:"reason"`
	Text   string `msgpack:"text"`
}

// digestsMessage lists the digest of each tick that is in doubt.
type digestsMessage struct {
	Match   uint8    `msgpack:"match"`
	First   sim.Tick `msgpack:"first"`
	Digests []uint32 `msgpack:"digests"`
}

// stateMessage is the first tick that differs. Capture is empty if it was not kept or is too large.
type stateMessage struct {
	Tick    sim.Tick        `msgpack:"tick"`
	Hashes  Hashes          `msgpack:"hashes"`
	Capture capture.State   `msgpack:"capture"`
	Source  timeline.Source `msgpack:"source"`
}

func (*joinMessage) kind() byte     { return joinKind }
func (*snapshotMessage) kind() byte { return snapshotKind }
func (*startMessage) kind() byte    { return startKind }
func (*wishMessage) kind() byte     { return wishKind }
func (*endMessage) kind() byte      { return endKind }
func (*digestsMessage) kind() byte  { return digestsKind }
func (*stateMessage) kind() byte    { return stateKind }
func (*lobbyMessage) kind() byte    { return lobbyKind }
func (*textMessage) kind() byte     { return textKind }
func (*inquiryMessage) kind() byte  { return inquiryKind }
func (*sheetMessage) kind() byte    { return sheetKind }

func encode(m message) ([]byte, error) {
	data, err := wire.Encode(&m, sizeLimit(m.kind()))
	if limit := compressedLimit(m.kind()); len(data) > limit {
		err = fmt.Errorf("it takes %d bytes compressed, and the limit is %d", len(data), limit)
	}
	if err != nil {
		return nil, fmt.Errorf("the game's description or state is too large to send: %w", err)
	}
	return data, nil
}

// tryPost queues a message that may be too large.
func (p *peer) tryPost(m message) error {
	data, err := encode(m)
	p.Post(m.kind(), data)
	return err
}

// post queues a message whose size is bounded by its making.
func (p *peer) post(m message) {
	if err := p.tryPost(m); err != nil {
		panic(err)
	}
}

func decode[T any](kind byte, data []byte) (*T, bool) {
	var m T
	return &m, wire.Decode(data, sizeLimit(kind), &m) == nil
}

func dispatch[T any](p *peer, kind byte, data []byte, handle func(*peer, *T) bool) bool {
	m, ok := decode[T](kind, data)
	return ok && handle(p, m)
}

func (start *startMessage) fits(w *sim.World) bool {
	if (start.Yours|start.Hosts|start.Absent)&^firstPlayers(w.Players()) != 0 || start.Last < w.Tick() || start.Last > sim.MaxTick {
		return false
	}
	tooMany := func(inputs []sim.Input) bool { return len(inputs) > min(timeline.Span/2, int(start.Last-w.Tick())) }
	return len(start.Pending) == 0 || !start.Seated && len(start.Pending) == start.Yours.Count() && !slices.ContainsFunc(start.Pending, tooMany)
}

func (t *tail) fits(m *timeline.Timeline) bool {
	if t == nil || len(t.Inputs) != m.World.Players() || t.Last < m.Start || t.Last > m.Last {
		return false
	}
	missing := int(t.Last - m.Tick)
	return missing <= timeline.Span && !slices.ContainsFunc(t.Inputs, func(inputs []sim.Input) bool { return len(inputs) < missing })
}

// endReasons starts with the one that can wrap any other.
func endReasons() []error {
	return []error{ErrRefused, ErrDropped, ErrIncompatible, ErrFull, ErrDesync, ErrTimeout, ErrHostLeft}
}

func newEndMessage(reason error) *endMessage {
	const longest = 40 << 10
	text := reason.Error()
	index := slices.IndexFunc(endReasons(), func(known error) bool { return errors.Is(reason, known) })
	if index < 0 {
		index = slices.Index(endReasons(), ErrDropped)
	}
	return &endMessage{Reason: index, Text: text[:min(len(text), longest)]}
}

func (m *endMessage) err() error {
	reason := ErrDropped
	if reasons := endReasons(); m.Reason >= 0 && m.Reason < len(reasons) {
		reason = reasons[m.Reason]
	}
	detail, own := strings.CutPrefix(m.Text, reason.Error())
	if !own {
		detail = ": " + detail
	}
	return fmt.Errorf("%w%s", reason, say.Lines(detail))
}
