package bounded

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"
)

// Limits on a document, or on all that share a [Budget].
const (
	MaxBytes  = 16 << 20
	maxValues = 1 << 21
	maxDepth  = 32
	// maxMemory bounds the slices that it decodes to: a one-byte value may stand for a large struct.
	maxMemory = 32 << 20
)

// Budget is what some documents have used of the limits. The zero value has used nothing.
type Budget struct {
	values        int
	bytes, memory int64
}

// Marshal encodes a struct compactly. It refuses what [Unmarshal] would.
func Marshal[T any](value *T) ([]byte, error) { return MarshalWithin(&Budget{}, value) }

// MarshalWithin is [Marshal] for one of several documents that a reader holds at once.
func MarshalWithin[T any](budget *Budget, value *T) ([]byte, error) {
	var b bytes.Buffer
	encoder := msgpack.NewEncoder(&b)
	encoder.UseCompactInts(true)
	if err := encoder.Encode(value); err != nil {
		return nil, err
	}
	return b.Bytes(), budget.check(b.Bytes(), reflect.TypeFor[T]())
}

// Unmarshal decodes a struct, after checking that every length in data is real.
func Unmarshal[T any](data []byte, value *T) error { return UnmarshalWithin(&Budget{}, data, value) }

// UnmarshalWithin is [Unmarshal] for what [MarshalWithin] wrote.
func UnmarshalWithin[T any](budget *Budget, data []byte, value *T) error {
	if err := budget.check(data, reflect.TypeFor[T]()); err != nil {
		return err
	}
	return msgpack.Unmarshal(data, value)
}

func (b *Budget) check(data []byte, t reflect.Type) error {
	if b.bytes += int64(len(data)); b.bytes > MaxBytes {
		return fmt.Errorf("it takes %d bytes, and the limit is %d", b.bytes, MaxBytes)
	}
	c := checker{Reader: NewReader(data), Budget: b, fields: map[reflect.Type]map[string]reflect.Type{}}
	c.value(t, 0)
	if c.Left() > 0 {
		c.Fail(errors.New("something follows the end"))
	}
	return c.Err()
}

// checker walks a document beside the type that it will be decoded to.
type checker struct {
	*Reader
	*Budget
	fields map[reflect.Type]map[string]reflect.Type
}

// value passes one value. t is nil under an unknown key, where nothing is kept.
func (c *checker) value(t reflect.Type, depth int) {
	if c.values++; c.values > maxValues || depth > maxDepth {
		c.Fail(fmt.Errorf("it holds more than %d values, or nests more than %d deep", maxValues, maxDepth))
	}
	if c.Left() == 0 {
		c.Fail(errShort)
		return
	}
	if t != nil && t.Kind() == reflect.Pointer {
		t = t.Elem()
		c.spend(1, t)
	}
	switch code := c.data[c.at]; {
	case code == msgpcode.Nil || code == msgpcode.True || code == msgpcode.False:
		c.at++
	case msgpcode.IsString(code) || msgpcode.IsBin(code):
		c.Bytes()
	case msgpcode.IsFixedArray(code) || code == msgpcode.Array16 || code == msgpcode.Array32:
		c.array(t, depth)
	case msgpcode.IsFixedMap(code) || code == msgpcode.Map16 || code == msgpcode.Map32:
		fields := c.fieldsOf(t)
		for n := c.Map(maxValues / 2); n > 0 && c.err == nil; n-- {
			c.values++
			c.value(fields[string(c.Bytes())], depth+1)
		}
	default:
		c.Int()
	}
}

func (c *checker) array(t reflect.Type, depth int) {
	n := c.Array(maxValues / 2)
	if t != nil {
		// The library would also fill a struct from an array.
		if t.Kind() != reflect.Slice && t.Kind() != reflect.Array {
			c.Fail(errors.New("an array stands where none belongs"))
			return
		}
		t = t.Elem()
		c.spend(n, t)
	}
	for ; n > 0 && c.err == nil; n-- {
		c.value(t, depth+1)
	}
}

func (c *checker) spend(count int, t reflect.Type) {
	if c.memory += int64(count) * sizeOf(t); c.memory > maxMemory {
		c.Fail(fmt.Errorf("it would take more than the limit of %d bytes to hold", maxMemory))
	}
}

// sizeOf is about t's size on a 64-bit machine, so that every machine accepts the same documents.
func sizeOf(t reflect.Type) (size int64) {
	switch t.Kind() {
	case reflect.Struct:
		for i := range t.NumField() {
			size += sizeOf(t.Field(i).Type)
		}
		return size
	case reflect.Array:
		return int64(t.Len()) * sizeOf(t.Elem())
	case reflect.Slice:
		return 24
	case reflect.String:
		return 16
	}
	return 8
}

func (c *checker) fieldsOf(t reflect.Type) map[string]reflect.Type {
	if t == nil || t.Kind() != reflect.Struct {
		return nil
	}
	if c.fields[t] == nil {
		c.fields[t] = map[string]reflect.Type{}
		for _, f := range reflect.VisibleFields(t) {
			key, _, _ := strings.Cut(f.Tag.Get("msgpack"), ",")
			c.fields[t][cmp.Or(key, f.Name)] = f.Type
		}
	}
	return c.fields[t]
}
