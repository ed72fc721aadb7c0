//go:build linux

package main

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/desync"
	"github.com/sameframe/sameframe/cmd/replaycheck/testdata/sparring"
	"github.com/sameframe/sameframe/internal/format/replayfile"
	"github.com/sameframe/sameframe/internal/format/snapfile"
	"github.com/sameframe/sameframe/internal/play/record"
	"github.com/sameframe/sameframe/internal/work/protocol"
	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/sim"
)

func sparringGame() string { return "--game=" + inRepository("cmd/replaycheck/testdata/sparring") }

// saveDesync saves, as netplay does, the desync of two peers who recorded these replays.
func (u *user) saveDesync(local, remote string) (folder string) {
	u.Helper()
	d := netplay.Desync{Exact: true, Players: []int{1}, Replay: []byte(local)}
	for replay, snapshot := range map[*string]*[]byte{&local: &d.LocalSnapshot, &remote: &d.RemoteSnapshot} {
		r, err := replayfile.Open(strings.NewReader(*replay))
		require.NoError(u, err)
		for ; err == nil; _, err = r.Next() {
			if image, _ := r.Stored(); image != nil {
				*snapshot, _ = snapfile.Encode(image)
			}
		}
		d.Tick = r.Tick()
	}
	require.NoError(u, d.Save(u.TempDir()))
	return d.Dir
}

func (u *user) explain(code int, args ...string) (x desync.Explanation) {
	u.Helper()
	require.NoError(u, json.Unmarshal([]byte(u.run(code, append([]string{"explain", "--json"}, args...)...).stdout), &x))
	return x
}

// spar records ticks from one to another, in which player 1 holds input on the last.
func spar(t *testing.T, cheat string, from, to sim.Tick, input sim.Input) string {
	g, err := sparring.Cheating(cheat)
	require.NoError(t, err)
	w, err := g.NewWorld(sim.Match{})
	require.NoError(t, err)
	for w.Tick() < from {
		w.Step(0, 0)
	}
	recording, err := record.Play(w, func(yield func([]sim.Input) bool) {
		for w.Tick() < to-1 && yield([]sim.Input{0, 0}) {
		}
		if w.Tick() < to {
			yield([]sim.Input{0, input})
		}
	})
	require.NoError(t, err)
	return string(recording.Replay)
}

func TestExplainNamesThePeerAndTheSystem(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	peer := func(cheat string) string { return spar(t, cheat, 0, 30, 0) }
	damage := func(local, remote, rules string) desync.Field {
		return desync.Field{Entity: "2.1", Path: "fighter.Damage", Local: local, Remote: remote, Rules: rules, Systems: []string{"hit"}}
	}
	for _, tt := range []struct {
		name, local, remote string
		// rules is how the game that explains behaves.
		rules   string
		verdict desync.Verdict
		system  string
		field   desync.Field
		says    string
	}{
		{"the local peer", peer("damage"), peer(""), "", desync.Local, "hit", damage("1038", "38", "38"), "plays as the remote peer did"},
		{"a replay from a snapshot", spar(t, "", 29, 30, 0), peer("damage"), "", desync.Remote, "hit", damage("38", "1038", "38"), ""},
		{"both peers, in two systems", peer("both"), peer("meter"), "", desync.Both, "walk",
			desync.Field{Entity: "2.1", Path: "fighter.X", Local: "35", Remote: "30", Rules: "30", Systems: []string{"walk"}},
			`fighter.Damage   1038 local, 38 remote, 38 by the rules; written by "hit"`},
		{"a field that the rules leave alone", peer(""), peer("meter"), "", desync.Remote, "",
			desync.Field{Entity: "2.1", Path: "fighter.Meter", Local: "7", Remote: "14", Rules: "7"}, `written earlier by system "charge", on tick 12`},
		{"a missing row", peer(""), peer("no spawn"), "", desync.Remote, "spawn",
			desync.Field{Entity: "3.1", Path: "fighter", Local: "present", Remote: "absent", Rules: "present", Systems: []string{"spawn"}}, "remote.snapshot\n"},
		{"set-up", spar(t, "start", 0, 0, 0), spar(t, "", 0, 0, 0), "", desync.Local, protocol.SetupStage,
			desync.Field{Entity: "2.1", Path: "fighter.Meter", Local: "100", Remote: "0", Rules: "0", Systems: []string{protocol.SetupStage}}, "at tick 0"},
		{"other inputs", peer(""), spar(t, "", 0, 30, 1), "", desync.Unknown, "",
			desync.Field{Path: "world.Input[1]", Local: "0x0", Remote: "0x1"}, "with different inputs"},
		{"map order", peer(""), peer("damage"), "map", desync.Game, "hit", damage("38", "1038", ""), "no peer is to blame: the game differs from itself"},
		{"state outside the world", peer(""), peer("damage"), "counter", desync.Remote, "hit", damage("38", "1038", "38"), "fails the rollback check"},
		{"other rules", peer(""), peer("damage"), "early", desync.Unknown, "",
			desync.Field{Entity: "2.1", Path: "fighter.Damage", Local: "38", Remote: "1038"}, "parts from both peers at tick 10"},
		{"a replay of no ticks", spar(t, "damage", 30, 30, 0), peer(""), "", desync.Unknown, "",
			desync.Field{Entity: "2.1", Path: "fighter.Damage", Local: "1038", Remote: "38"}, "nothing to play"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			u, code := newUser(t).with("CHEAT="+tt.rules), 1
			if tt.verdict == desync.Unknown {
				code = 2
			}
			folder := u.saveDesync(tt.local, tt.remote)

			x := u.explain(code, sparringGame(), folder)

			assert.Equal(t, tt.verdict, x.Verdict)
			assert.Equal(t, tt.system, x.System)
			require.NotEmpty(t, x.Fields)
			assert.Equal(t, tt.field, x.Fields[0])
			if tt.says != "" {
				assert.Contains(t, u.run(code, "explain", sparringGame(), folder).stdout, tt.says)
			}
		})
	}

	folder := u.saveDesync(peer(""), peer("damage"))
	assert.Equal(t, strings.NewReplacer("DIR", folder, "NATIVE", native).Replace(`FAIL  DIR  the remote peer (player 1) left the rules at tick 30 (0:00.50)
  today's game on NATIVE plays as the local peer did
  entity 2.1  fighter.Damage   38 local, 1038 remote, 38 by the rules
  written by system "hit"
  only NATIVE was tried, and the local peer was on NATIVE; --targets auto shows whether the peer's machine is the cause
  look: replaycheck inspect DIR/remote.snapshot --entity 2.1
`), u.run(1, "explain", sparringGame(), folder).stdout)
	assert.Regexp(t, `^sparring at tick 30\nentity 2.1\n.*\n  fighter.Damage +1038\n.*\n$`, u.run(0, "inspect", folder+"/remote.snapshot", "--entity", "2.1").stdout)
}

func TestExplainBlamesTheMachines(t *testing.T) {
	t.Parallel()
	needV3(t)
	u, game := newUser(t), faulty("fma")
	u.run(0, "record", game, "--ticks", "50", "v1.replay")
	u.run(0, "record", game, "--ticks", "50", "--targets", "linux/amd64/v3", "v3.replay")

	out := u.run(1, "explain", game, "--targets", "native,linux/amd64/v3", u.saveDesync(u.read(u.path("v1.replay")), u.read(u.path("v3.replay"))))

	assert.Contains(t, out.stdout, `no peer is to blame: machines play the rules differently at tick 50 (0:00.83)
  today's game on linux/amd64 plays as the local peer did
  today's game on linux/amd64/v3 plays as the remote peer did
  entity 1.1  fighter.Damage   3 local, 4 remote
  first written by system "scale damage"
`)
}

func TestExplainWithAFolderThatIsNotWhole(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	fair, cheat := spar(t, "", 0, 30, 0), spar(t, "damage", 0, 30, 0)
	without := func(folder string, names ...string) string {
		for _, name := range names {
			require.NoError(t, os.Remove(filepath.Join(folder, name)))
		}
		return folder
	}
	x := u.explain(1, sparringGame(), without(u.saveDesync(cheat, fair), "report.txt", "local.snapshot", "remote.snapshot")+"/local.replay")
	assert.Equal(t, desync.Local, x.Verdict)
	assert.Equal(t, []desync.Field{{Entity: "2.1", Path: "fighter.Damage", Local: "1038", Rules: "38", Systems: []string{"hit"}}}, x.Fields)
	x = u.explain(1, sparringGame(), without(u.saveDesync(fair, cheat), "remote.snapshot"))
	assert.Equal(t, desync.Remote, x.Verdict)
	assert.Contains(t, x.Notes[0], "has no remote.snapshot")

	damaged := func(name, text string) string {
		folder := u.saveDesync(fair, cheat)
		u.write(filepath.Join(folder, name), text)
		return folder
	}
	for folder, want := range map[string]string{
		u.dir:                                   "name a folder that netplay saved",
		u.path("gone"):                          "no such file",
		filepath.Dir(u.saveDesync(fair, cheat)): "holds folders of desyncs; name one",
		without(u.saveDesync(fair, cheat), "local.replay"): "ask the other player",
		damaged("local.replay", fair[:len(fair)-20]):       "local.replay: the replay is damaged",
		damaged("remote.snapshot", "text"):                 "remote.snapshot: ",
		u.saveDesync(fair, spar(t, "", 0, 29, 0)):          "remote.snapshot is not of the match and tick (30)",
	} {
		assert.Contains(t, u.run(2, "explain", sparringGame(), folder).stderr, want)
	}
	assert.Contains(t, u.run(2, "explain", u.saveDesync(fair, cheat)).stdout, `it is a match of "sparring", not of "duel"`)
}

// The shipped game uses the first release, and two real peers of it save the desync.
func TestExplainAgainstTheShippedRevision(t *testing.T) {
	t.Parallel()
	released, _ := theRelease(t)
	u := newUser(t)
	u.useModule("example.com/old", released)
	u.write(u.path("rules/game.go"), u.read(inRepository("cmd/replaycheck/testdata/sparring/sparring.go")))
	u.exec(0, "sh", "-c", "git init -q && git add . && git commit -qm Ship && git tag v1")
	folder := u.playUntilDesync("--game=./rules", "CHEAT=damage")

	// Since then the module, folder, table, field and system have new names, and there is a workspace.
	u.useModule("example.com/new", root)
	u.exec(0, "git", "mv", "rules", "game")
	u.write(u.path("game/game.go"), strings.NewReplacer("Damage", "Harm", `"fighter"`, `"hero"`, `"hit"`, `"strike"`).Replace(u.read(u.path("game/game.go"))))
	u.write(u.path("go.work"), "go 1.26.0\nuse .\nuse ./tools\n")
	u.write(u.path("tools/go.mod"), "module example.com/tools\n")
	u.exec(0, "sh", "-c", "git add . && git commit -qm Rename")
	out := u.run(2, "explain", "--game=./game", folder)
	assert.Contains(t, out.stdout, `cannot judge: since the desync, table "fighter" was removed`)
	assert.Contains(t, out.stdout, "give --against the revision that the peers played")

	// With the former names declared, today's game can judge.
	u.write(u.path("game/game.go"), strings.NewReplacer(
		"X, Harm, Meter int32", "X int32; Harm int32 `sameframe:\"was=Damage\"`; Meter int32", `"hero")`, `"hero").Was("fighter")`,
	).Replace(u.read(u.path("game/game.go"))))
	today := u.explain(1, "--game=./game", folder)
	assert.Equal(t, desync.Remote, today.Verdict)
	assert.Equal(t, []desync.Field{{Entity: "2.1", Path: "hero.Harm", Local: "38", Remote: "1038", Rules: "38", Systems: []string{"strike"}}}, today.Fields)

	u.write(u.path("game/game.go"), "it does not even compile")
	u.write(u.path("tools/go.mod"), "nor does this parse")
	for _, game := range []string{"./game", "./rules", "example.com/old/rules"} {
		x := u.explain(1, "--game="+game, "--against=v1", folder)

		assert.Equal(t, []desync.Run{{Target: native, Verdict: desync.Remote}}, x.Runs, game)
		assert.Equal(t, "player 1", x.RemotePeer)
		assert.EqualValues(t, 30, x.Tick)
		assert.Equal(t, []desync.Field{{Entity: "2.1", Path: "fighter.Damage", Local: "38", Remote: "1038", Rules: "38", Systems: []string{"hit"}}}, x.Fields)
	}
	assert.Contains(t, u.run(2, "explain", "--game=./never", "--against=v1", folder).stderr, "give --game the folder that the game had then")
}

// playUntilDesync plays on loopback against a guest with a setting of its own, and returns the host's folder.
func (u *user) playUntilDesync(game, guestSetting string) string {
	const code = "--code=a-long-shared-secret"
	saved := u.TempDir()
	host := u.command(binary, "peer", game, "--host", "127.0.0.1:0", code, "--record", saved+"/host.replay")
	pipe, err := host.StdoutPipe()
	require.NoError(u, err)
	require.NoError(u, host.Start())
	said := bufio.NewReader(pipe)
	first, err := said.ReadString('\n')
	require.NoError(u, err)
	u.with(guestSetting).exec(1, binary, "peer", game, "--join", strings.TrimSpace(strings.TrimPrefix(first, "listening on ")), code, "--record", u.TempDir()+"/guest.replay")
	_, _ = io.Copy(io.Discard, said)
	require.EqualError(u, host.Wait(), "exit status 1")
	folders, _ := filepath.Glob(saved + "/desync-*")
	require.Len(u, folders, 1)
	return folders[0]
}
