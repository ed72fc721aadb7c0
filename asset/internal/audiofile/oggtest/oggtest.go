// Package oggtest helps tests get an altered Ogg file past its checksums.
package oggtest

import (
	"bytes"
	"encoding/binary"
)

// Reseal repairs the checksum of each page, in place, and returns data.
func Reseal(data []byte) []byte {
	for rest := data; bytes.HasPrefix(rest, []byte("OggS")) && len(rest) >= 27 && len(rest) >= 27+int(rest[26]); {
		size := 27 + int(rest[26])
		for _, length := range rest[27:size] {
			size += int(length)
		}
		size = min(size, len(rest))
		clear(rest[22:26])
		var crc uint32
		for _, b := range rest[:size] {
			crc ^= uint32(b) << 24
			for range 8 {
				crc = crc<<1 ^ crc>>31*0x04C11DB7
			}
		}
		binary.LittleEndian.PutUint32(rest[22:], crc)
		rest = rest[size:]
	}
	return data
}
