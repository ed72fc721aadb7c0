package wire

import (
	"encoding/binary"
	"iter"
	"math/bits"

	"github.com/sameframe/sameframe/sim"
)

// Flags say which parts a packet has, and carry its single bits.
type Flags byte

// The flags. The parts follow in this order.
const (
	HasEcho Flags = 1 << iota
	HasReceipt
	HasChunk
	HasStatus
	HasPlay
	// Seated tells a guest that the host takes its inputs.
	Seated
	// Done says that the sender has checked the match's last tick.
	Done
	// Bye says that the sender has left.
	Bye
)

// Players is a set of players, one bit each.
type Players uint8

// Has reports whether the player is in the set.
func (s Players) Has(player int) bool { return s>>uint(player)&1 != 0 }

// Count is the size of the set.
func (s Players) Count() int { return bits.OnesCount8(uint8(s)) }

// All yields the players in order.
func (s Players) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest := uint8(s); rest != 0 && yield(bits.TrailingZeros8(rest)); rest &= rest - 1 {
		}
	}
}

// MaxRun is the most inputs of one player in one packet.
const MaxRun = 127

// Run is one player's inputs for consecutive ticks.
type Run struct {
	First  sim.Tick
	Count  int
	Inputs [MaxRun]sim.Input
}

// Last is the tick of the last input.
func (r *Run) Last() sim.Tick { return r.First + sim.Tick(r.Count) - 1 }

// Status is repeated in every packet for as long as it is not zero.
type Status struct {
	// Match counts rematches.
	Match                           uint8
	Paused, Silent, Absent, Rematch Players
}

// Named is every player of whom the status says something.
func (s Status) Named() Players { return s.Paused | s.Silent | s.Absent | s.Rematch }

// Packet is the body of a sealed datagram. Only the parts in Flags are meaningful.
type Packet struct {
	Flags Flags
	// Echo is the low bits of the newest sequence number received, HeldMillis ago.
	Echo       uint16
	HeldMillis uint32
	Receipt    Receipt
	Chunk      Chunk
	Status     Status

	// Head is the sender's present tick, and Lead how many eighths of a tick it
	// was past the receiver's last packet when that came.
	Head sim.Tick
	Lead int32
	// Pace is the slowest update rate among the sender and the players whose inputs it
	// relays, in thousandths above the game's. UpstreamMillis is the longest that
	// those inputs have travelled. Both are there only if [Packet.HasPath].
	Pace           int32
	UpstreamMillis uint32
	// Digest covers both hashes of every tick up to Confirmed.
	Confirmed sim.Tick
	Digest    uint32
	// Acks holds, for each player in Acked, the last tick whose input the sender has.
	Acked Players
	Acks  [sim.MaxPlayers]sim.Tick
	// Runs holds inputs of each player in Sent.
	Sent Players
	Runs [sim.MaxPlayers]Run
}

// HasPath reports whether the packet has Pace and UpstreamMillis. They take turns
// with the echo, which keeps every packet small.
func (p *Packet) HasPath() bool { return p.Flags&(HasPlay|HasEcho) == HasPlay }

// Append encodes the packet. It cuts runs short to stay within [MaxBody].
func (p *Packet) Append(b []byte) []byte {
	end := len(b) + MaxBody
	b = append(b, byte(p.Flags))
	if p.Flags&HasEcho != 0 {
		b = binary.AppendUvarint(binary.LittleEndian.AppendUint16(b, p.Echo), uint64(p.HeldMillis))
	}
	if p.Flags&HasReceipt != 0 {
		b = appendBytes(binary.AppendUvarint(b, uint64(p.Receipt.Next)), p.Receipt.Later)
	}
	if c := &p.Chunk; p.Flags&HasChunk != 0 {
		b = append(binary.AppendUvarint(b, uint64(c.Number)), c.Kind)
		b = appendBytes(binary.AppendUvarint(b, uint64(c.Total)), c.Data)
	}
	if s := p.Status; p.Flags&HasStatus != 0 {
		b = append(b, s.Match, byte(s.Paused), byte(s.Silent), byte(s.Absent), byte(s.Rematch))
	}
	if p.Flags&HasPlay == 0 {
		return b
	}
	b = binary.AppendVarint(binary.AppendUvarint(b, uint64(p.Head)), int64(p.Lead))
	if p.HasPath() {
		b = binary.AppendUvarint(binary.AppendVarint(b, int64(p.Pace)), uint64(p.UpstreamMillis))
	}
	b = binary.LittleEndian.AppendUint32(binary.AppendVarint(b, int64(p.Confirmed-p.Head)), p.Digest)
	b = append(b, byte(p.Acked), byte(p.Sent))
	for player := range p.Acked.All() {
		b = binary.AppendVarint(b, int64(p.Acks[player]-p.Head))
	}
	waiting := p.Sent.Count()
	for player := range p.Sent.All() {
		b = p.Runs[player].append(b, p.Head, len(b)+(end-len(b))/waiting)
		waiting--
	}
	return b
}

func appendBytes(b, data []byte) []byte {
	return append(binary.AppendUvarint(b, uint64(len(data))), data...)
}

// append writes, for each eight ticks, a byte that marks those whose input
// changed, then the bits that changed.
func (r *Run) append(b []byte, head sim.Tick, end int) []byte {
	b = append(binary.AppendVarint(b, int64(r.First-head)), 0)
	count, marks := len(b)-1, 0
	var previous sim.Input
	written := byte(r.Count)
	for i, input := range r.Inputs[:r.Count] {
		if input == previous && i%8 != 0 {
			continue
		}
		if len(b)+1+binary.MaxVarintLen64 > end {
			written = byte(i)
			break
		}
		if i%8 == 0 {
			marks, b = len(b), append(b, 0)
		}
		if input != previous {
			b[marks] |= 1 << (i % 8)
			b, previous = binary.AppendUvarint(b, uint64(input^previous)), input
		}
	}
	b[count] = written
	return b
}

// Parse decodes a body, and reports whether it is well formed. The packet then refers to body.
func (p *Packet) Parse(body []byte) bool {
	r := reader{data: body}
	p.Flags, p.Status = Flags(r.byte()), Status{}
	if p.Flags&HasEcho != 0 {
		p.Echo = uint16(r.byte()) | uint16(r.byte())<<8
		p.HeldMillis = r.number()
	}
	if p.Flags&HasReceipt != 0 {
		p.Receipt = Receipt{r.number(), r.bytes(streamWindow / 8)}
	}
	if p.Flags&HasChunk != 0 {
		p.Chunk = Chunk{r.number(), r.byte(), r.number(), r.bytes(chunkSize)}
	}
	if p.Flags&HasStatus != 0 {
		p.Status = Status{r.byte(), Players(r.byte()), Players(r.byte()), Players(r.byte()), Players(r.byte())}
	}
	if p.Flags&HasPlay != 0 {
		p.parsePlay(&r)
	}
	return !r.bad && r.at == len(body)
}

func (p *Packet) parsePlay(r *reader) {
	p.Head = r.within(int64(r.number()))
	p.Lead = int32(r.signed())
	if p.HasPath() {
		p.Pace, p.UpstreamMillis = int32(r.signed()), r.number()
	}
	p.Confirmed = r.tick(p.Head)
	p.Digest = r.fixed32()
	p.Acked, p.Sent = Players(r.byte()), Players(r.byte())
	for player := range p.Acked.All() {
		p.Acks[player] = r.tick(p.Head)
	}
	for player := range p.Sent.All() {
		run := &p.Runs[player]
		run.First, run.Count = r.tick(p.Head), int(r.byte())
		if run.Count > MaxRun {
			r.bad = true
			return
		}
		var input sim.Input
		var marks byte
		inputs := run.Inputs[:run.Count]
		for i := range inputs {
			if i%8 == 0 {
				marks = r.byte()
			}
			if marks&1 != 0 {
				input ^= sim.Input(r.unsigned())
			}
			inputs[i] = input
			marks >>= 1
		}
	}
}

// reader returns zeros once it has gone bad.
type reader struct {
	data []byte
	at   int
	bad  bool
}

func (r *reader) byte() byte {
	if r.at >= len(r.data) {
		r.bad = true
		return 0
	}
	r.at++
	return r.data[r.at-1]
}

func (r *reader) fixed32() uint32 {
	if len(r.data)-r.at < 4 {
		r.bad = true
		return 0
	}
	r.at += 4
	return binary.LittleEndian.Uint32(r.data[r.at-4:])
}

func (r *reader) unsigned() uint64 {
	// Nearly every number in a packet is this small.
	if r.at < len(r.data) && r.data[r.at] < 0x80 {
		r.at++
		return uint64(r.data[r.at-1])
	}
	value, size := binary.Uvarint(r.data[r.at:])
	if size <= 0 {
		r.bad = true
		return 0
	}
	r.at += size
	return value
}

func (r *reader) number() uint32 {
	value := r.unsigned()
	r.bad = r.bad || value>>32 != 0
	return uint32(value)
}

func (r *reader) signed() int64 {
	var zigzag int64
	if r.at < len(r.data) && r.data[r.at] < 0x80 {
		zigzag = int64(r.data[r.at])
		r.at++
	} else {
		zigzag = int64(r.number())
	}
	return zigzag>>1 ^ -(zigzag & 1)
}

func (r *reader) tick(head sim.Tick) sim.Tick { return r.within(int64(head) + r.signed()) }

func (r *reader) within(value int64) sim.Tick {
	if value < 0 || value > int64(sim.MaxTick) {
		r.bad = true
		return 0
	}
	return sim.Tick(value)
}

func (r *reader) bytes(limit int) []byte {
	size := r.number()
	if size > uint32(min(limit, len(r.data)-r.at)) {
		r.bad = true
		return nil
	}
	r.at += int(size)
	return r.data[r.at-int(size) : r.at]
}
