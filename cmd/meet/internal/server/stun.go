package server

import (
	"errors"
	"hash/maphash"
	"net"
	"net/netip"
	"time"

	"github.com/pion/stun/v4"

	"github.com/sameframe/sameframe/internal/rooms/frame"
)

// stunAnswers is how many an address gets in a second. It bounds what forged requests can aim at anyone.
const stunAnswers = 100

// serveSTUN tells each asker its public address, until the socket is closed.
func serveSTUN(udp *net.UDPConn) {
	// Addresses share a fixed table, so that forged ones cost no memory.
	allowances, seed := make([]frame.Allowance, 4096), maphash.MakeSeed()
	buffer := make([]byte, 1500)
	for {
		size, from, err := udp.ReadFromUDPAddrPort(buffer)
		if errors.Is(err, net.ErrClosed) {
			return
		} else if err != nil {
			continue
		}
		answer := answerSTUN(buffer[:size], from)
		allowance := &allowances[maphash.Comparable(seed, from.Addr())%uint64(len(allowances))]
		allowance.PerSecond = stunAnswers
		if answer != nil && allowance.Spend(time.Now(), 1) {
			_, _ = udp.WriteToUDPAddrPort(answer, from) // The asker tries again.
		}
	}
}

// answerSTUN returns nil for anything but a binding request. It reads no attribute,
// so none can send the answer elsewhere.
func answerSTUN(datagram []byte, from netip.AddrPort) []byte {
	request := stun.Message{Raw: datagram}
	if request.Decode() != nil || request.Type != stun.BindingRequest {
		return nil
	}
	mapped := &stun.XORMappedAddress{IP: from.Addr().Unmap().AsSlice(), Port: int(from.Port())}
	answer, err := stun.Build(stun.NewTransactionIDSetter(request.TransactionID), stun.BindingSuccess, mapped)
	if err != nil {
		return nil
	}
	return answer.Raw
}
