package render_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/render"
	"github.com/sameframe/sameframe/sim"
)

const (
	leftButton sim.Input = 1 << iota
	rightButton
	punchButton
	kickButton
)

var (
	keyA, keyJ, keyK, keyZ = render.Key(ebiten.KeyA), render.Key(ebiten.KeyJ), render.Key(ebiten.KeyK), render.Key(ebiten.KeyZ)
	keyUp                  = render.Key(ebiten.KeyArrowUp)
	padX, padY             = render.PadButton(ebiten.StandardGamepadButtonRightLeft), render.PadButton(ebiten.StandardGamepadButtonRightTop)
	stickLeft              = render.PadAxis(ebiten.StandardGamepadAxisLeftStickHorizontal, -1)
)

func twoSeats() *render.Controls {
	return render.NewControls([]string{"left", "right", "punch", "kick"},
		render.Bindings{keyA: leftButton, stickLeft: leftButton, keyJ: punchButton, keyK: kickButton, padX: punchButton, padY: kickButton},
		render.Bindings{keyUp: punchButton, padX: punchButton, padY: kickButton})
}

func down(controls ...render.Control) []render.Control { return controls }

func bothInputs(c *render.Controls) []sim.Input { return []sim.Input{c.Input(0), c.Input(1)} }

func TestKeysAndAPadHoldOneSeatsButtons(t *testing.T) {
	c := twoSeats()

	c.UpdateWith(down(keyK, keyUp), render.FakePad{ID: 3, Down: down(stickLeft)})

	assert.Equal(t, []sim.Input{kickButton | leftButton, punchButton}, bothInputs(c))
}

func TestATapBetweenTicksIsKeptOnce(t *testing.T) {
	c := twoSeats()

	c.UpdateWith(down(keyJ))
	c.UpdateWith(nil)

	assert.Equal(t, []sim.Input{punchButton, 0}, []sim.Input{c.Input(0), c.Input(0)})
}

func TestAPadKeepsItsSeat(t *testing.T) {
	c := twoSeats()
	stick, pad := render.FakePad{ID: 0, Model: "stick", Down: down(padX)}, render.FakePad{ID: 1, Model: "pad", Down: down(padY)}
	c.UpdateWith(nil, stick, pad)
	require.Equal(t, []sim.Input{punchButton, kickButton}, bothInputs(c))

	c.UpdateWith(nil, pad)
	assert.Equal(t, []sim.Input{0, kickButton}, bothInputs(c), "after the first is unplugged")
	_, has := c.Pad(0)
	assert.False(t, has)

	c.UpdateWith(nil)
	pad.ID, stick.ID = 0, 1
	c.UpdateWith(nil, pad)
	assert.Equal(t, []sim.Input{0, kickButton}, bothInputs(c), "after it comes back first, under the other's id")

	c.UpdateWith(nil, pad, stick)
	assert.Equal(t, []sim.Input{punchButton, kickButton}, bothInputs(c))
}

func TestAnySeatHearsEveryDevice(t *testing.T) {
	c := twoSeats()

	c.UpdateWith(down(keyUp), render.FakePad{ID: 0}, render.FakePad{ID: 1}, render.FakePad{ID: 2, Down: down(stickLeft)})

	assert.Equal(t, punchButton|leftButton, c.Input(render.AnySeat))
	assert.Equal(t, []sim.Input{0, punchButton}, bothInputs(c), "the third pad has no seat")
}

func TestPressedIsWhatHasJustGoneDown(t *testing.T) {
	c := twoSeats()
	c.UpdateWith(down(keyA), render.FakePad{})

	c.UpdateWith(down(keyA), render.FakePad{Down: down(padY)})
	control, pressed := c.Pressed()
	c.UpdateWith(down(keyA), render.FakePad{Down: down(padY)})
	_, again := c.Pressed()

	assert.True(t, pressed)
	assert.Equal(t, "Pad Y", control.String())
	assert.False(t, again)
}

func TestRebindLeavesNothingUnbound(t *testing.T) {
	c := twoSeats()

	c.Rebind(0, leftButton, keyZ)
	assert.Equal(t, down(keyZ, stickLeft), c.Bindings(0).Of(leftButton), "only the key is replaced")

	c.Rebind(0, punchButton, padY)
	assert.Equal(t, down(keyK, padX), c.Bindings(0).Of(kickButton), "the buttons are swapped")
	assert.Equal(t, down(padY), c.Bindings(1).Of(kickButton), "the other seat has its own pad")

	c.Rebind(0, punchButton, keyUp)
	assert.Equal(t, down(keyJ, padX), c.Bindings(1).Of(punchButton), "the keyboard is shared")

	c.Reset()
	assert.Equal(t, twoSeats().Bindings(0), c.Bindings(0))
}

func TestSavedBindingsComeBack(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	t.Setenv("HOME", t.TempDir())
	t.Setenv("AppData", t.TempDir())
	c, loaded := twoSeats(), twoSeats()
	require.NoError(t, loaded.Load("game/controls.json"), "nothing is saved yet")
	delete(c.Bindings(1), padY)
	for key := range ebiten.KeyMax + 1 {
		c.Bindings(0)[render.Key(key)] = rightButton
	}
	for button := range ebiten.StandardGamepadButton(32) {
		c.Bindings(0)[render.PadButton(button)] = punchButton | kickButton
	}
	c.Rebind(1, leftButton, render.PadAxis(ebiten.StandardGamepadAxisRightStickVertical, 1))

	require.NoError(t, c.Save("game/controls.json"))
	require.NoError(t, loaded.Load("game/controls.json"))

	assert.Equal(t, c.Bindings(0), loaded.Bindings(0))
	assert.Equal(t, c.Bindings(1), loaded.Bindings(1))
}

func loadControls(t *testing.T, text string) (*render.Controls, error) {
	path := filepath.Join(t.TempDir(), "controls.json")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o644))
	c := twoSeats()
	return c, c.Load(path)
}

func TestLoadReadsAFileEditedByHand(t *testing.T) {
	c, err := loadControls(t, "\ufeff{\r\n\"Seats\": [{\"Punch + KICK\": [\"z\", \" pad  x\"], \"left\": []}]}")

	require.NoError(t, err)
	assert.Equal(t, render.Bindings{keyZ: punchButton | kickButton, padX: punchButton | kickButton, keyJ: punchButton, keyK: kickButton, padY: kickButton}, c.Bindings(0))
	assert.Equal(t, twoSeats().Bindings(1), c.Bindings(1))
}

func TestLoadNamesAMistakeAndChangesNothing(t *testing.T) {
	for text, want := range map[string]string{
		`{"seats": [{"left": ["Z"], "pnuch": []}]}`: `no button "pnuch"; the buttons are "left", "right"`,
		`{"seats": [{"left": ["Z", "Pad Q"]}]}`:     `such as "J"`,
		`{"seats": [{"left": "Z"}]}`:                "list",
		`{"seat": []}`:                              "seat",
		`{"seats": [{"le`:                           "controls.json",
	} {
		c, err := loadControls(t, text)

		assert.ErrorContains(t, err, want)
		assert.ErrorContains(t, err, "controls.json")
		assert.Equal(t, twoSeats().Bindings(0), c.Bindings(0))
	}
}

func TestControlsNameMisuse(t *testing.T) {
	assert.PanicsWithValue(t, "render: there is no seat 2; NewControls was given seats 0 to 1", func() { twoSeats().Input(2) })
	assert.PanicsWithValue(t, "render: J is bound to bit 3, and only 1 buttons have names; give NewControls one for each",
		func() { render.NewControls([]string{"left"}, render.Bindings{keyJ: kickButton}) })
}
