package render

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"github.com/sameframe/sameframe/asset"
	"github.com/sameframe/sameframe/internal/files/scenedoc"
	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/render/internal/mesh"
	"github.com/sameframe/sameframe/scene"
)

// Scenery is the copies of packs' boxes and scenes that have been placed. It is
// only for show: rules read the same documents with package scene. The zero
// Scenery is ready to use, and must not be copied afterwards.
//
// [Renderer.Scenery] draws its sprites, text and 2D particles, and
// [Space.Scenery] its meshes, lights, fog and 3D particles.
type Scenery struct {
	// Speaker plays the copies' sounds. With none they are silent.
	Speaker *Speaker
	// Effects runs the copies' particles. Give it the solids that they collide with.
	Effects Effects

	copies  []*Copy
	atlases map[*asset.Sheet][]Sprite
	// warnings wait for a renderer to give them.
	warnings []string
}

// Copy is one placed box or scene. Copies share their assets and nothing else.
type Copy struct {
	// Transform is the parent of the document's root. 2D uses its x and y, and its turn about z.
	Transform Transform
	// Hidden leaves it undrawn, and puts out its lights and fog. Its time still runs.
	Hidden bool

	scenery *Scenery // nil once removed
	pack    *asset.Handle[*asset.Pack]
	name    string
	props   map[string]json.RawMessage
	// asked holds the boxes that were told to play before the pack was ready.
	asked []string

	// The rest is filled in when the pack is ready.
	settled  bool
	document *scenedoc.Document
	contents
	seconds float64
	// boxes are composed with posedAs.
	boxes   []boxPose
	posedAs Transform
}

// Prop overrides one of the props of the scripts on a placed document's root.
type Prop struct {
	name  string
	value json.RawMessage // nil for a number that JSON cannot hold
}

// NewProp returns a prop for [Scenery.Place].
func NewProp[T string | bool | int | float64](name string, value T) Prop {
	text, _ := json.Marshal(value)
	return Prop{name, text}
}

// Place adds a copy of a pack's box or scene. It exists at once, and fills in
// when the pack is ready. The name may be "" if the pack has one export; a wrong
// one is a warning when the scenery is drawn.
func (s *Scenery) Place(pack *asset.Handle[*asset.Pack], name string, transform Transform, props ...Prop) *Copy {
	c := &Copy{Transform: transform, scenery: s, pack: pack, name: name, props: map[string]json.RawMessage{}}
	for _, prop := range props {
		if prop.value == nil {
			s.warn("prop %q is left out: want a string, a finite number or a bool", prop.name)
			continue
		}
		c.props[prop.name] = prop.value
	}
	s.copies = append(s.copies, c)
	return c
}

// Update lets time pass, for animations and particles, and starts the sounds
// that are due. A [Runner] calls it for its Scenery.
func (s *Scenery) Update(seconds float64) {
	if !(seconds >= 0) || math.IsInf(seconds, 0) {
		return
	}
	for _, c := range s.copies {
		if c.ready() {
			c.seconds += seconds
			c.startSounds()
		}
	}
	s.Effects.Update(seconds)
}

// Clear removes every copy.
func (s *Scenery) Clear() {
	for _, c := range s.copies {
		c.end()
	}
	s.copies, s.atlases = nil, nil
	s.Effects.Clear()
}

func (s *Scenery) warn(format string, args ...any) {
	const most = 100 // a scenery that is never drawn must not gather them for ever
	if message := fmt.Sprintf(format, args...); len(s.warnings) < most && !slices.Contains(s.warnings, message) {
		s.warnings = append(s.warnings, message)
	}
}

// eachShown calls draw for each copy that there is to see, and gives the warnings that have gathered.
func (s *Scenery) eachShown(r *Renderer, draw func(*Copy)) {
	if s == nil {
		return
	}
	for _, c := range s.copies {
		if c.ready() && !c.Hidden {
			draw(c)
		}
	}
	r.warnOfRefused(&s.Effects)
	for _, message := range s.warnings {
		r.warn("%s", message)
	}
	s.warnings = s.warnings[:0]
}

// Remove takes the copy away for good, with its particles and sounds.
func (c *Copy) Remove() {
	if s := c.scenery; s != nil {
		s.copies = slices.DeleteFunc(s.copies, func(other *Copy) bool { return other == c })
		c.end()
	}
}

func (c *Copy) end() {
	for _, e := range c.emitters {
		e.Stop()
	}
	for _, sound := range c.sounds {
		sound.voice.Stop()
	}
	*c = Copy{Transform: c.Transform, Hidden: c.Hidden, settled: true}
}

// Scene returns the copy's boxes as data, with its props in the root's scripts.
// It is nil until the copy has filled in.
func (c *Copy) Scene() *scene.Scene {
	if !c.ready() {
		return nil
	}
	return (*scene.Scene)(c.document.Handle())
}

// Play starts the sounds and particles of every box of that name, as autoplay does.
func (c *Copy) Play(box string) {
	if !c.ready() {
		if !c.settled && !slices.Contains(c.asked, box) {
			c.asked = append(c.asked, box)
		}
		return
	}
	named, found := func(i int) bool { return c.document.Boxes[i].Get("name").TextOr("") == box }, false
	for _, e := range c.emitters {
		if named(e.box) {
			found = true
			e.Restart()
		}
	}
	for i := range c.sounds {
		if sound := &c.sounds[i]; named(sound.box) {
			found, sound.due = true, true
		}
	}
	if !found {
		c.warn("no box named %q has a sound or particles to play", box)
	}
}

func (c *Copy) startSounds() {
	for i := range c.sounds {
		if sound := &c.sounds[i]; sound.due && sound.handle.State() != asset.Loading {
			if sound.tone.Loop {
				sound.voice.Stop()
			}
			sound.due, sound.voice = false, c.scenery.Speaker.Play(sound.handle, sound.tone)
		}
	}
}

// Camera returns the document's first camera2d, for the game to use if it likes.
// A [Camera] cannot turn, so the angle comes apart. Neither boxes nor the copy move it.
func (c *Copy) Camera() (camera Camera, angle float64, ok bool) {
	if !c.ready() || !c.camera.Exists() {
		return Camera{}, 0, false
	}
	t := localOf(c.camera)
	return Camera{X: t.At.X, Y: t.At.Y, Zoom: c.camera.Get("zoom").FloatOr(1)}, t.Rotation.Z, true
}

// Camera3D is [Copy.Camera] for the first camera3d. An orthographic one shows
// its zoom in pixels for each unit, so it needs the height of the image.
func (c *Copy) Camera3D(height int) (camera Camera3D, ok bool) {
	if !c.ready() || !c.camera3D.Exists() {
		return Camera3D{}, false
	}
	v := c.camera3D
	t := localOf(v)
	turn := Transform{Rotation: t.Rotation}.matrix()
	camera = Camera3D{
		At: t.At, Target: mesh.Add(t.At, turn.Direction(asset.Vec3{Z: -1})), Up: turn.Direction(asset.Vec3{Y: 1}),
		FOV: v.Get("fov").FloatOr(60), Near: v.Get("near").FloatOr(0.1), Far: v.Get("far").FloatOr(1000),
	}
	if v.Get("projection").Keyword() == "orthographic" {
		camera.Height = float64(height) / orOne(v.Get("zoom").FloatOr(1))
	}
	return camera, true
}

func (c *Copy) warn(format string, args ...any) {
	c.scenery.warn("%s: %s", say.Text(c.document.Path), fmt.Sprintf(format, args...))
}

// ready fills the copy in once its pack has arrived, and brings it up to date with its Transform.
func (c *Copy) ready() bool {
	if !c.settled {
		if pack, arrived := c.pack.Get(); arrived && pack != nil {
			c.settled = true
			c.fill(pack)
		}
	}
	if c.document != nil && c.Transform != c.posedAs {
		c.pose()
	}
	return c.document != nil
}

func (c *Copy) fill(pack *asset.Pack) {
	exports := slices.Concat(pack.Boxes, pack.Scenes)
	i := slices.IndexFunc(exports, func(e asset.Export) bool { return e.Name == c.name || c.name == "" && len(exports) == 1 })
	if i < 0 || exports[i].Scene() == nil {
		var names []string
		for _, export := range exports {
			names = append(names, export.Name)
		}
		c.scenery.warn("nothing is placed, as pack %q has no export %q; its exports are %s", c.pack.Path(), c.name, say.Known(names))
		return
	}
	c.document = (*scenedoc.Handle)(exports[i].Scene()).Document()
	if changed, err := c.document.WithProps(c.props); err != nil {
		c.warn("the props are left out: %v", err)
	} else {
		c.document = changed
	}
	(&builder{Copy: c, export: exports[i], materials: map[string]*Material{}}).build()
	c.pose()
	for _, box := range c.asked {
		c.Play(box)
	}
	c.asked = nil
}
