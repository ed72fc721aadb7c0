package manifest

import (
	"cmp"
	"slices"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/zeebo/xxh3"
)

// Stub returns the sheet's name and digest alone, which is all that a replay
// says of a sheet until it is played.
func (s Sheet) Stub() Sheet {
	if s.IsStub() {
		return s
	}
	// The order of tags, and of slices with different names, is no change.
	s.Tags, s.Slices = slices.Clone(s.Tags), slices.Clone(s.Slices)
	slices.SortStableFunc(s.Tags, func(a, b Tag) int { return cmp.Compare(a.Name, b.Name) })
	slices.SortStableFunc(s.Slices, func(a, b Slice) int { return cmp.Compare(a.Name, b.Name) })
	hash := xxh3.New()
	encoder := msgpack.NewEncoder(hash)
	encoder.UseCompactInts(true)
	// Neither a sheet nor a hash can fail it.
	_ = encoder.Encode(&s)
	return Sheet{Name: s.Name, Digest: max(1, hash.Sum64())}
}

// IsStub reports whether only the name and digest are known.
func (s Sheet) IsStub() bool { return s.Digest != 0 }
