package meet

import "context"

// maxUnacknowledged is the bytes that a data channel may hold before datagrams are dropped.
const maxUnacknowledged = 512 << 10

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
