// Package wire is netplay's packet format: keys, seals, the body of a packet,
// and reliable messages. docs/netplay.md describes it.
package wire

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
)

// Version is the protocol's version. Greetings keep their form in every version.
const Version = 2

// Sizes in bytes.
const (
	MaxDatagram = 1200
	headerSize  = 5
	tagSize     = 16
	// Overhead is what a seal adds to a body.
	Overhead     = headerSize + tagSize
	MaxBody      = MaxDatagram - Overhead
	greetingHead = 2 + 2*len(Nonce{})
)

// The first byte of a datagram is one of these, or a connection's number.
const (
	Hello = 0xfd + iota
	Welcome
	Connect
)

// Greeting is a packet of the handshake. All are of one size, so none gets a
// reply larger than itself.
type Greeting struct {
	Kind, Version byte
	Guest, Host   Nonce
}

func (s Secret) cipher(salt []byte, purpose string) cipher.AEAD {
	key := must(hkdf.Key(sha256.New, s, salt, "sameframe "+purpose, 16))
	return must(cipher.NewGCM(must(aes.NewCipher(key))))
}

// must is for calls that fail only on a wrong key length.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Greet seals a greeting. Its whole content goes into its key, so the fixed
// GCM nonce is never used for two messages.
func (s Secret) Greet(g Greeting) []byte {
	head := append(append([]byte{g.Kind, g.Version}, g.Guest[:]...), g.Host[:]...)
	return append(head, s.cipher(head, "greeting").Seal(nil, make([]byte, 12), nil, head)...)
}

// OpenGreeting checks a greeting's seal.
func (s Secret) OpenGreeting(datagram []byte) (Greeting, bool) {
	if len(datagram) != greetingHead+tagSize || datagram[0] < Hello {
		return Greeting{}, false
	}
	g := Greeting{datagram[0], datagram[1], Nonce(datagram[2:]), Nonce(datagram[2+len(Nonce{}):])}
	return g, hmac.Equal(s.Greet(g), datagram)
}

// Answer is the host's nonce for a guest's. The host can work it out again, so
// it remembers nothing of a hello.
func (n Nonce) Answer(guest Nonce) Nonce {
	mac := hmac.New(sha256.New, n[:])
	mac.Write(guest[:])
	return Nonce(mac.Sum(nil))
}

// Key seals one direction of one connection.
type Key struct {
	aead  cipher.AEAD
	nonce [12]byte
}

// Keys returns the two keys of a connection.
func (s Secret) Keys(guest, host Nonce) (toHost, toGuest *Key) {
	salt := append(guest[:], host[:]...)
	return &Key{aead: s.cipher(salt, "to host")}, &Key{aead: s.cipher(salt, "to guest")}
}

// Seal appends a datagram to dst. A sequence number must be used only once.
func (k *Key) Seal(dst []byte, connection byte, sequence uint32, body []byte) []byte {
	k.nonce[0] = connection
	binary.LittleEndian.PutUint32(k.nonce[1:], sequence)
	return k.aead.Seal(append(dst, k.nonce[:headerSize]...), k.nonce[:], body, nil)
}

// Open appends a datagram's body to dst. The header is the GCM nonce, so the seal covers it.
func (k *Key) Open(dst, datagram []byte) (body []byte, sequence uint32, ok bool) {
	if len(datagram) <= Overhead || len(datagram) > MaxDatagram {
		return nil, 0, false
	}
	copy(k.nonce[:], datagram[:headerSize])
	body, err := k.aead.Open(dst, k.nonce[:], datagram[headerSize:], nil)
	return body, binary.LittleEndian.Uint32(datagram[1:]), err == nil
}

// seenSpan is how far a packet may be overtaken and still be accepted.
const seenSpan = 1024

// Seen remembers recent sequence numbers, which start at 1.
type Seen struct {
	Newest uint32
	bits   [seenSpan / 64]uint64
}

// Has reports whether a sequence number was added, or is too old to tell.
func (s *Seen) Has(sequence uint32) bool {
	return sequence <= s.Newest && (s.Newest-sequence >= seenSpan || s.bits[sequence%seenSpan/64]>>(sequence%64)&1 != 0)
}

// Add remembers a sequence number.
func (s *Seen) Add(sequence uint32) {
	if sequence > s.Newest {
		for back := range min(sequence-s.Newest, seenSpan) {
			n := sequence - back
			s.bits[n%seenSpan/64] &^= 1 << (n % 64)
		}
		s.Newest = sequence
	}
	s.bits[sequence%seenSpan/64] |= 1 << (sequence % 64)
}

// Loss is the share of recent packets that never came. The very latest may
// only be late, so they do not count.
func (s *Seen) Loss() float64 {
	const late, span = 8, 300
	if s.Newest <= late {
		return 0
	}
	count, lost := min(s.Newest-late, span), 0
	for back := range count {
		if !s.Has(s.Newest - late - back) {
			lost++
		}
	}
	return float64(lost) / float64(count)
}
