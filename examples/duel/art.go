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
}

func loadSheets(folder fs.FS) (fighter, fireball *anim.Sheet, err error) {
	fighter, fighterErr := loadSheet(folder, "fighter")
	fireball, fireballErr := loadSheet(folder, "fireball")
	return fighter, fireball, errors.Join(fighterErr, fireballErr)
}

// loadSheet snaps durations to ticks, because 83 ms in Aseprite means 5 ticks here.
func loadSheet(folder fs.FS, name string) (*anim.Sheet, error) {
	file, err := sheetfile.Load(folder, name+".json", sheetfile.Options{Name: name, Rate: Rate, Snap: true})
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
	}
	return l.err
}

// Reload reads the sheets again from a folder, and puts them under the running
// worlds. If a file does not parse, nothing changes; a sheet that [anim.Replace]
// refuses stays as it was.
func (d *Duel) Reload(folder fs.FS, worlds ...*sim.World) error {
	fighter, fireball, err := loadSheets(folder)
	if err == nil {
		err = errors.Join(anim.Replace(d.Game, fighter, worlds...), anim.Replace(d.Game, fireball, worlds...))
	}
	if err != nil {
		return fmt.Errorf("duel: %w", err)
	}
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
