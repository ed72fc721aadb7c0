package duel

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/anim/sheetfile"
	"github.com/sameframe/sameframe/sim"
)

//go:embed *.json
var files embed.FS

// Files returns the sheets, the machine and the referee that are built in.
func Files() fs.FS { return files }

// art is what the rules use of the sheets. Names and clips outlast a reload.
type art struct {
	fighterPivot, fireballPivot anim.Pivot
	hit, hurt, hand             sim.Name
	fly, burst                  anim.Clip
	// sheets is the pair that was last loaded.
	sheets []*anim.Sheet
}

func loadSheets(folder fs.FS) (fighter, fireball *anim.Sheet, err error) {
	fighter, fighterErr := loadSheet(folder, "fighter")
	fireball, fireballErr := loadSheet(folder, "fireball")
	return fighter, fireball, errors.Join(fighterErr, fireballErr)
}

// loadSheet snaps durations to ticks, because 83 ms in Aseprite means 5 ticks here.
// An artist's own file takes the place of its export.
func loadSheet(folder fs.FS, name string) (*anim.Sheet, error) {
	options := sheetfile.Options{Name: name, Rate: Rate, Snap: true}
	file, err := sheetfile.Load(folder, name+".aseprite", options)
	for _, extension := range []string{".ase", ".json"} {
		if errors.Is(err, fs.ErrNotExist) {
			file, err = sheetfile.Load(folder, name+extension, options)
		}
	}
	if err != nil {
		return nil, err
	}
	return file.Sheet, nil
}

func (d *Duel) loadArt(folder fs.FS) error {
	fighter, fireball, err := loadSheets(folder)
	if err != nil {
		return err
	}
	anim.Install(d.Game, fighter, fireball)

	var l lookup
	slice := func(sheet *anim.Sheet, name string) anim.Pivot {
		return find(&l, func(name string) (anim.Pivot, error) { return sheet.Pivot(name, 1) }, name)
	}
	slice(fireball, "hit") // It has the same Name as the fighter's, but must be there too.
	d.art = art{
		fighterPivot:  slice(fighter, "origin"),
		fireballPivot: slice(fireball, "origin"),
		hit:           slice(fighter, "hit").Slice,
		hurt:          slice(fighter, "hurt").Slice,
		hand:          slice(fighter, "hand").Slice,
		fly:           find(&l, fireball.Clip, "fly"),
		burst:         find(&l, fireball.Clip, "burst"),
		sheets:        []*anim.Sheet{fighter, fireball},
	}
	return l.err
}

// Reload reads the sheets again from a folder, and puts them under the running
// worlds. If a file does not parse, or [anim.Replace] refuses either sheet,
// nothing changes.
func (d *Duel) Reload(folder fs.FS, worlds ...*sim.World) error {
	fighter, fireball, err := loadSheets(folder)
	replace := func(g *sim.Game, worlds ...*sim.World) error {
		return errors.Join(anim.Replace(g, fighter, worlds...), anim.Replace(g, fireball, worlds...))
	}
	if err == nil {
		// A rehearsal on a spare game finds a refusal of one sheet before the other is swapped.
		spare := sim.NewGame(d.Game.Config())
		anim.Install(spare, d.art.sheets...)
		err = replace(spare)
	}
	if err == nil {
		err = replace(d.Game, worlds...)
	}
	if err != nil {
		return fmt.Errorf("duel: %w", err)
	}
	d.art.sheets = []*anim.Sheet{fighter, fireball}
	return nil
}

// lookup gathers the errors of many look-ups by name, so that one message lists
// all that an edited file lacks.
type lookup struct{ err error }

func find[K, V any](l *lookup, get func(K) (V, error), key K) V {
	value, err := get(key)
	l.err = errors.Join(l.err, err)
	return value
}
