// Package snapfile is the snapshot format: a world's image as msgpack.
// docs/formats.md describes it.
package snapfile

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/internal/state/schema"
)

// MaxSize limits both a snapshot and the rows in it, in bytes.
const MaxSize = core.MaxImageSize

const (
	format  = "sameframe snapshot"
	version = 1
	// checksumSize is the last value: a uint64 in its long form.
	checksumSize = 9
)

// Errors that callers can tell apart.
var (
	ErrDamaged = errors.New("the snapshot is damaged")
	ErrNewer   = errors.New("written by a newer sameframe; upgrade to read it")
)

// keyOf spells a field as a map key, with its array lengths: "Boxes[4].W".
func keyOf(f schema.Field) string {
	key := strings.TrimPrefix(f.Path, ".")
	for _, d := range f.Dims {
		key = strings.Replace(key, "[]", "["+strconv.Itoa(d.Len)+"]", 1)
	}
	return key
}

// fieldOf reverses keyOf, laying the elements out side by side from offset.
func fieldOf(key string, kind schema.Kind, offset int) (schema.Field, error) {
	f := schema.Field{Kind: kind, Offset: offset}
	if strings.Count(key, "[") > schema.MaxDims {
		return f, fmt.Errorf("field %.40q nests more than %d arrays", key, schema.MaxDims)
	}
	parts := strings.Split(key, "[")
	if parts[0] != "" {
		f.Path = "." + parts[0]
	}
	for _, part := range parts[1:] {
		digits, rest, closed := strings.Cut(part, "]")
		length, err := strconv.ParseUint(digits, 10, 21)
		if !closed || err != nil {
			return f, fmt.Errorf("field %.40q has a bad array length", key)
		}
		f.Path += "[]" + rest
		f.Dims = append(f.Dims, schema.Dim{Len: int(length)})
	}
	stride := int64(kind.Size())
	for i := len(f.Dims) - 1; i >= 0; i-- {
		f.Dims[i].Stride = int(stride)
		if stride *= int64(f.Dims[i].Len); stride > schema.MaxRowSize {
			return f, fmt.Errorf("field %.40q is larger than a row can be", key)
		}
	}
	return f, nil
}
