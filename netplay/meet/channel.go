package meet

import (
	"context"
	"sync/atomic"
)

// sendWhileClear refuses datagrams from when a channel holds limit bytes until it is nearly empty.
// SCTP sends in turn and backs off after losses, so inputs would wait for seconds behind a snapshot.
func sendWhileClear(limit int, holds func() int, write func([]byte)) sendFunc {
	var clogged atomic.Bool
	return func(datagram []byte) bool {
		if held := holds(); held >= limit || clogged.Load() && held >= limit/16 {
			clogged.Store(true)
			return false
		}
		clogged.Store(false)
		write(datagram)
		return true
	}
}

// negotiator is one end of a WebRTC connection. kind is "offer" or "answer".
type negotiator interface {
	create(kind string) (sdp string, err error)
	setLocal(kind, sdp string) error
	setRemote(kind, sdp string) error
}

// negotiate exchanges the two descriptions. Candidates follow as they are found, as gathering takes seconds where UDP is blocked.
func negotiate(ctx context.Context, a *attempt, end negotiator) error {
	describe := func(kind string) error {
		sdp, err := end.create(kind)
		if err != nil {
			return err
		}
		// Setting it starts the candidates, which must come after it.
		a.tell(signal{Description: sdp, Channel: true})
		return end.setLocal(kind, sdp)
	}
	theirs := "offer"
	if a.offers {
		theirs = "answer"
		if err := describe("offer"); err != nil {
			return err
		}
	}
	sdp := a.description(ctx)
	if sdp == "" {
		return nil
	}
	if err := end.setRemote(theirs, sdp); err != nil || a.offers {
		return err
	}
	return describe("answer")
}
