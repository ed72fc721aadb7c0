package netplay_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/netplay/netsim"
	"github.com/sameframe/sameframe/sim"
)

// character has four boxes that move on every frame. edit may change it.
func character(t testing.TB, number, frames int, edit func(*anim.SheetSpec)) *anim.Sheet {
	random := rand.New(rand.NewPCG(uint64(number), 1))
	spec := anim.SheetSpec{Name: fmt.Sprint("fighter ", number), Pages: []anim.Page{{Size: anim.Size{W: 256, H: 256}}}}
	for range frames {
		spec.Frames = append(spec.Frames, anim.Frame{Rect: anim.Rect{W: 256, H: 256}, Duration: anim.Time(1+random.IntN(9)) * 10 * anim.Millisecond})
	}
	for _, name := range []string{"hit", "hurt", "push", "throw"} {
		slice := anim.Slice{Name: name}
		for frame := 1; frame <= frames; frame++ {
			bounds := anim.Rect{X: random.Int32N(128), Y: random.Int32N(128), W: 1 + random.Int32N(99), H: 1 + random.Int32N(99)}
			slice.Keys = append(slice.Keys, anim.SliceKey{Frame: frame, Bounds: bounds})
		}
		spec.Slices = append(spec.Slices, slice)
	}
	if edit != nil {
		edit(&spec)
	}
	sheet, err := anim.NewSheet(spec)
	require.NoError(t, err)
	return sheet
}

func roster(t testing.TB, characters, frames int, edit func(*anim.SheetSpec)) (sheets []*anim.Sheet) {
	for number := range characters {
		sheets = append(sheets, character(t, number, frames, edit))
	}
	return sheets
}

// meeting is a host and a guest with these sheets, once the guest has started or been refused.
type meeting struct {
	sessions [2]*netplay.Session
	// errs are the host's refusal and the guest's error.
	errs    [2]error
	longest time.Duration
}

func meet(t testing.TB, o netplay.Options, sheets ...[]*anim.Sheet) *meeting {
	m, network := &meeting{}, netsim.New(1, usual())
	o.Code = code
	for i, own := range sheets {
		g := sim.NewGame(sim.Config{Name: "roster", Rate: 60, Players: 2})
		anim.Install(g, own...)
		var err error
		endpoint := network.Endpoint(netsim.Addr(fmt.Sprint(i)))
		if i == 0 {
			m.sessions[i], err = netplay.Host(g, endpoint, o)
		} else {
			m.sessions[i], err = netplay.Join(g, endpoint, netsim.Addr("0"), o)
		}
		require.NoError(t, err)
		endpoint.Every(period, func() {
			began := time.Now()
			events, err := m.sessions[i].Update(0)
			m.longest, m.errs[1] = max(m.longest, time.Since(began)), err
			for _, e := range events {
				if e.Kind == netplay.Refused {
					m.errs[0] = e.Err
				}
			}
		})
	}
	for m.errs[1] == nil && m.sessions[1].Confirmed() == nil {
		require.Less(t, network.Now(), time.Minute)
		network.Run(period)
	}
	require.Zero(t, m.sessions[0].Stats().Invalid+m.sessions[1].Stats().Invalid)
	return m
}

func (m *meeting) bytes() int64 {
	return m.sessions[0].Stats().BytesSent + m.sessions[1].Stats().BytesSent
}

func TestFullRosterJoinsInLittle(t *testing.T) {
	long(t)
	t.Parallel()
	sheets := roster(t, 60, 1400, nil)

	m := meet(t, netplay.Options{}, sheets, sheets)

	require.NoError(t, m.errs[1])
	t.Logf("%d bytes", m.bytes())
	assert.Less(t, m.bytes(), int64(20_000))

	changed := append(sheets[:59:59], character(t, 59, 1400, func(s *anim.SheetSpec) { s.Slices[1].Keys[1299].Bounds.W = 100 }))
	m = meet(t, netplay.Options{}, sheets, changed)

	for _, err := range m.errs {
		require.ErrorIs(t, err, netplay.ErrIncompatible)
		assert.Regexp(t, `together: sheet "fighter 59": slice "hurt" on frame 1300 is bounds \[[ \d]+\] at the host and bounds \[\d+ \d+ 100 \d+\] at the guest; run`, err.Error())
	}
	t.Logf("%d bytes", m.bytes())
	assert.Less(t, m.bytes(), int64(100_000), "only that sheet is sent")
}

func TestEveryDifferingSheetIsNamed(t *testing.T) {
	slower := func(s *anim.SheetSpec) {
		for i := range s.Frames {
			s.Frames[i].Duration = 500 * anim.Millisecond
		}
	}

	m := meet(t, netplay.Options{}, roster(t, 71, 5, nil)[1:], roster(t, 70, 5, slower))

	assert.Equal(t, m.errs[0].Error(), m.errs[1].Error())
	assert.ErrorContains(t, m.errs[1], `sheet "fighter 0" is absent at the host`)
	assert.ErrorContains(t, m.errs[1], `sheet "fighter 70" is present at the host`)
	for number := 1; number < 70; number++ {
		const inDetail = `: the duration of frame 1 is \d+ms at the host and 500ms at the guest; [^;]+; and 3 more`
		assert.Regexp(t, fmt.Sprintf(`sheet "fighter %d"(%s| differs)`, number, inDetail), m.errs[1].Error())
	}
	assert.Equal(t, 64, strings.Count(m.errs[1].Error(), "and 3 more"))
}

func TestSheetsThatPlayAlikeAreNoDifference(t *testing.T) {
	still := func(keys int) func(*anim.SheetSpec) {
		return func(s *anim.SheetSpec) {
			s.Slices[0].Keys[1].Bounds = s.Slices[0].Keys[0].Bounds
			s.Slices[0].Keys = s.Slices[0].Keys[:keys]
		}
	}
	repeated := roster(t, 2, 5, still(2))
	repeated[0], repeated[1] = repeated[1], repeated[0]

	assert.NoError(t, meet(t, netplay.Options{}, roster(t, 2, 5, still(1)), repeated).errs[1])
}

// BenchmarkFullRosterJoin reports the longest update of either peer, up to the start or the refusal.
func BenchmarkFullRosterJoin(b *testing.B) {
	sheets := roster(b, 60, 1400, nil)
	changed := roster(b, 60, 1400, func(s *anim.SheetSpec) { s.Slices[3].Keys[1399].Bounds.W = 100 })
	for _, bb := range []struct {
		name  string
		o     netplay.Options
		guest []*anim.Sheet
	}{{"alike", netplay.Options{}, sheets}, {"recorded", netplay.Options{Record: io.Discard}, sheets}, {"all differ", netplay.Options{}, changed}} {
		b.Run(bb.name, func(b *testing.B) {
			// The least of the runs leaves out the machine's own pauses.
			longest := time.Hour
			for b.Loop() {
				longest = min(longest, meet(b, bb.o, sheets, bb.guest).longest)
			}
			b.ReportMetric(longest.Seconds()*1000, "ms/longest-update")
		})
	}
}

// A game remembers its sheets' digests from one session to the next.
func TestReplacedSheetIsADifference(t *testing.T) {
	tb, _, b := duo(t, usual())
	require.NoError(t, anim.Replace(b.arena.game, heroSheet(50*anim.Millisecond)))
	b.open("join", netplay.Options{})

	tb.untilOver(b)

	assert.ErrorContains(t, b.err, "100ms at the host and 50ms at the guest")
}
