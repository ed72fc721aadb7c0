package audiofile

import (
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"
)

// setLoop takes the loop that a file states, in frames, if it lies in the track. An end of 0 is the track's.
func (t *Track) setLoop(start, end int64) {
	// Some tools count the end's own frame, and so name one past the last.
	if end == 0 || end == t.Frames+1 {
		end = t.Frames
	}
	if start < 0 || start >= end || end > t.Frames {
		t.LoopWarning = fmt.Sprintf("the loop from sample %d to %d does not fit the file's %d; it loops whole", start, end, t.Frames)
		return
	}
	t.LoopStart, t.LoopEnd = start, end
}

// readLoopComments reads the Vorbis comments that RPG Maker and SDL_mixer use.
func (t *Track) readLoopComments(comments []string) {
	numbers := map[string]int64{}
	for _, comment := range comments {
		key, text, _ := strings.Cut(comment, "=")
		key = strings.NewReplacer("_", "", "-", "").Replace(strings.ToUpper(strings.TrimSpace(key)))
		if key != "LOOPSTART" && key != "LOOPEND" && key != "LOOPLENGTH" {
			continue
		}
		number, err := strconv.ParseUint(strings.TrimSpace(text), 10, 62)
		if err != nil {
			t.LoopWarning = fmt.Sprintf("%s is %.40q; want a whole number of samples. The file loops whole", key, text)
			return
		}
		numbers[key] = int64(number)
	}
	if length := numbers["LOOPLENGTH"]; length > 0 {
		numbers["LOOPEND"] = numbers["LOOPSTART"] + length
	}
	if len(numbers) > 0 {
		t.setLoop(numbers["LOOPSTART"], numbers["LOOPEND"])
	}
}

// readSamplerChunk reads the first loop of a WAV file's smpl chunk, whose end is the last frame played.
func (t *Track) readSamplerChunk(file []byte) {
	const countAt, startAt, endAt = 8 + 28, 8 + 44, 8 + 48
	le := binary.LittleEndian
	for chunks := file[12:]; len(chunks) >= endAt+4; {
		size := chunkSize(chunks)
		if string(chunks[:4]) == "smpl" && 8+size >= endAt+4 && le.Uint32(chunks[countAt:]) > 0 {
			t.setLoop(int64(le.Uint32(chunks[startAt:])), int64(le.Uint32(chunks[endAt:]))+1)
			return
		}
		chunks = chunks[min(8+size+size%2, int64(len(chunks))):]
	}
}
