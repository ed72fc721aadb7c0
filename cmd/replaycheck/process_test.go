//go:build linux

package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/internal/tests/ratio"
)

func (u *user) assertEnded(started string) {
	u.Helper()
	workers := u.list(started)
	require.NotEmpty(u, workers)
	for _, name := range workers {
		pid, err := strconv.Atoi(name)
		require.NoError(u, err)
		assert.ErrorIs(u, syscall.Kill(pid, 0), syscall.ESRCH, "worker %d", pid)
	}
}

func (u *user) copies(file, dir string, count int) {
	replay := u.read(file)
	for i := range count {
		u.write(u.path(fmt.Sprintf("%s/%04d.replay", dir, i)), replay)
	}
}

func TestStoppingLeavesNothing(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.run(0, "record", moody(), "--ticks", "60", "a.replay")
	before := u.read(u.path("a.replay"))
	tests := []struct {
		name   string
		signal syscall.Signal
		group  bool
		args   []string
	}{
		{"Ctrl-C during verify", syscall.SIGINT, true, []string{"verify", "--html", "r.html", "--junit", "r.xml", "a.replay"}},
		{"termination during update", syscall.SIGTERM, false, []string{"update", "a.replay"}},
		{"Ctrl-C during record", syscall.SIGINT, true, []string{"record", "a.replay"}},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			stuck := t.TempDir()
			cmd := u.with("MOOD=loop", "STUCK="+stuck).command(binary, append(tt.args, moody())...)
			var stderr bytes.Buffer
			cmd.Stderr, cmd.SysProcAttr = &stderr, &syscall.SysProcAttr{Setpgid: true}
			require.NoError(t, cmd.Start())
			require.Eventually(t, func() bool { return len(u.list(stuck)) > 0 }, 2*time.Minute, 10*time.Millisecond)

			pid := cmd.Process.Pid
			if tt.group {
				// In the worst order, the worker has ended before replaycheck hears of it.
				worker, _ := strconv.Atoi(u.list(stuck)[0])
				require.NoError(t, syscall.Kill(worker, tt.signal))
				time.Sleep(100 * time.Millisecond)
				pid = -pid
			}
			require.NoError(t, syscall.Kill(pid, tt.signal))

			require.EqualError(t, cmd.Wait(), "exit status 2")
			assert.Contains(t, stderr.String(), "interrupt")
			u.assertEnded(stuck)
			assert.Empty(t, u.list(u.tmp))
			assert.Equal(t, []string{"a.replay"}, u.list(u.dir))
			assert.Equal(t, before, u.read(u.path("a.replay")))
		})
	}
}

func TestFailedOutputLeavesNothing(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.run(0, "record", moody(), "--ticks", "60", "a.replay")
	for _, verb := range []string{"verify", "trace"} {
		started := t.TempDir()
		reader, writer, err := os.Pipe()
		require.NoError(t, err)
		require.NoError(t, reader.Close())
		cmd := u.with("STARTED="+started).command(binary, verb, moody(), "a.replay")
		var stderr bytes.Buffer
		cmd.Stdout, cmd.Stderr = writer, &stderr

		require.EqualError(t, cmd.Run(), "exit status 2", verb)

		require.NoError(t, writer.Close())
		assert.Empty(t, stderr.String())
		assert.Empty(t, u.list(u.tmp))
		u.assertEnded(started)
	}
	full := u.exec(2, "sh", "-c", `"$0" inspect a.replay >/dev/full`, binary)
	assert.Contains(t, full.stderr, "cannot write the results")
}

func TestAThousandReplaysShareOneBuildAndFewWorkers(t *testing.T) {
	t.Parallel()
	u, started := newUser(t), t.TempDir()
	u.run(0, "record", moody(), "--ticks", "60", "a.replay")
	u.copies(u.path("a.replay"), "many", 1000)
	u.mock("go", `echo "$1" >>'`+u.path("go.log")+`'; exec "$real" "$@"`)

	out := u.with("STARTED="+started).run(0, "verify", moody(), "--jobs", "3", "many")

	assert.Contains(t, out.stdout, "1000 replays on 1 target: 1000 ok")
	assert.IsIncreasing(t, lines(out.stdout)[:1000])
	assert.Equal(t, 1, strings.Count(u.read(u.path("go.log")), "build\n"))
	assert.LessOrEqual(t, len(u.list(started)), 3)
	u.assertEnded(started)
}

func TestPeersOnTwoArchitecturesAgree(t *testing.T) {
	t.Parallel()
	needAMD64(t)
	need(t, "qemu-aarch64")
	u := newUser(t)
	const code = "--code=a-long-shared-secret"
	host := u.in(root).command(binary, "peer", "--targets", "linux/arm64", "--host", "127.0.0.1:0", code, "--ticks", "240", "--record", u.path("host.replay"))
	pipe, err := host.StdoutPipe()
	require.NoError(t, err)
	host.Stderr = t.Output()
	require.NoError(t, host.Start())
	said := bufio.NewReader(pipe)
	first, err := said.ReadString('\n')
	require.NoError(t, err)

	guest := u.exec(0, binary, "peer", "--join", strings.TrimSpace(strings.TrimPrefix(first, "listening on ")), code, "--record", "guest.replay")

	rest, err := io.ReadAll(said)
	require.NoError(t, err)
	require.NoError(t, host.Wait())
	hashes := regexp.MustCompile(`ok +240 ticks, state hash \w+, playback hash \w+`).FindString(guest.stdout)
	require.NotEmpty(t, hashes, guest.stdout)
	assert.Contains(t, string(rest), hashes)
	assert.Contains(t, u.run(0, "verify", ".").stdout, "2 ok")
	assert.Contains(t, u.run(0, "inspect", "host.replay").stdout, "on linux/arm64")
	assert.Equal(t, u.run(0, "inspect", "host.replay", "--tick", "240"), u.run(0, "inspect", "guest.replay", "--tick", "240"))
}

func BenchmarkRatioTwoJobs(b *testing.B) {
	u := newUser(b)
	u.copies(inRepository("testdata/replays/sparring.replay"), "many", 40)
	ratio.Faster(b, 1.6,
		func() { u.run(0, "verify", "--jobs", "2", "many") },
		func() { u.run(0, "verify", "--jobs", "1", "many") })
}

func BenchmarkRatioTenTimesTheReplays(b *testing.B) {
	u := newUser(b)
	u.run(0, "record", "--ticks", "60", "a.replay")
	u.copies(u.path("a.replay"), "few", 100)
	u.copies(u.path("a.replay"), "many", 1000)
	ratio.AtMost(b, 11, func() { u.run(0, "verify", "many") }, func() { u.run(0, "verify", "few") })
}
