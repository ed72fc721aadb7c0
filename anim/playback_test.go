package anim_test

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/format/snapfile"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/snapshot"
)

// strip is a sheet "s" with frames of these milliseconds.
func strip(t testing.TB, tags []anim.Tag, ms ...anim.Time) *anim.Sheet {
	t.Helper()
	d := anim.SheetSpec{Name: "s", Pages: []anim.Page{{Size: anim.Size{W: 8, H: 8}}}, Tags: tags}
	for _, each := range ms {
		d.Frames = append(d.Frames, anim.Frame{Rect: anim.Rect{W: 8, H: 8}, Duration: each * anim.Millisecond})
	}
	sheet, err := anim.NewSheet(d)
	require.NoError(t, err)
	return sheet
}

func sheetA(t testing.TB, ms anim.Time) *anim.Sheet {
	return strip(t, []anim.Tag{
		{Name: "run", From: 1, To: 4},
		{Name: "back", From: 1, To: 4, Direction: anim.Reverse},
		{Name: "sway", From: 1, To: 3, Direction: anim.PingPong},
		{Name: "pair", From: 3, To: 4, Direction: anim.PingPong},
		{Name: "still", From: 2, To: 2, Direction: anim.PingPong},
	}, ms, ms, ms, ms)
}

// stage is a world at 60 Hz with one entity.
type stage struct {
	*sim.World
	e sim.Entity
}

func newStage(t testing.TB, sheets ...*anim.Sheet) stage {
	t.Helper()
	g := sim.NewGame(sim.Config{Name: "stage", Rate: 60, Players: 1})
	anim.Install(g, sheets...)
	w, err := g.NewWorld(sim.Match{})
	require.NoError(t, err)
	return stage{w, w.Spawn()}
}

func (s stage) run(ticks int) {
	for range ticks {
		s.Step(0)
	}
}

func (s stage) event() string {
	var names []string
	for range anim.Looped(s.Game()).All(s.World) {
		names = append(names, "Looped")
	}
	for range anim.Completed(s.Game()).All(s.World) {
		names = append(names, "Completed")
	}
	if names == nil {
		return "-"
	}
	return strings.Join(names, " ")
}

func (s stage) act(t *testing.T, sheet *anim.Sheet, words []string) {
	w, e := s.World, s.e
	for _, word := range words {
		switch {
		case word == "once":
			anim.SetLoop(w, e, false)
		case word == "off":
			anim.Pause(w, e)
		case word == "on":
			anim.Resume(w, e)
		case word == "restart":
			anim.Restart(w, e)
		case word == "replace":
			require.NoError(t, anim.Replace(s.Game(), sheetA(t, 40), w))
		case word == "restore":
			saved, err := snapshot.Marshal(w)
			require.NoError(t, err)
			anim.Restart(w, e)
			require.NoError(t, snapshot.Unmarshal(saved, w))
		case word[0] == 'x':
			speed, _ := new(big.Rat).SetString(word[1:])
			anim.SetSpeed(w, e, anim.Times(int(speed.Num().Int64()), int(speed.Denom().Int64())))
		default:
			anim.Play(w, e, sheet.MustClip(strings.TrimSuffix(word, "whole")))
		}
	}
}

// Sheet | actions, with @k for "after tick k" | tick | frame | ms | event
const cases = `A|run|0|1|0|-
A|run|5|1|250/3|-
A|run|6|2|100|-
A|run|23|4|1150/3|-
A|run|24|1|0|Looped
A|run|216007|2|350/3|-
A|run once|23|4|1150/3|-
A|run once|24|4|400|Completed
A|run once|25|4|400|-
A|back|0|4|0|-
A|back once|24|1|400|Completed
A|sway|18|2|300|-
A|sway|24|1|0|Looped
A|sway once|24|2|400|Completed
A|pair|12|3|0|Looped
A|still|6|2|0|Looped
A|run x3/2|16|1|0|Looped
A|run x1/4 once|96|4|400|Completed
A|run x-1|30|1|0|-
A|run @7 x0 @20 x2|20|2|350/3|-
A|run @7 x0 @20 x2|23|3|650/3|-
A|run @8 off|50|2|400/3|-
A|run once @30 restart|54|4|400|Completed
A|run once @30 on|31|1|50/3|-
A|run @10 back|16|3|100|-
A|run @10 restore|12|3|200|-
A|run @15 replace|16|3|320/3|-
A|run @30 replace|31|3|350/3|-
A|run once @15 replace|16|4|160|Completed
B|whole|3|2|50|-
B|whole|33|3|550|-
B|whole|35|4|1750/3|-
B|whole|39|1|0|Looped
B|bob|39|3|650|-
B|bob|71|1|10/3|Looped
C|whole|1|3|14/3|Looped`

func TestPlaybackCases(t *testing.T) {
	sheets := map[string]*anim.Sheet{
		"A": sheetA(t, 100),
		"B": strip(t, []anim.Tag{{Name: "bob", From: 1, To: 4, Direction: anim.PingPong}}, 50, 500, 30, 70),
		"C": strip(t, nil, 2, 2, 2),
	}
	for line := range strings.SplitSeq(cases, "\n") {
		for _, watched := range []bool{true, false} {
			t.Run(fmt.Sprint(line, " watched=", watched), func(t *testing.T) {
				c := strings.Split(line, "|")
				s := newStage(t, sheets[c[0]])
				anim.Watch(s.World, s.e, watched)
				for actions := range strings.SplitSeq("0 "+c[1]+" @"+c[2], "@") {
					words := strings.Fields(actions)
					tick, _ := strconv.Atoi(words[0])
					s.run(tick - int(s.Tick()))
					s.act(t, sheets[c[0]], words[1:])
				}

				if !watched {
					c[5] = "-"
				}
				assert.Equal(t, []string{c[3], c[4] + "ms", c[5]},
					[]string{strconv.Itoa(anim.FrameOf(s.World, s.e)), anim.TimeOf(s.World, s.e).String(), s.event()})
			})
		}
	}
}

func TestSequences(t *testing.T) {
	tests := []struct {
		from, to  int
		direction anim.Direction
		// byRepeat is the sequence for repeat 0, 1 and so on.
		byRepeat string
	}{
		{2, 5, anim.Forward, "2345"},
		{2, 5, anim.Reverse, "5432"},
		{2, 5, anim.PingPong, "234543"},
		{2, 5, anim.PingPongReverse, "543234"},
		{1, 3, anim.Forward, "123 123 123123 123123123"},
		{1, 3, anim.Reverse, "321 321 321321 321321321"},
		{1, 3, anim.PingPong, "1232 123 12321 1232123"},
		{1, 3, anim.PingPongReverse, "3212 321 32123 3212321"},
		{1, 2, anim.PingPong, "12 12 121 1212"},
		{4, 4, anim.PingPong, "4 4 44 444"},
		{4, 4, anim.Reverse, "4 4 44 444"},
	}
	ms := []anim.Time{30, 1, 500, 70, 9}
	for _, tt := range tests {
		for repeat, want := range strings.Fields(tt.byRepeat) {
			t.Run(fmt.Sprint(tt.direction, " ", want), func(t *testing.T) {
				line, err := strip(t, []anim.Tag{{Name: "t", From: tt.from, To: tt.to, Direction: tt.direction, Repeat: repeat}}, ms...).Timeline("t")
				require.NoError(t, err)
				require.Equal(t, len(want), line.Len())

				var start anim.Time
				for position, digit := range want {
					frame := int(digit - '0')
					end := start + ms[frame-1]*anim.Millisecond
					assert.Equal(t, start, line.Start(position))
					assert.Equal(t, []int{frame, frame, frame}, []int{line.Frame(position), line.FrameAt(start), line.FrameAt(end - 1)})
					assert.Equal(t, []int{position, position}, []int{line.PositionAt(start), line.PositionAt(end - 1)})
					start = end
				}
				assert.Equal(t, start, line.Cycle())
				assert.Equal(t, []int{int(want[0] - '0'), int(want[len(want)-1] - '0')}, []int{line.FrameAt(-1), line.FrameAt(start)})
			})
		}
	}
}

// frames steps and lists the frame after each tick, with a * where the frame was entered.
func (s stage) frames(ticks int) string {
	var shown []string
	for range ticks {
		s.Step(0)
		frame := anim.FrameOf(s.World, s.e)
		if shown = append(shown, strconv.Itoa(frame)); anim.Entered(s.World, s.e, frame) {
			shown[len(shown)-1] += "*"
		}
	}
	return strings.Join(shown, " ")
}

func TestFreezeHoldsExactlyAndEnteredDoesNotRepeat(t *testing.T) {
	sheet := sheetA(t, 50)
	s := newStage(t, sheet)
	w, e := s.World, s.e
	anim.Play(w, e, sheet.MustClip("run"))
	assert.True(t, anim.Entered(w, e, 1))
	assert.Equal(t, "1 1 2*", s.frames(3))

	anim.Freeze(w, e, 4)
	anim.Freeze(w, e, 2)
	assert.True(t, anim.Entered(w, e, 2), "a later system in the same tick still sees it")
	assert.Equal(t, "2 2 2 2", s.frames(4))
	assert.True(t, anim.Frozen(w, e))
	assert.Equal(t, "2 2 3*", s.frames(3))
	assert.False(t, anim.Frozen(w, e))

	anim.Freeze(w, e, 2)
	anim.Play(w, e, sheet.MustClip("back"))
	assert.Equal(t, "4 4 4 4 3*", s.frames(5), "Play keeps a running freeze")
}

func TestEnteredSeesFramesThatWereSkipped(t *testing.T) {
	sheet := strip(t, nil, 10, 2, 100, 100)
	s := newStage(t, sheet)
	anim.PlayOnce(s.World, s.e, sheet.MustClip(""))

	s.Step(0)

	for frame, want := range []bool{false, false, true, true, false, false} {
		assert.Equal(t, want, anim.Entered(s.World, s.e, frame), "frame %d", frame)
	}
}

func TestAThirdOfTheSpeedTriplesAFrameHoweverOftenItIsSet(t *testing.T) {
	sheet := sheetA(t, 100)
	s := newStage(t, sheet)
	anim.Play(s.World, s.e, sheet.MustClip("run"))
	for tick := range 72 {
		anim.SetSpeed(s.World, s.e, anim.Times(1, 3))
		require.Equal(t, 1+tick/18, anim.FrameOf(s.World, s.e), "tick %d", tick)
		s.Step(0)
	}
}

func TestSeekRepeatAndNext(t *testing.T) {
	sheet := strip(t, []anim.Tag{{Name: "knock", From: 1, To: 2, Repeat: 2, Next: "rest"}, {Name: "rest", From: 3, To: 3}}, 50, 50, 50)
	s := newStage(t, sheet)
	w, e := s.World, s.e
	anim.Play(w, e, sheet.MustClip("knock"))

	anim.Seek(w, e, 2)

	assert.True(t, anim.Entered(w, e, 2) && !anim.Entered(w, e, 1) && !anim.PlayNext(w, e))
	assert.Equal(t, "2 2 1* 1 1 2* 2 2 2 2", s.frames(10))
	assert.Equal(t, 3, anim.PositionOf(w, e))
	assert.True(t, anim.Finished(w, e) && !anim.Playing(w, e), "a repeat count completes even under Play")
	assert.True(t, anim.PlayNext(w, e))
	assert.Equal(t, sheet.MustClip("rest"), anim.ClipOf(w, e))
	assert.Panics(t, func() { anim.Seek(w, e, 1) })
}

func TestNothingToPlay(t *testing.T) {
	sheet := sheetA(t, 100)
	s := newStage(t, sheet)
	w, e := s.World, s.e
	anim.Play(w, e, sheet.MustClip("run"))
	require.True(t, anim.Stop(w, e))

	assert.Zero(t, anim.FrameOf(w, e))
	assert.Zero(t, anim.TimeOf(w, e))
	assert.Zero(t, anim.ClipOf(w, e))
	assert.False(t, anim.Restart(w, e) || anim.Freeze(w, e, 1) || anim.Finished(w, e) || anim.Entered(w, e, 1))
	assert.PanicsWithError(t, `anim: cannot play: this game has no sheet ""; those given to anim.Install are "s"`, func() { anim.Play(w, e, anim.Clip{}) })
}

func TestNothingOverflowsAtTheLastTickAndTopSpeed(t *testing.T) {
	sheet := strip(t, nil, 7, 11, 13)
	s := newStage(t, sheet)
	once := s.Spawn()
	anim.Play(s.World, s.e, sheet.MustClip(""))
	anim.PlayOnce(s.World, once, sheet.MustClip(""))
	for _, e := range []sim.Entity{s.e, once} {
		anim.SetSpeed(s.World, e, anim.Times(1<<31-1, 1))
	}
	image, err := (*core.World)(s.World).Image()
	require.NoError(t, err)
	image.Tick = int32(sim.MaxTick - 1)
	saved, err := snapfile.Encode(image)
	require.NoError(t, err)
	require.NoError(t, snapshot.Unmarshal(saved, s.World))

	s.Step(0)

	want := new(big.Int).Mul(big.NewInt(int64(sim.MaxTick)), big.NewInt(11_760_000*(1<<31-1)))
	want.Mod(want, big.NewInt(31*705_600))
	assert.Equal(t, anim.Time(want.Int64()), anim.TimeOf(s.World, s.e))
	assert.True(t, anim.Finished(s.World, once) && anim.Entered(s.World, s.e, 2) && anim.Freeze(s.World, s.e, 1<<31-1))
	assert.Panics(t, func() { s.Step(0) })
}

func TestPlaybackHashSeesTimingThatTheStateHashCannot(t *testing.T) {
	var state, playback []uint64
	for _, ms := range []anim.Time{100, 90} {
		sheet := sheetA(t, ms)
		s := newStage(t, sheet)
		anim.Play(s.World, s.e, sheet.MustClip("run"))
		s.run(11)
		state, playback = append(state, s.Hash()), append(playback, anim.Hash(s.World))
		assert.Zero(t, testing.AllocsPerRun(10, func() { anim.Hash(s.World) }))
	}

	assert.Len(t, slices.Compact(state), 1)
	assert.Len(t, slices.Compact(playback), 2)
}
