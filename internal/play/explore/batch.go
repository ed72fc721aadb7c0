package explore

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
)

// Batch is what one search found in one round.
type Batch struct {
	Nodes  []*Node `json:"-"`
	Faults []Fault `json:"faults,omitempty"`
	// Ticks counts those that were searched, and Rebuilt those that made a world again.
	Ticks   int64 `json:"ticks"`
	Rebuilt int64 `json:"rebuilt"`
}

// batchHead is the part of an encoded batch that is JSON. The nodes are too many for that, and follow as numbers.
type batchHead struct {
	*Batch
	// Starts are those of the roots, in order.
	Starts []*Start `json:"starts"`
}

// Encode is reversed by [DecodeBatch].
func (b *Batch) Encode() ([]byte, error) {
	head := batchHead{Batch: b}
	var nodes []byte
	for _, n := range b.Nodes {
		if n.Start != nil {
			head.Starts = append(head.Starts, n.Start)
		}
		for _, number := range [...]uint64{uint64(n.ID), uint64(n.Parent), uint64(n.Edit), uint64(len(n.Inputs)), uint64(len(n.Marks))} {
			nodes = binary.AppendUvarint(nodes, number)
		}
		for _, word := range n.Inputs {
			nodes = binary.AppendUvarint(nodes, word)
		}
		for _, m := range n.Marks {
			nodes, _ = binary.Append(binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nodes, uint64(m.Feature)), m.Group), binary.LittleEndian, m.Beaten)
		}
	}
	text, err := json.Marshal(head)
	return append(append(text, '\n'), nodes...), err
}

// DecodeBatch reads what a search of the same build encoded.
func DecodeBatch(data []byte) (*Batch, error) {
	const markSize = 17
	head := batchHead{Batch: &Batch{}}
	text, data, _ := bytes.Cut(data, []byte("\n"))
	if err := json.Unmarshal(text, &head); err != nil {
		return nil, err
	}
	damaged := false
	number := func() uint64 {
		value, size := binary.Uvarint(data)
		data, damaged = data[max(size, 0):], damaged || size <= 0
		return value
	}
	for len(data) > 0 {
		n := &Node{ID: NodeID(number()), Parent: NodeID(number()), Edit: int(number())}
		inputs, marks := number(), number()
		if damaged || max(inputs, marks) > uint64(len(data)) || n.Parent == 0 && len(head.Starts) == 0 {
			return nil, errDamagedBatch
		}
		if n.Parent == 0 {
			n.Start, head.Starts = head.Starts[0], head.Starts[1:]
		}
		n.Inputs, n.Marks = make([]uint64, inputs), make([]Mark, marks)
		for i := range n.Inputs {
			n.Inputs[i] = number()
		}
		if damaged || len(data)/markSize < len(n.Marks) {
			return nil, errDamagedBatch
		}
		for i := range n.Marks {
			n.Marks[i], data = Mark{Feature(binary.LittleEndian.Uint64(data)), binary.LittleEndian.Uint64(data[8:]), data[16] != 0}, data[markSize:]
		}
		head.Nodes = append(head.Nodes, n)
	}
	return head.Batch, nil
}

var errDamagedBatch = errors.New("a worker's finds cannot be read; build replaycheck from the game's own version of sameframe")
