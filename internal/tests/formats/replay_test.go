package formats_test

import (
	"bytes"
	"compress/flate"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zeebo/xxh3"
)

func TestEveryKeptReplayIsAsThePageSays(t *testing.T) {
	kept, found := os.DirFS("../../../testdata"), 0
	dirs, err := fs.Glob(kept, "compat*")
	require.NoError(t, err)
	for _, dir := range append(dirs, "replays") {
		require.NoError(t, fs.WalkDir(kept, dir, func(name string, _ fs.DirEntry, err error) error {
			if err != nil || path.Ext(name) != ".replay" {
				return err
			}
			found++
			file, err := fs.ReadFile(kept, name)
			t.Run(name, func(t *testing.T) { checkReplay(t, file) })
			return err
		}))
	}
	assert.GreaterOrEqual(t, found, 4)
}

func unpack(t *testing.T, payload stream, dictionary []byte) stream {
	size := payload.u32()
	data, err := io.ReadAll(flate.NewReaderDict(bytes.NewReader(payload), dictionary))
	require.NoError(t, err)
	require.Len(t, data, int(size))
	return data
}

func checkReplay(t *testing.T, file stream) {
	require.Equal(t, []byte{0x89, 0x53, 0x46, 0x52, 0x0d, 0x0a, 0x1a, 0x0a}, file.take(8))
	var (
		header                         value
		kinds, dictionary              []byte
		version, tick, state, playback uint32
		inputs                         []uint64
	)
	sum := crc32.NewIEEE()
	for len(file) > 0 {
		whole := file
		kind := file.take(1)[0]
		payload := stream(file.take(uint64(file.u32())))
		sum.Write(whole[:5+len(payload)])
		require.Equal(t, sum.Sum32(), file.u32())
		if len(kinds) > 1 && kinds[len(kinds)-1] == 'T' && tick%600 == 0 {
			require.Equal(t, byte('S'), kind)
		}
		kinds = append(kinds, kind)
		switch number := payload.u32(); kind {
		case 'H':
			require.Contains(t, []uint32{1, 2}, number)
			version = number
			data := unpack(t, payload, nil)
			header = data.msgpack()
			tick, state, playback = uint32(header.int("start")), uint32(header.int("state_hash")), uint32(header.int("playback_hash"))
		case 'S':
			data := unpack(t, payload, dictionary)
			if dictionary == nil {
				dictionary = data[:min(len(data), 32768)]
			}
			snapshot := readSnapshot(t, data)
			require.Equal(t, []uint32{tick, tick}, []uint32{number, uint32(snapshot.int("tick"))})
			assert.Equal(t, state, stateHash(snapshot), "state of tick %d", tick)
			assert.Equal(t, playback, playbackHash(snapshot, header.get("manifest").get("sheets")), "playback of tick %d", tick)
			for player, input := range inputs {
				assert.Equal(t, input, snapshot.get("inputs").items[player].number)
			}
		case 'A':
			data := unpack(t, payload, dictionary)
			sheet, stub := data.msgpack(), &header.get("manifest").get("sheets").items[number]
			require.Equal(t, stub.get("name"), sheet.get("name"))
			require.NotZero(t, stub.get("digest").number)
			*stub = sheet
		case 'N':
			require.Equal(t, []string{"name", "text"}, payload.msgpack().keys)
			require.Empty(t, payload)
		case 'T':
			count := payload.uvarint()
			require.LessOrEqual(t, count, header.get("manifest").get("rate").number)
			for range count {
				tick, state, playback = tick+1, payload.u32(), payload.u32()
			}
			inputs = make([]uint64, header.get("match").int("players"))
			for player := range inputs {
				for left := count; left > 0; {
					left -= payload.uvarint()
					inputs[player] = payload.uvarint()
				}
			}
			require.Equal(t, tick, number)
			require.Empty(t, payload)
		default:
			require.Equal(t, tick, number)
		}
	}
	assert.Regexp(t, map[uint32]string{1: "^HS(T+S?)*E$", 2: "^HS(([AN]*T)+N*S?)*N*E$"}[version], string(kinds))
}

func readSnapshot(t *testing.T, data stream) value {
	body := data[:len(data)-9]
	require.Equal(t, byte(0xcf), data[len(body)])
	snapshot := data.msgpack()
	require.Empty(t, data)
	require.Equal(t, []string{
		"format", "version", "game", "game_version", "rate", "tick", "rand", "match", "inputs", "slots", "free", "tables", "checksum",
	}, snapshot.keys)
	assert.Equal(t, "sameframe snapshot", snapshot.get("format").text)
	assert.Equal(t, int64(1), snapshot.int("version"))
	assert.Equal(t, xxh3.Hash(body), snapshot.get("checksum").number)
	assert.Equal(t, []string{"seed", "options", "choices"}, snapshot.get("match").keys)
	assert.True(t, slices.IsSorted(snapshot.get("tables").keys))
	for _, table := range snapshot.get("tables").items {
		assert.Equal(t, []string{"singleton", "entities", "types", "columns"}, table.keys)
		assert.Equal(t, table.get("types").keys, table.get("columns").keys)
	}
	return snapshot
}
