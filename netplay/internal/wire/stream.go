package wire

import (
	"bytes"
	"compress/flate"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"time"

	"github.com/sameframe/sameframe/internal/format/bounded"
)

const (
	chunkSize = 1100
	// streamWindow is the most chunks on their way at once.
	streamWindow = 256
	// burst is the most chunks sent in one update.
	burst = 16
)

// Chunk is a piece of a message. Each one states the message's kind and size,
// so that one too large is refused before any of it is kept.
type Chunk struct {
	Number uint32
	Kind   byte
	Total  uint32
	Data   []byte
}

// Receipt acknowledges every chunk before Next, and those from Next on whose bit is set in Later.
type Receipt struct {
	Next  uint32
	Later []byte
}

// Sender delivers messages in order, resending only the chunks that were lost.
type Sender struct {
	// first is the number of queue[0].
	first uint32
	queue []outgoing
}

type outgoing struct {
	Chunk
	sentAt      time.Duration
	sent, acked bool
}

// Queue adds a message, which must not change afterwards.
func (s *Sender) Queue(kind byte, message []byte) {
	for data := range slices.Chunk(message, chunkSize) {
		s.queue = append(s.queue, outgoing{Chunk: Chunk{s.first + uint32(len(s.queue)), kind, uint32(len(message)), data}})
	}
}

// Idle reports whether everything has arrived.
func (s *Sender) Idle() bool { return len(s.queue) == 0 }

// Undelivered counts the chunks of one kind of message that are still kept.
func (s *Sender) Undelivered(kind byte) (chunks int) {
	for i := range s.queue {
		if s.queue[i].Kind == kind {
			chunks++
		}
	}
	return chunks
}

// Due yields the chunks to send now: new ones, and those unanswered for longer than patience.
func (s *Sender) Due(now, patience time.Duration) iter.Seq[Chunk] {
	return func(yield func(Chunk) bool) {
		for i, left := 0, burst; i < min(len(s.queue), streamWindow) && left > 0; i++ {
			if c := &s.queue[i]; !c.acked && (!c.sent || now-c.sentAt >= patience) {
				c.sent, c.sentAt = true, now
				left--
				if !yield(c.Chunk) {
					return
				}
			}
		}
	}
}

// Plausible reports whether a receipt acknowledges only what exists.
func (s *Sender) Plausible(r Receipt) bool { return r.Next <= s.first+uint32(len(s.queue)) }

// Acknowledge takes a plausible receipt.
func (s *Sender) Acknowledge(r Receipt) {
	if r.Next < s.first {
		return
	}
	s.queue, s.first = s.queue[r.Next-s.first:], r.Next
	for i := range min(len(s.queue), 8*len(r.Later)) {
		s.queue[i].acked = s.queue[i].acked || r.Later[i/8]>>(i%8)&1 != 0
	}
	if s.Idle() {
		s.queue = nil
	}
}

// Receiver puts messages together. It holds only bytes that really came.
type Receiver struct {
	next    uint32
	early   map[uint32]Chunk
	partial Chunk
}

// Has reports whether a chunk has already come.
func (r *Receiver) Has(c Chunk) bool { return c.Number < r.next }

// Plausible reports whether a sender could have sent a new chunk.
func (r *Receiver) Plausible(c Chunk) bool {
	size := uint32(len(c.Data))
	return c.Number-r.next < streamWindow && size > 0 && size <= c.Total && (size == chunkSize || size == c.Total%chunkSize)
}

// Add takes a plausible chunk.
func (r *Receiver) Add(c Chunk) {
	if r.early == nil {
		r.early = map[uint32]Chunk{}
	}
	c.Data = slices.Clone(c.Data)
	r.early[c.Number] = c
}

// Next returns the next whole message, or nil. Chunks that do not add up are discarded.
func (r *Receiver) Next() (kind byte, message []byte) {
	for {
		c, ok := r.early[r.next]
		if !ok {
			return 0, nil
		}
		delete(r.early, r.next)
		r.next++
		if p := &r.partial; c.Kind != p.Kind || c.Total != p.Total || len(p.Data)+len(c.Data) > int(c.Total) {
			*p = c
		} else {
			p.Data = append(p.Data, c.Data...)
		}
		if whole := r.partial; len(whole.Data) == int(whole.Total) {
			r.partial = Chunk{}
			return whole.Kind, whole.Data
		}
	}
}

// Receipt says what has come.
func (r *Receiver) Receipt() Receipt {
	var later [streamWindow / 8]byte
	for number := range r.early {
		i := number - r.next
		later[i/8] |= 1 << (i % 8)
	}
	return Receipt{r.next, bytes.TrimRight(later[:], "\x00")}
}

// The first byte of a message.
const (
	plain = iota
	deflated
)

// Encode makes a message of a struct that takes at most limit bytes as msgpack.
func Encode[T any](value *T, limit int) ([]byte, error) {
	data, err := bounded.MarshalWithin(bounded.Unsized(), value)
	if err != nil {
		return nil, err
	}
	if len(data) >= limit {
		return nil, fmt.Errorf("it takes %d bytes, and the limit is %d", len(data), limit)
	}
	if len(data) >= chunkSize {
		packed := bytes.NewBuffer([]byte{deflated})
		w := must(flate.NewWriter(packed, flate.BestSpeed))
		if _, err := w.Write(data); errors.Join(err, w.Close()) == nil && packed.Len() < len(data) {
			return packed.Bytes(), nil
		}
	}
	return append([]byte{plain}, data...), nil
}

// Decode reverses [Encode].
func Decode[T any](message []byte, limit int, value *T) error {
	data := message[1:]
	if message[0] == deflated {
		// Measuring first means that a bomb costs no memory.
		size, err := io.Copy(io.Discard, io.LimitReader(flate.NewReader(bytes.NewReader(data)), int64(limit)))
		if err != nil {
			return err
		}
		if size == int64(limit) {
			return fmt.Errorf("it unpacks to more than the limit of %d bytes", limit)
		}
		data = make([]byte, size)
		if _, err := io.ReadFull(flate.NewReader(bytes.NewReader(message[1:])), data); err != nil {
			return err
		}
	}
	return bounded.UnmarshalWithin(bounded.Unsized(), data, value)
}
