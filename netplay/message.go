package netplay

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sameframe/sameframe/internal/format/manifest"
	"github.com/sameframe/sameframe/internal/play/capture"
	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/netplay/internal/wire"
	"github.com/sameframe/sameframe/sim"
)

// The kinds of reliable message.
const (
	joinKind byte = iota + 1
	startKind
	rematchKind
	endKind
	digestsKind
	stateKind
)

// sizeLimit is the most bytes in a message once it is unpacked.
func sizeLimit(kind byte) int {
	switch kind {
	case startKind, stateKind:
		return 32 << 20
	case joinKind:
		return 16 << 20
	}
	return 64 << 10
}

// packedLimit is the most bytes in a message as it is sent. A host may be
// holding a join for each of its connections.
func packedLimit(kind byte) int {
	if kind == joinKind {
		return 1 << 20
	}
	return sizeLimit(kind)
}

type message interface{ kind() byte }

// joinMessage asks for a place. A spectator's has no choices.
type joinMessage struct {
	Manifest manifest.Manifest `msgpack:"manifest"`
	Players  wire.Players      `msgpack:"players"`
	Choices  [][]byte          `msgpack:"choices"`
}

// startMessage hands out a match: by set-up, or as a snapshot.
type startMessage struct {
	Number   uint8      `msgpack:"number"`
	Match    core.Match `msgpack:"match"`
	Snapshot []byte     `msgpack:"snapshot"`
	// Digest covers the ticks before the first one.
	Digest uint32   `msgpack:"digest"`
	Last   sim.Tick `msgpack:"last"`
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

// rematchMessage asks for the match that follows number After.
type rematchMessage struct {
	After   uint8    `msgpack:"after"`
	Choices [][]byte `msgpack:"choices"`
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
	Tick    sim.Tick      `msgpack:"tick"`
	Hashes  Hashes        `msgpack:"hashes"`
	Capture capture.State `msgpack:"capture"`
}

func (*joinMessage) kind() byte    { return joinKind }
func (*startMessage) kind() byte   { return startKind }
func (*rematchMessage) kind() byte { return rematchKind }
func (*endMessage) kind() byte     { return endKind }
func (*digestsMessage) kind() byte { return digestsKind }
func (*stateMessage) kind() byte   { return stateKind }

func encode(m message) ([]byte, error) {
	data, err := wire.Encode(&m, sizeLimit(m.kind()))
	if limit := packedLimit(m.kind()); len(data) > limit {
		err = fmt.Errorf("it takes %d bytes compressed, and the limit is %d", len(data), limit)
	}
	if err != nil {
		return nil, fmt.Errorf("the game's description or state is too large to send: %w", err)
	}
	return data, nil
}

// tryPost queues a message that may be too large.
func (l *link) tryPost(m message) error {
	data, err := encode(m)
	l.sender.Queue(m.kind(), data)
	return err
}

// post queues a message whose size is bounded by its making.
func (l *link) post(m message) {
	if err := l.tryPost(m); err != nil {
		panic(err)
	}
}

// expects reports whether the peer may send that kind of message now.
func (s *machine) expects(l *link, kind byte) bool {
	switch kind {
	case joinKind:
		return s.role == host && l.phase == greeted && l.request == nil
	case rematchKind:
		return s.role == host && s.match != nil && l.players != 0
	case startKind:
		return s.role != host && len(s.rematches) < mostRematches
	case endKind:
		return s.role != host
	case digestsKind:
		return s.role != host || s.match != nil && l.phase != greeted
	case stateKind:
		return l.inquiry != nil && !l.inquiry.over
	}
	return false
}

func (s *machine) handle(l *link, kind byte, data []byte) {
	ok := false
	switch {
	case !s.expects(l, kind):
	case kind == joinKind:
		ok = dispatch(l, kind, data, s.handleJoin)
	case kind == startKind:
		ok = dispatch(l, kind, data, s.handleStart)
	case kind == rematchKind:
		ok = dispatch(l, kind, data, s.handleRematch)
	case kind == endKind:
		ok = dispatch(l, kind, data, s.handleEnd)
	case kind == digestsKind:
		ok = dispatch(l, kind, data, s.handleDigests)
	case kind == stateKind:
		ok = dispatch(l, kind, data, s.handleState)
	}
	if ok {
		return
	}
	s.stats.Invalid++
	// Such a message is not sent again, so the guest would wait for ever.
	switch {
	case kind == joinKind && s.expects(l, kind):
		s.dismiss(l, fmt.Errorf("%w: the host cannot read the guest's request; build both with the same sameframe", ErrIncompatible))
	case kind == startKind && s.role != host:
		s.refuseStart()
	}
}

func (s *machine) refuseStart() {
	s.end(fmt.Errorf("%w: the guest cannot read the host's match; build both with the same sameframe", ErrIncompatible))
}

func dispatch[T any](l *link, kind byte, data []byte, handle func(*link, *T) bool) bool {
	var m T
	return wire.Decode(data, sizeLimit(kind), &m) == nil && handle(l, &m)
}

func endReasons() []error {
	return []error{ErrDropped, ErrIncompatible, ErrFull, ErrDesync, ErrTimeout, ErrHostLeft}
}

func newEndMessage(reason error) *endMessage {
	const longest = 16 << 10
	text := reason.Error()
	index := slices.IndexFunc(endReasons(), func(known error) bool { return errors.Is(reason, known) })
	return &endMessage{Reason: max(index, 0), Text: text[:min(len(text), longest)]}
}

func (s *machine) handleEnd(l *link, m *endMessage) bool {
	reason := ErrDropped
	if reasons := endReasons(); m.Reason >= 0 && m.Reason < len(reasons) {
		reason = reasons[m.Reason]
	}
	detail, own := strings.CutPrefix(m.Text, reason.Error())
	if !own {
		detail = ": " + detail
	}
	// A peer that is tracing a desync of its own has more to report than this.
	if l.inquiry == nil {
		s.end(fmt.Errorf("%w%s", reason, say.Lines(detail)))
	}
	return true
}
