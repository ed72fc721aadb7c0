package fuzz_test

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/zeebo/xxh3"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/play/step"
	"github.com/sameframe/sameframe/internal/tests/testgame"
	"github.com/sameframe/sameframe/replay"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/snapshot"
)

func sealSnapshot(body []byte) []byte {
	return binary.BigEndian.AppendUint64(append(bytes.Clone(body), 0xcf), xxh3.Hash(body))
}

func FuzzSnapshot(f *testing.F) {
	g := testgame.New(f, testgame.Options{}).Game
	base := testgame.World(f, g, 5)
	sound, err := snapshot.Marshal(base)
	require.NoError(f, err)
	for _, ticks := range []int{0, 40, 300} {
		saved, err := snapshot.Marshal(testgame.World(f, g, ticks))
		require.NoError(f, err)
		f.Add(saved[:len(saved)-9])
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		data, w := sealSnapshot(body), base.Clone()
		_, _ = snapshot.Diff(sound, data)
		if err := snapshot.Unmarshal(data, w); err != nil {
			require.True(t, errors.Is(err, snapshot.ErrDamaged) || errors.Is(err, snapshot.ErrIncompatible) || errors.Is(err, snapshot.ErrNewer), err)
			require.Equal(t, base.Hash(), w.Hash(), "a refused snapshot changed the world")
			return
		}
		again, err := snapshot.Marshal(w)
		require.NoError(t, err)
		restored, _, err := snapshot.NewWorld(g, again)
		require.NoError(t, err)
		require.Equal(t, w.Hash(), restored.Hash())
		for i := 0; i < 3 && w.Tick() < sim.MaxTick; i++ {
			anim.Hash(w)
			// The game may trip over its own fields, such as a player number; the library may not.
			if failure := step.Try(w, make([]sim.Input, w.Players())); failure != nil {
				require.Contains(t, failure.Error(), "there is no player")
				return
			}
		}
	})
}

// loosenReplay unpacks a replay into kinds, lengths and plain payloads, for the fuzzer to change.
func loosenReplay(t testing.TB, file []byte) (loose []byte) {
	var dictionary []byte
	for rest := file[8:]; len(rest) > 0; {
		size := binary.LittleEndian.Uint32(rest[1:])
		kind, payload := rest[0], rest[5:5+size]
		if rest = rest[9+size:]; kind == 'H' || kind == 'S' || kind == 'A' {
			plain, err := io.ReadAll(flate.NewReaderDict(bytes.NewReader(payload[8:]), dictionary))
			require.NoError(t, err)
			if kind == 'S' {
				if dictionary == nil {
					dictionary = plain
				}
				plain = plain[:len(plain)-9]
			}
			payload = slices.Concat(payload[:4], plain)
		}
		loose = append(binary.LittleEndian.AppendUint16(append(loose, kind), uint16(len(payload))), payload...)
	}
	return loose
}

// sealReplay reverses loosenReplay, with every checksum right.
func sealReplay(loose []byte) []byte {
	file, sum := []byte("\x89SFR\r\n\x1a\n"), uint32(0)
	for len(loose) >= 3 {
		size := min(int(binary.LittleEndian.Uint16(loose[1:])), len(loose)-3)
		kind, payload := loose[0], loose[3:3+size]
		if loose = loose[3+size:]; (kind == 'H' || kind == 'S' || kind == 'A') && size >= 4 && size < 60_000 {
			plain := payload[4:]
			if kind == 'S' {
				plain = sealSnapshot(plain)
			}
			// One final DEFLATE block, stored as it is.
			payload = append(binary.LittleEndian.AppendUint32(bytes.Clone(payload[:4]), uint32(len(plain))), 1)
			payload = append(binary.LittleEndian.AppendUint16(binary.LittleEndian.AppendUint16(payload, uint16(len(plain))), ^uint16(len(plain))), plain...)
		}
		chunk := append(binary.LittleEndian.AppendUint32([]byte{kind}, uint32(len(payload))), payload...)
		sum = crc32.Update(sum, crc32.IEEETable, chunk)
		file = binary.LittleEndian.AppendUint32(append(file, chunk...), sum)
	}
	return file
}

func FuzzReplay(f *testing.F) {
	g := testgame.New(f, testgame.Options{}).Game
	for _, ticks := range []int{0, 3, 70} {
		loose := loosenReplay(f, testgame.Replay(f, g, ticks))
		_, err := replay.Verify(g, bytes.NewReader(sealReplay(loose)), replay.Options{})
		require.NoError(f, err, "sealing must give a sound replay, or nothing behind the checksums is tested")
		f.Add(loose)
	}
	f.Fuzz(func(t *testing.T, loose []byte) {
		file := sealReplay(loose)
		summary, verified := replay.Verify(g, bytes.NewReader(file), replay.Options{Rollback: 1})
		p, err := replay.NewPlayer(g, bytes.NewReader(file))
		if err != nil {
			require.Error(t, verified)
			return
		}
		start := p.World().Tick()
		for err == nil {
			err = p.Step()
		}
		if verified == nil {
			require.Equal(t, io.EOF, err)
			require.Equal(t, summary.Ticks, int(p.World().Tick()-start))
		}
		_ = p.Seek(start)
		_ = p.Seek(p.End())
	})
}
