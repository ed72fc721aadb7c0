package window

import (
	"errors"
	"image"
	"io/fs"
	"strings"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/anim/puppet"
	"github.com/sameframe/sameframe/asset"
	"github.com/sameframe/sameframe/examples/duel"
	"github.com/sameframe/sameframe/render"
	"github.com/sameframe/sameframe/sim"
)

type (
	font   = *asset.Handle[*asset.Font]
	effect = *asset.Handle[*asset.Particles]
	sound  = *asset.Handle[*asset.Sound]
)

// impactFrames is the length of each row of impact.png.
const impactFrames = 5

// look is every asset that is only for show. A reload makes a new one.
type look struct {
	loader *asset.Loader

	medium, large                   font
	sky, clouds, stage, disc, panel render.Sprite
	impacts, portraits              asset.Grid
	// Each of the duel's sheets has, under its name, a picture or an .aseprite file.
	sheets  map[string]render.Picture
	sprites map[string]*asset.Handle[*asset.Sheet]
	referee *asset.Handle[*asset.Sheet]
	// corners holds each side's colours.
	corners  [2]render.Recolor
	flash    *render.Material
	knockout *asset.Handle[*asset.LUT]

	sparks, guard, dust, petals effect
	music                       sound
	cues                        map[duel.CueKind]sound
}

func loadLook(files fs.FS, warn func(string)) *look {
	load := asset.NewLoader(files, asset.Options{Warn: warn})
	sized := func(size string) font { return load.Font("font-"+size+".json", "font-"+size+".png") }
	whole := func(name string) render.Sprite { return render.Whole(load.Image(name)) }
	l := &look{
		loader: load,
		medium: sized("medium"), large: sized("large"),
		sky: whole("sky.png"), clouds: whole("clouds.png"), stage: whole("stage.png"),
		disc: centered(whole("disc.png")), panel: whole("panel.png"),
		impacts:   asset.Grid{Image: load.Image("impact.png"), Columns: impactFrames, Rows: 2},
		portraits: asset.Grid{Image: load.Image("portrait.png"), Columns: 2},
		sheets:    map[string]render.Picture{},
		sprites:   map[string]*asset.Handle[*asset.Sheet]{},
		referee:   load.Sheet("referee.json"),
		corners:   [2]render.Recolor{1: {From: load.Palette("red.palette"), To: load.Palette("blue.palette")}},
		flash:     render.NewMaterial(load.Shader("flash.kage")),
		knockout:  load.LUT("knockout.png"),
		sparks:    load.Particles("sparks.particles"), guard: load.Particles("guard.particles"),
		dust: load.Particles("dust.particles"), petals: load.Particles("petals.particles"),
		music: load.Sound("music.wav"),
		cues:  map[duel.CueKind]sound{},
	}
	l.loadSheet(files, "fighter")
	l.loadSheet(files, "fireball")
	l.panel.Center = image.Rect(4, 4, 8, 8)
	for kind, name := range map[duel.CueKind]string{
		duel.CueHit: "hit", duel.CueBlock: "block", duel.CueWhiff: "whiff", duel.CueJump: "jump", duel.CueLand: "land",
		duel.CueFireball: "fireball", duel.CueClash: "block", duel.CueRound: "round", duel.CueFight: "fight",
		duel.CueKnockout: "knockout", duel.CueTimeOut: "round", duel.CueMatchOver: "win",
	} {
		l.cues[kind] = load.Sound(name + ".wav")
	}
	return l
}

// loadSheet prefers an artist's own file to its export, as the rules do.
func (l *look) loadSheet(files fs.FS, name string) {
	for _, file := range []string{name + ".aseprite", name + ".ase"} {
		if _, err := fs.Stat(files, file); !errors.Is(err, fs.ErrNotExist) {
			l.sprites[name] = l.loader.MergedSheet(name, file) // which gives it the name that the rules use
			return
		}
	}
	l.sheets[name] = l.loader.Image(name + ".png")
}

func centered(s render.Sprite) render.Sprite {
	s.PivotX, s.PivotY = 0.5, 0.5
	return s
}

// bind gives the sheets their pictures. It fails if one is broken or of the wrong size.
func (l *look) bind(d *duel.Duel, r *render.Renderer) error {
	w, err := d.Game.NewWorld(sim.Match{})
	if err != nil {
		return err
	}
	for _, sheet := range anim.Sheets(w) {
		// A file that was just saved may have more frames than the rules know yet, so it is bound by its own sheet.
		if sprite, ready := l.sprites[sheet.Name()].Get(); ready {
			err = errors.Join(err, r.Bind(sprite.Sheet, sprite.Pages...))
		} else if picture := l.sheets[sheet.Name()]; picture != nil {
			err = errors.Join(err, r.Bind(sheet, picture))
		}
	}
	if atlas, ready := l.referee.Get(); ready {
		err = errors.Join(err, r.Bind(atlas.Sheet, atlas.Pages...))
	}
	return err
}

// bone returns the picture of one of the referee's bones. A left and right pair may share one.
func (l *look) bone(r *render.Renderer, bone puppet.Bone) render.Sprite {
	if atlas, ready := l.referee.Get(); ready {
		for _, name := range []string{bone.ID, bone.ID[strings.IndexByte(bone.ID, '_')+1:]} {
			if frame, found := atlas.Cell(name); found {
				sprite, _ := r.Frame(atlas.Sheet, frame) // bind has reported a sheet with no picture.
				return centered(sprite)
			}
		}
	}
	return render.Sprite{}
}
