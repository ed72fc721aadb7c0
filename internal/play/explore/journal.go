package explore

import (
	"encoding/binary"
	"encoding/json"
)

// Trial is inputs that start from a node of an earlier batch, or else from a new match.
type Trial struct {
	From   NodeID
	Start  *Start
	Inputs []uint64
}

// Append encodes the trial so that it can be written over a longer one.
func (t *Trial) Append(b []byte) []byte {
	var start []byte
	if t.Start != nil {
		start, _ = json.Marshal(t.Start)
	}
	for _, number := range [...]int{int(t.From), len(start), len(t.Inputs)} {
		b = binary.LittleEndian.AppendUint32(b, uint32(number))
	}
	b = append(b, start...)
	for _, word := range t.Inputs {
		b = binary.LittleEndian.AppendUint64(b, word)
	}
	return b
}

// ParseTrial reverses [Trial.Append], or returns nil.
func ParseTrial(b []byte) *Trial {
	const head = 12
	if len(b) < head {
		return nil
	}
	t := &Trial{From: NodeID(binary.LittleEndian.Uint32(b))}
	start, words := int64(binary.LittleEndian.Uint32(b[4:])), int64(binary.LittleEndian.Uint32(b[8:]))
	if head+start+8*words > int64(len(b)) || start > 0 && json.Unmarshal(b[head:head+start], &t.Start) != nil {
		return nil
	}
	for i := range words {
		t.Inputs = append(t.Inputs, binary.LittleEndian.Uint64(b[head+start+8*i:]))
	}
	return t
}
