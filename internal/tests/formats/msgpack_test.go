package formats_test

import (
	"encoding/binary"
	"fmt"
)

// value is any msgpack value. A missing or nil one is the zero value, which reads as empty.
type value struct {
	number uint64
	text   string
	// items holds an array's elements, or a map's values in the order of keys.
	items []value
	keys  []string
}

func (v value) get(key string) value {
	for i, k := range v.keys {
		if k == key {
			return v.items[i]
		}
	}
	return value{}
}

func (v value) int(key string) int64 { return int64(v.get(key).number) }

// named finds the element of an array of maps that has that name.
func (v value) named(name string) value {
	for _, item := range v.items {
		if item.get("name").text == name {
			return item
		}
	}
	return value{}
}

type stream []byte

func (s *stream) take(n uint64) []byte {
	taken := (*s)[:n]
	*s = (*s)[n:]
	return taken
}

func (s *stream) u32() uint32 { return binary.LittleEndian.Uint32(s.take(4)) }

func (s *stream) uvarint() uint64 {
	v, n := binary.Uvarint(*s)
	s.take(uint64(n))
	return v
}

func (s *stream) bigEndian(size uint64) (v uint64) {
	for _, b := range s.take(size) {
		v = v<<8 | uint64(b)
	}
	return v
}

func (s *stream) msgpack() value {
	switch c := s.take(1)[0]; {
	case c < 0x80 || c >= 0xe0:
		return value{number: uint64(int8(c))}
	case c < 0x90:
		return s.container(uint64(c&15), true)
	case c < 0xa0:
		return s.container(uint64(c&15), false)
	case c < 0xc0:
		return value{text: string(s.take(uint64(c & 31)))}
	case c == 0xc0 || c == 0xc2 || c == 0xc3:
		return value{number: uint64(c & 1)}
	case c >= 0xc4 && c <= 0xc6:
		return value{text: string(s.take(s.bigEndian(1 << (c - 0xc4))))}
	case c >= 0xcc && c <= 0xcf:
		return value{number: s.bigEndian(1 << (c - 0xcc))}
	case c >= 0xd0 && c <= 0xd3:
		unused := 64 - 8<<(c-0xd0)
		return value{number: uint64(int64(s.bigEndian(1<<(c-0xd0))<<unused) >> unused)}
	case c >= 0xd9 && c <= 0xdb:
		return value{text: string(s.take(s.bigEndian(1 << (c - 0xd9))))}
	case c >= 0xdc:
		return s.container(s.bigEndian(2<<(c&1)), c >= 0xde)
	default:
		panic(fmt.Sprintf("the formats have no msgpack type %#x", c))
	}
}

func (s *stream) container(count uint64, keyed bool) (v value) {
	for range count {
		if keyed {
			v.keys = append(v.keys, s.msgpack().text)
		}
		v.items = append(v.items, s.msgpack())
	}
	return v
}
