package duel_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sameframe/sameframe/examples/duel"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

// finish starts the next round with the fighters close and those sides nearly beaten.
func (m *match) finish(script string, beaten ...int) *match {
	m.play("fight").fighter(1).At.X = m.fighter(0).At.X + 40*fixed.One
	for _, side := range beaten {
		m.fighter(side).Health = 1
	}
	return m.play(script + "; over")
}

func TestNobodyMovesBeforeTheFight(t *testing.T) {
	m := newMatch(t, 2, duel.Options{}).play("90 right | up")
	assert.Equal(t, 1, m.only(duel.CueRound).tick)
	assert.Equal(t, 90, m.only(duel.CueFight).tick)
	assert.Equal(t, at(132, 190), m.fighter(0).At)
	assert.Equal(t, 99, m.bout().Seconds())
}

func TestBestOfThreeThenRematch(t *testing.T) {
	m := newMatch(t, 2, duel.Options{}).finish("1 light", 1)
	assert.EqualValues(t, 1, m.only(duel.CueKnockout).Side)
	m.play("120")
	assert.Equal(t, []string{"win", "knockout"}, []string{m.state(0), m.state(1)})

	m.finish("1 | light", 0)
	assert.Equal(t, [2]int8{1, 1}, m.bout().Wins)
	m.finish("1 | light", 0).mark().play("result")
	assert.EqualValues(t, 3, m.bout().Round)
	assert.Equal(t, 180, m.only(duel.CueMatchOver).tick)
	assert.EqualValues(t, 1, m.only(duel.CueMatchOver).Side)

	assert.Equal(t, 300, m.mark().play("ready").tick)
	b := m.bout()
	assert.Equal(t, []int{2, 1, 0, 0}, []int{int(b.Match), int(b.Round), int(b.Wins[0]), int(b.Wins[1])})
	assert.Equal(t, [2]int8{0, 1}, b.Players)
	assert.EqualValues(t, 100, m.fighter(0).Health)
}

func TestAnAttackHastensTheRematch(t *testing.T) {
	m := newMatch(t, 2, duel.Options{}).finish("1 light", 1).finish("1 light", 1).play("result")
	assert.Equal(t, 60, m.mark().play("ready | heavy").tick)
}

func TestDoubleKnockoutsDrawTheMatch(t *testing.T) {
	m := newMatch(t, 4, duel.Options{}).finish("1 light | light", 0, 1)
	assert.Len(t, m.heard(duel.CueKnockout), 2)
	m.finish("1 light | light", 0, 1).play("result")
	assert.EqualValues(t, duel.Nobody, m.only(duel.CueMatchOver).Side)
	assert.Equal(t, [2]int8{2, 3}, m.play("ready").bout().Players)
}

func TestTimeOutGoesToTheHealthier(t *testing.T) {
	m := fighting(t, "").play(closeIn + "1 | light; over")
	assert.Equal(t, 99*60, m.only(duel.CueTimeOut).tick)
	assert.Equal(t, [2]int8{0, 1}, m.bout().Wins)
	assert.Empty(t, m.heard(duel.CueKnockout))
}

func TestWinnerStaysOn(t *testing.T) {
	m := newMatch(t, 3, duel.Options{}).play("1 | | right+up; fight | | right+up; 9 | | right+up")
	assert.Equal(t, at(252, 190), m.fighter(1).At, "a waiting player controls nothing")

	m.finish("1 light", 1).finish("1 light", 1).play("result; ready")
	assert.Equal(t, [2]int8{0, 2}, m.bout().Players)
	m.finish("1 | | light", 0).finish("1 | | light", 0).play("result; ready")
	assert.Equal(t, [2]int8{1, 2}, m.bout().Players)
}

func TestLeaving(t *testing.T) {
	t.Run("forfeits the match, and leaves a dummy", func(t *testing.T) {
		m := fighting(t, "").play("1 gone+right")
		assert.EqualValues(t, 1, m.only(duel.CueMatchOver).Side)
		assert.Equal(t, at(132, 190), m.fighter(0).At)
		assert.Equal(t, [2]int8{duel.Nobody, 1}, m.play("fight gone; 100 gone").bout().Players)
		assert.Equal(t, duel.Fighting, m.bout().Phase)
	})
	t.Run("the queue passes over who left", func(t *testing.T) {
		m := newMatch(t, 4, duel.Options{}).play("fight | | gone; result | gone | gone; ready | gone | gone")
		assert.Equal(t, [2]int8{0, 3}, m.bout().Players)
	})
	t.Run("a match that is won stays won", func(t *testing.T) {
		m := newMatch(t, 2, duel.Options{}).finish("1 light", 1).finish("1 light", 1).play("result gone")
		assert.EqualValues(t, 0, m.only(duel.CueMatchOver).Side)
	})
	t.Run("everyone", func(t *testing.T) {
		m := fighting(t, "").play("1000 gone | gone")
		assert.Equal(t, [2]int8{duel.Nobody, duel.Nobody}, m.bout().Players)
	})
}

func TestOnePlayerFacesADummy(t *testing.T) {
	m := newMatch(t, 1, duel.Options{}).play("fight; 20 right")
	assert.Equal(t, [2]int8{0, duel.Nobody}, m.bout().Players)
	assert.Equal(t, "idle", m.state(1))
}

func TestTraining(t *testing.T) {
	m := newMatch(t, 2, duel.Options{Training: true}).play("fight;" + closeIn)
	m.fighter(1).Health = 3
	m.play("1 heavy; 20")
	assert.EqualValues(t, 1, m.fighter(1).Health)
	m.play("6000")
	assert.EqualValues(t, 100, m.fighter(1).Health)
	assert.Equal(t, duel.Fighting, m.bout().Phase)
	assert.Equal(t, 99, m.bout().Seconds())
}

func TestForeignOptionsAreRefused(t *testing.T) {
	m := newMatch(t, 2, duel.Options{})
	for _, options := range []string{"\x02", "\x00\x00\x00", "training"} {
		_, err := m.Game.NewWorld(sim.Match{Options: []byte(options)})
		assert.ErrorContains(t, err, "duel.Options.Bytes")
	}
}

func TestReferee(t *testing.T) {
	m := fighting(t, "")
	pose := func(bone string) (fixed.Vec, fixed.Vec) {
		p := m.Puppets.PoseOf(m.w, m.bout().Referee, bone)
		return p.Position, p.Direction
	}
	m.play("200 left | left")
	head, gaze := pose("gaze")
	assert.Less(t, head.X, fixed.Int(100), "follows the fight")
	assert.Negative(t, gaze.X, "and watches it")

	m.finish("1 | light", 0).play("30")
	left, _ := pose("left_flag")
	right, _ := pose("right_flag")
	assert.Less(t, right.Y, head.Y, "raises the winner's flag")
	assert.Greater(t, left.Y, head.Y)
}
