//go:build linux

package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/gobuild"
)

// firstRelease is the commit of the first release, whose worker knows only the first ops.
const firstRelease = "64b8b26"

// unpackRelease takes the first release out of git history and builds its replaycheck.
// The folder is empty if this checkout lacks the commit.
var unpackRelease = sync.OnceValues(func() (string, error) {
	if exec.Command("git", "-C", root, "cat-file", "-e", firstRelease+"^{commit}").Run() != nil {
		return "", nil
	}
	dir := filepath.Join(filepath.Dir(binary), "release")
	const script = `mkdir "$1" && git -C "$2" archive "$3" | tar -x -C "$1" && cd "$1" &&
		go mod download && go mod graph >/dev/null && go build ./cmd/replaycheck`
	if out, err := exec.Command("sh", "-c", script, "sh", dir, root, firstRelease).CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, out)
	}
	return dir, nil
})

func theRelease(t *testing.T) (dir, replaycheck string) {
	t.Helper()
	need(t, "git", "tar")
	dir, err := unpackRelease()
	require.NoError(t, err)
	if dir == "" {
		t.Skip("this checkout lacks the first release's commit")
	}
	return dir, filepath.Join(dir, "replaycheck")
}

// useModule makes the user's folder a module that is built on one copy of sameframe.
func (u *user) useModule(module, sameframe string) {
	_, required, _ := strings.Cut(u.read(sameframe+"/go.mod"), "\n")
	u.write(u.path("go.mod"), fmt.Sprintf("module %s\n%s\nrequire %s v0.0.0\nreplace %[3]s => %q\n", module, required, gobuild.Module, sameframe))
	u.write(u.path("go.sum"), u.read(sameframe+"/go.sum"))
}

// shipped is a user whose game, written for the release, is built on one copy of sameframe.
func shipped(t *testing.T, sameframe string) *user {
	u := newUser(t)
	u.useModule("example.com/shipped", sameframe)
	u.write(u.path("game.go"), u.read(inRepository("cmd/replaycheck/testdata/sparring/sparring.go")))
	return u
}

func TestEachReplaycheckDrivesTheOtherWorker(t *testing.T) {
	t.Parallel()
	released, oldCheck := theRelease(t)
	// The release's own pair makes the recording that both mixed pairs are held to.
	first := shipped(t, released)
	golden := first.path("golden.replay")
	first.exec(0, oldCheck, "record", "--game=.", "--ticks=200", "--seed=7", golden)
	state := first.exec(0, oldCheck, "inspect", "--game=.", "--tick=150", golden).stdout
	require.Contains(t, state, "Damage")

	for name, pair := range map[string]struct{ replaycheck, sameframe string }{
		"today's replaycheck, released worker": {binary, released},
		"released replaycheck, today's worker": {oldCheck, root},
	} {
		t.Run(name, func(t *testing.T) {
			u := shipped(t, pair.sameframe)
			run := func(u *user, code int, args ...string) string {
				return u.exec(code, pair.replaycheck, append(args, "--game=.")...).stdout
			}
			assert.Contains(t, run(u, 0, "verify", "--rollback=4", golden), "1 ok")
			assert.Contains(t, run(u.with("CHEAT=damage"), 1, "verify", golden), "parts at tick 30 of 200")
			assert.Equal(t, state, run(u, 0, "inspect", "--tick=150", golden))

			run(u, 0, "record", "--ticks=200", "--seed=7", "again.replay")
			assert.Contains(t, run(u, 0, "verify", "again.replay"), "1 ok")
			assert.Equal(t, state, u.run(0, "inspect", "--game=.", "--tick=150", "again.replay").stdout, "the bots play as they did")
			if pair.replaycheck == oldCheck {
				assert.Contains(t, u.exec(2, oldCheck, "inspect", "again.replay").stderr, "written by a newer sameframe; upgrade to read it")
			}
			run(u, 0, "soak", "--seeds=1", "--ticks=200")
		})
	}

	t.Run("a verb that needs a newer worker says so", func(t *testing.T) {
		said := shipped(t, released).exec(2, binary, "explore", "found", "--game=.", "--ticks=1000")
		assert.Contains(t, said.stdout+said.stderr, `cannot "explore"; upgrade it`)
	})
	t.Run("a replay that the release wrote verifies today", func(t *testing.T) {
		shipped(t, root).run(0, "verify", "--game=.", golden)
	})
}

func TestAReleasedPeerAndANewOneRefuseEachOther(t *testing.T) {
	t.Parallel()
	released, oldCheck := theRelease(t)
	type peer struct {
		*user
		replaycheck string
	}
	old, today := peer{shipped(t, released), oldCheck}, peer{shipped(t, root), binary}
	for name, pair := range map[string][2]peer{"the release hosts": {old, today}, "the release joins": {today, old}} {
		t.Run(name, func(t *testing.T) {
			const code = "--code=a-long-shared-secret"
			host := pair[0].command(pair[0].replaycheck, "peer", "--game=.", "--host=127.0.0.1:0", code)
			var hostErrors bytes.Buffer
			host.Stderr = &hostErrors
			pipe, err := host.StdoutPipe()
			require.NoError(t, err)
			require.NoError(t, host.Start())
			said := bufio.NewReader(pipe)
			first, err := said.ReadString('\n')
			require.NoError(t, err)

			guest := pair[1].exec(2, pair[1].replaycheck, "peer", "--game=.", "--join="+strings.TrimSpace(strings.TrimPrefix(first, "listening on ")), code)

			assert.Regexp(t, `protocol.* [12].* [12].*same sameframe`, guest.stdout+guest.stderr)
			// The host stops by itself once it has heard. One that never does is interrupted, and fails below.
			defer time.AfterFunc(time.Minute, func() { _ = host.Process.Signal(os.Interrupt) }).Stop()
			rest, _ := io.ReadAll(said)
			_ = host.Wait()
			assert.Regexp(t, `protocol.* [12].* [12]`, string(rest)+hostErrors.String(), "the host hears why too")
		})
	}
}
