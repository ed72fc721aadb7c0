package snapshot_test

import (
	"bytes"
	"encoding/binary"
	"io"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vmihailenco/msgpack/v5"
	"github.com/zeebo/xxh3"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/format/snapfile"
	"github.com/sameframe/sameframe/internal/play/record"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/internal/tests/testgame"
	"github.com/sameframe/sameframe/replay"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
	"github.com/sameframe/sameframe/snapshot"
)

func save(t testing.TB, w *sim.World) []byte {
	t.Helper()
	data, err := snapshot.Marshal(w)
	require.NoError(t, err)
	return data
}

// midJab is a world in which both fighters have just landed a jab.
func midJab(t *testing.T, g *testgame.Game) *sim.World {
	w := testgame.World(t, g.Game, 0)
	for range 14 {
		w.Step(testgame.Punch, testgame.Punch)
	}
	return w
}

// oneRow is a world whose table "row" holds value for entity 1.1.
func oneRow[T any](t *testing.T, value T) (*sim.World, func() T) {
	g := sim.NewGame(sim.Config{Name: "g", Rate: 60, Players: 1})
	table := sim.NewTable[T](g, "row")
	w, err := g.NewWorld(sim.Match{})
	require.NoError(t, err)
	e := w.Spawn()
	table.Set(w, e, value)
	return w, func() T { return *table.Get(w, e) }
}

func TestRestoresIntoAGameDefinedInAnotherOrder(t *testing.T) {
	for _, ticks := range []int{0, 50, 333} {
		original := testgame.World(t, testgame.New(t, testgame.Options{}).Game, ticks)
		restored, zeroed, err := snapshot.NewWorld(testgame.New(t, testgame.Options{Backwards: true}).Game, save(t, original))
		require.NoError(t, err)
		assert.Empty(t, zeroed)
		assert.Equal(t, original.Match(), restored.Match())

		for inputs := range record.Bots(original, 99, 300) {
			require.Equal(t, original.Hash(), restored.Hash(), "tick %d", original.Tick())
			require.Equal(t, anim.Hash(original), anim.Hash(restored), "tick %d", original.Tick())
			original.Step(inputs...)
			restored.Step(inputs...)
		}
	}
}

func TestEveryKindKeepsItsExtremes(t *testing.T) {
	type row struct {
		I8     [2]int8
		I16    [2]int16
		I32    [2]int32
		I64    [2]int64
		U8     uint8
		U16    uint16
		U32    uint32
		U64    uint64
		Fixed  fixed.Num
		Grid   [2][3]int16
		hidden bool
	}
	want := row{
		[2]int8{-128, 127}, [2]int16{-32768, 32767}, [2]int32{math.MinInt32, math.MaxInt32}, [2]int64{math.MinInt64, math.MaxInt64},
		255, 65535, math.MaxUint32, math.MaxUint64, fixed.Min, [2][3]int16{{-33, -32, -1}, {128, 256, -129}}, true,
	}
	from, _ := oneRow(t, want)
	to, get := oneRow(t, row{})

	require.NoError(t, snapshot.Unmarshal(save(t, from), to))

	assert.Equal(t, want, get())
}

func TestFieldsAreMatchedByName(t *testing.T) {
	type box struct{ X, W int16 }
	old, _ := oneRow(t, struct {
		A     int32
		Boxes [2]box
	}{7, [2]box{{1, 2}, {3, 4}}})
	type newBox struct{ W, H, X int16 }
	type row struct {
		Boxes [2]newBox
		Added int8
		A     int32
	}
	w, get := oneRow(t, row{Added: 9})

	zeroed, err := snapshot.Restore(save(t, old), w)

	require.NoError(t, err)
	assert.Equal(t, row{Boxes: [2]newBox{{W: 2, X: 1}, {W: 4, X: 3}}, A: 7}, get())
	assert.Equal(t, []string{"row.Boxes[].H", "row.Added"}, zeroed)
	assert.ErrorContains(t, snapshot.Unmarshal(save(t, w), old), `field "row.Boxes[].H" was removed, field "row.Added" was removed`)

	retyped, _ := oneRow(t, struct {
		A     int64
		Boxes [2]box
	}{})
	assert.ErrorContains(t, snapshot.Unmarshal(save(t, old), retyped), `field "row.A" changed from int32 to int64`)
}

func TestWhatTheGameLacksIsRefusedByName(t *testing.T) {
	plain := testgame.Options{}
	tests := []struct {
		want        string
		saved, into testgame.Options
	}{
		{`sheet "hero" has no tag "jab"; its tags are "idle", "poke"`, plain, testgame.Options{Sheet: func(d *anim.SheetSpec) {
			if d.Name == "hero" {
				d.Tags[1].Name = "poke"
			}
		}}},
		{`no sheet "spark"; those given to anim.Install are "flash", "hero"`, plain, testgame.Options{Sheet: func(d *anim.SheetSpec) {
			if d.Name == "spark" {
				d.Name = "flash"
			}
		}}},
		{`table "extra" was removed`, testgame.Options{Define: func(g *testgame.Game) { sim.NewTable[int8](g.Game, "extra") }}, plain},
		{`"fighter.Move" of entity 1.1 is "hook"`, testgame.Options{Define: func(g *testgame.Game) {
			hook := g.Name("hook")
			g.System("rename", func(w *sim.World) {
				for _, f := range g.Fighters.All(w) {
					f.Move = hook
				}
			})
		}}, plain},
		{`it is of game "other", not "test"`, testgame.Options{Name: "other"}, plain},
	}
	for _, tt := range tests {
		t.Run(tt.want, func(t *testing.T) {
			saved := save(t, midJab(t, testgame.New(t, tt.saved)))
			w := testgame.World(t, testgame.New(t, tt.into).Game, 0)
			before := save(t, w)

			err := snapshot.Unmarshal(saved, w)

			require.ErrorIs(t, err, snapshot.ErrIncompatible)
			assert.ErrorContains(t, err, tt.want)
			assert.Equal(t, before, save(t, w))
		})
	}
}

func TestEveryCutAndFlipIsDamage(t *testing.T) {
	g := testgame.New(t, testgame.Options{})
	saved, w := save(t, midJab(t, g)), testgame.World(t, g.Game, 3)
	before := w.Hash()
	for at := range saved {
		require.ErrorIs(t, snapshot.Unmarshal(saved[:at], w), snapshot.ErrDamaged, "cut at %d", at)
		for _, bits := range []byte{0x01, 0x80, 0xff} {
			flipped := bytes.Clone(saved)
			flipped[at] ^= bits
			require.ErrorIs(t, snapshot.Unmarshal(flipped, w), snapshot.ErrDamaged, "flip at %d", at)
		}
	}
	assert.Equal(t, before, w.Hash())
}

func TestNonsenseWithAGoodChecksumIsDamage(t *testing.T) {
	table := func(m *core.Image, name string) *core.TableImage {
		return &m.Tables[slices.IndexFunc(m.Tables, func(t core.TableImage) bool { return t.Name == name })]
	}
	for want, spoil := range map[string]func(*core.Image){
		"wrongly listed as free":     func(m *core.Image) { m.Free = []uint32{1} },
		"neither in use nor free":    func(m *core.Image) { m.Slots[0] |= core.FreeSlot },
		"which is not alive":         func(m *core.Image) { m.Slots[0]++ },
		"entity 1.1 has two rows":    func(m *core.Image) { table(m, "fighter").Owners[1] = table(m, "fighter").Owners[0] },
		"impossible playback":        func(m *core.Image) { m.Tick = 0 },
		"inputs has 1 entries":       func(m *core.Image) { m.Inputs = m.Inputs[:1] },
		"tables are not in name ord": func(m *core.Image) { slices.Reverse(m.Tables) },
	} {
		w := midJab(t, testgame.New(t, testgame.Options{}))
		image, err := (*core.World)(w).Image()
		require.NoError(t, err)
		spoil(image)
		saved, err := snapfile.Encode(image)
		require.NoError(t, err)

		err = snapshot.Unmarshal(saved, w)

		assert.ErrorIs(t, err, snapshot.ErrDamaged, want)
		assert.ErrorContains(t, err, want)
	}
}

func edit(saved []byte, from, to string) []byte {
	body := bytes.Replace(saved[:len(saved)-9], []byte(from), []byte(to), 1)
	return binary.BigEndian.AppendUint64(append(body, 0xcf), xxh3.Hash(body))
}

func TestFalseLengthsAndLaterVersions(t *testing.T) {
	w, _ := oneRow(t, struct{ N int8 }{-100})
	saved := save(t, w)

	assert.ErrorIs(t, snapshot.Unmarshal(edit(saved, "version\x01", "version\x02"), w), snapshot.ErrNewer)
	assert.ErrorContains(t, snapshot.Unmarshal(edit(saved, "slots\x91", "slots\xdd\x7f\xff\xff\xff"), w), "the limit there is 1048576")
	assert.ErrorContains(t, snapshot.Unmarshal(edit(saved, "\xa1N\xa4int8", "\xadN[9999][9999]\xa4int8"), w), "larger than a row can be")
	assert.ErrorContains(t, snapshot.Unmarshal(edit(saved, "\xd0\x9c", "\xcc\x9c"), w), `"row.N" holds a number too large for int8`)
}

func TestAGeneralDecoderFindsEverythingByName(t *testing.T) {
	var document struct {
		Tick   int `msgpack:"tick"`
		Tables map[string]struct {
			Types   map[string]string             `msgpack:"types"`
			Columns map[string]msgpack.RawMessage `msgpack:"columns"`
		} `msgpack:"tables"`
	}
	require.NoError(t, msgpack.Unmarshal(save(t, midJab(t, testgame.New(t, testgame.Options{}))), &document))

	assert.Equal(t, 14, document.Tick)
	assert.Equal(t, "int16", document.Tables["fighter"].Types["Boxes[2].W"])
	var sheets, moves []string
	require.NoError(t, msgpack.Unmarshal(document.Tables["anim.playback"].Columns["Clip.Sheet"], &sheets))
	require.NoError(t, msgpack.Unmarshal(document.Tables["fighter"].Columns["Move"], &moves))
	assert.Equal(t, []string{"hero", "hero", "spark", "spark", "straight", "straight"}, append(sheets, moves...))
}

func TestMisuseIsAnError(t *testing.T) {
	forged, _ := oneRow(t, struct{ N sim.Name }{123})
	_, err := snapshot.Marshal(forged)
	assert.ErrorContains(t, err, `"row.N" of entity 1.1 holds 0x0000007b, which is not a Name of this game`)

	recorded, _ := oneRow(t, int8(1))
	_, err = replay.NewWriter(io.Discard, recorded)
	require.NoError(t, err)
	assert.ErrorContains(t, snapshot.Unmarshal(save(t, recorded), recorded), "this world is being recorded")
}

func TestDiff(t *testing.T) {
	g := testgame.New(t, testgame.Options{})
	base := testgame.World(t, g.Game, 0)
	var first, second sim.Entity
	for e := range g.Fighters.All(base) {
		first, second = second, e
	}
	tests := []struct {
		name   string
		change func(w *sim.World)
		want   []string
	}{
		{"nothing", func(*sim.World) {}, nil},
		{"fields of each kind", func(w *sim.World) {
			f := g.Fighters.Get(w, second)
			f.X, f.Move, f.Spark, f.Boxes[1] = -fixed.Half, anim.ClipOf(w, first).Tag, first, testgame.Box{W: -4, Live: true}
		}, []string{
			"entity 2.1 fighter.X: want 0, got -0.5", `entity 2.1 fighter.Move: want "", got "idle"`, "entity 2.1 fighter.Spark: want none, got 1.1",
			"entity 2.1 fighter.Boxes[1].W: want 0, got -4", "entity 2.1 fighter.Boxes[1].Live: want false, got true",
		}},
		{"a singleton", func(w *sim.World) { *g.Score.Get(w) = 3 }, []string{"score: want 0, got 3"}},
		{"row order", func(w *sim.World) {
			g.Fighters.Remove(w, first)
			g.Fighters.Set(w, first, testgame.Fighter{})
		}, []string{"entity 2.1 fighter: want row 1, got row 0"}},
		{"a despawn", func(w *sim.World) { w.Despawn(first) }, []string{
			"entity 1.1 fighter: want present, got absent", "entity 1.1 anim.playback: want present, got absent", "world.Entities: want 2, got 1",
			"world.Slots[0]: want generation 1, got free after generation 1", "world.Free[0]: want absent, got 1",
		}},
		{"a draw", func(w *sim.World) { w.Rand().Uint64() }, []string{"world.Rand: want 0x0000000000000007, got 0x9e3779b97f4a7c1c"}},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			w := base.Clone()
			tt.change(w)

			differences, err := snapshot.Diff(save(t, base), save(t, w))

			require.NoError(t, err)
			var got []string
			for _, d := range differences {
				got = append(got, d.String())
			}
			assert.Equal(t, tt.want, got)
		})
	}
}
