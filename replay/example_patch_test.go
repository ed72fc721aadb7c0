package replay_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/sameframe/sameframe/replay"
	"github.com/sameframe/sameframe/sim"
)

// rules is all that differs between the released versions.
type rules struct{ jabDamage int32 }

var released = map[string]rules{
	"1.0": {jabDamage: 3},
	"1.1": {jabDamage: 4},
}

type fighter struct {
	Damage int32 `sameframe:"was=Hurt"`
}

// boxing defines the game as one of its versions played.
func boxing(version string) (*sim.Game, error) {
	r, ok := released[version]
	if !ok {
		return nil, fmt.Errorf("this build cannot play version %q", version)
	}
	g := sim.NewGame(sim.Config{Name: "boxing", Version: version, Rate: 60, Players: 1, Buttons: []string{"jab"}})
	bag := sim.NewSingleton[fighter](g, "fighter").Was("bag")
	g.System("jab", func(w *sim.World) { bag.Get(w).Damage += r.jabDamage * int32(w.Input(0)) })
	return g, g.Err()
}

// watch plays a replay under the rules that it was recorded with.
func watch(file io.ReadSeeker) (*replay.Player, error) {
	header, err := replay.ReadHeader(file)
	if err != nil && !errors.Is(err, replay.ErrTruncated) {
		return nil, err
	}
	g, err := boxing(header.Config.Version)
	if err != nil {
		return nil, err
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	return replay.NewPlayer(g, file)
}

// firstRelease records a match with version 1.0 as it was written then.
func firstRelease(out io.Writer) {
	g := sim.NewGame(sim.Config{Name: "boxing", Version: "1.0", Rate: 60, Players: 1, Buttons: []string{"jab"}})
	bag := sim.NewSingleton[struct{ Hurt int32 }](g, "bag")
	g.System("jab", func(w *sim.World) { bag.Get(w).Hurt += 3 * int32(w.Input(0)) })
	w, err := g.NewWorld(sim.Match{})
	check(err)
	writer, err := replay.NewWriterWithNotes(out, w, map[string]string{"player": "red", "date": "2026-03-01"})
	check(err)
	for _, input := range []sim.Input{0, 1, 1} {
		w.Step(input)
		check(writer.Record())
	}
	check(writer.SetNote("result", "red wins"))
	check(writer.Close())
}

// A patched game keeps its players' replays watchable by keeping its old rules.
func Example_patch() {
	var file bytes.Buffer
	firstRelease(&file)

	player, err := watch(bytes.NewReader(file.Bytes()))
	check(err)
	fmt.Println(player.Header().Notes)
	fmt.Println("under its own rules:", player.Seek(player.End()))

	latest, err := boxing("1.1")
	check(err)
	player, err = replay.NewPlayer(latest, bytes.NewReader(file.Bytes()))
	check(err)
	fmt.Println("under the latest:", errors.Join(player.Step(), player.Step()))
	// Output:
	// map[date:2026-03-01 player:red result:red wins]
	// under its own rules: <nil>
	// under the latest: the game parts from the recording at tick 2
	//   since the recording, the version changed from "1.0" to "1.1"
	//   since the recording, the name of a table changed from "bag" to "fighter"
	//   since the recording, the name of a field changed from "fighter.Hurt" to "fighter.Damage"
}
