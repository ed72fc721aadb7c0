package formats_test

import (
	"encoding/binary"
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"
)

var sizes = map[string]int{
	"bool": 1, "int8": 1, "uint8": 1, "int16": 2, "uint16": 2, "int32": 4, "uint32": 4, "name": 4,
	"int64": 8, "uint64": 8, "fixed": 8, "entity": 8,
}

func put(b []byte, v uint64, size int) []byte {
	return binary.LittleEndian.AppendUint64(b, v)[:len(b)+size]
}

func hashList(list value, size int) uint64 {
	var b []byte
	for _, item := range list.items {
		b = put(b, item.number, size)
	}
	return xxh3.Hash(b)
}

func hashWords(words []uint64) uint64 {
	var b []byte
	for _, word := range words {
		b = put(b, word, 8)
	}
	return xxh3.Hash(b)
}

func hashBlocks(rows [][]byte) (digests []uint64) {
	for block := range slices.Chunk(rows, 256) {
		digests = append(digests, xxh3.Hash(slices.Concat(block...)))
	}
	return digests
}

func stateHash(snapshot value) uint32 {
	match := snapshot.get("match")
	b := put(put(nil, match.get("seed").number, 8), uint64(len(match.get("choices").items)), 4)
	for _, part := range append([]value{match.get("options")}, match.get("choices").items...) {
		b = append(put(b, uint64(len(part.text)), 4), part.text...)
	}
	words := []uint64{snapshot.get("tick").number, snapshot.get("rand").number, xxh3.Hash(b)}
	for _, input := range snapshot.get("inputs").items {
		words = append(words, input.number)
	}
	for _, list := range []value{snapshot.get("slots"), snapshot.get("free")} {
		words = append(words, uint64(len(list.items)), hashList(list, 4))
	}
	for _, table := range snapshot.get("tables").items {
		entities := table.get("entities")
		rows := make([][]byte, len(entities.items)+int(table.int("singleton")))
		if words = append(words, uint64(len(rows))); len(entities.items) > 0 {
			words = append(words, hashList(entities, 8))
		}
		used := map[string]int{}
		for i := range rows {
			rows[i] = canonical(table, table.get("types").keys, 0, used)
		}
		words = append(words, hashBlocks(rows)...)
	}
	return uint32(hashWords(words))
}

// canonical writes the next values of keys, whose first shared bytes are already accounted for.
func canonical(table value, keys []string, shared int, used map[string]int) (b []byte) {
	for len(keys) > 0 {
		key, group := keys[0], 1
		if bracket := strings.Index(key[shared:], "]"); bracket >= 0 {
			prefix := key[:shared+bracket+1]
			for group < len(keys) && strings.HasPrefix(keys[group], prefix) {
				group++
			}
			length, _ := strconv.Atoi(prefix[strings.LastIndex(prefix, "[")+1 : len(prefix)-1])
			for range length {
				b = append(b, canonical(table, keys[:group], len(prefix), used)...)
			}
		} else {
			v := table.get("columns").get(key).items[used[key]]
			if used[key]++; v.text != "" {
				v.number = xxh3.HashString(v.text)
			}
			b = put(b, v.number, sizes[table.get("types").get(key).text])
		}
		keys = keys[group:]
	}
	return b
}

func playbackHash(snapshot, sheets value) uint32 {
	table := snapshot.get("tables").get("anim.playback")
	var rows [][]byte
	for i, entity := range table.get("entities").items {
		row := value{keys: table.get("columns").keys}
		for _, column := range table.get("columns").items {
			row.items = append(row.items, column.items[i])
		}
		frame, time := shown(row, sheets.named(row.get("Clip.Sheet").text), snapshot.int("tick"), snapshot.int("rate"))
		rows = append(rows, put(put(put(nil, entity.number, 8), uint64(frame), 4), uint64(time), 8))
	}
	return uint32(hashWords(hashBlocks(rows)))
}

func shown(row, sheet value, tick, rate int64) (frame, time int64) {
	var step, n, cycle int64
	if num, den := row.int("Speed.num"), row.int("Speed.den"); num > 0 && den > 0 {
		step = 705_600_000 / rate * num / den
	}
	if row.int("Paused") == 0 && step > 0 {
		n = max(0, tick-max(row.int("Anchor"), row.int("Thaw")))
	}
	tag, durations := sheet.get("tags").named(row.get("Clip.Tag").text), sheet.get("durations").items
	frames := sequence(tag, int64(len(durations)))
	for _, f := range frames {
		cycle += int64(durations[f-1].number)
	}
	done := row.int("Done")
	switch time = n*step + (1-done)*row.int("Phase"); {
	case done == 1 && n == 0:
		time = cycle
	case row.int("Loop") == 1 && tag.int("repeat") == 0:
		time %= cycle
	default:
		time = min(time, cycle)
	}
	end := int64(0)
	for _, frame = range frames {
		if end += int64(durations[frame-1].number); time < end {
			break
		}
	}
	return frame, time
}

func sequence(tag value, count int64) []int64 {
	from, to, repeat := tag.int("from"), tag.int("to"), int(tag.int("repeat"))
	if from == 0 {
		from, to = 1, count
	}
	var pass []int64
	for frame := from; frame <= to; frame++ {
		pass = append(pass, frame)
	}
	if tag.int("direction")%2 == 1 {
		slices.Reverse(pass)
	}
	if tag.int("direction") < 2 || len(pass) == 1 {
		return slices.Repeat(pass, max(1, repeat))
	}
	frames := slices.Clone(pass)
	if repeat == 0 {
		slices.Reverse(pass)
		return append(frames, pass[1:len(pass)-1]...)
	}
	for range repeat - 1 {
		slices.Reverse(pass)
		frames = append(frames, pass[1:]...)
	}
	return frames
}
