//go:build linux

package main

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/report"
)

func TestGoldensVerifyOnEveryTarget(t *testing.T) {
	t.Parallel()
	needAMD64(t)
	need(t, "qemu-aarch64", "qemu-arm", "qemu-s390x", "qemu-riscv64", "qemu-ppc64le", "node")
	u := newUser(t).in(root)
	// This is what Go prints under Wine 8.
	u.mock("wine", `head -c 2 "$1" | grep -q MZ && echo 'fatal error: bcryptprimitives.dll not found' >&2; exit 2`)

	out := u.run(0, "verify", "--targets", "auto", "testdata/replays")

	all := "linux/amd64, linux/386, linux/arm64, linux/arm, linux/s390x, linux/riscv64, linux/ppc64le, wasip1/wasm, js/wasm\n"
	assert.Equal(t, len(u.list(goldens())), strings.Count(out.stdout, " ticks on "+all), out.stdout)
	assert.Regexp(t, `^replaycheck: skipped windows/amd64: needs Wine 9 or later.*bcryptprimitives.dll.*\n$`, out.stderr)
	assert.Contains(t, u.run(2, "verify", "--targets", "windows/amd64", "testdata/replays").stderr, "needs Wine 9 or later")
}

// Type-checking every dependency from source finds what compiling would, in a tenth of the time.
func TestCompilesForMacOSAndWindows(t *testing.T) {
	t.Parallel()
	for _, env := range [][]string{{"GOOS=darwin", "GOARCH=arm64"}, {"GOOS=windows", "GOARCH=amd64"}} {
		loaded, err := packages.Load(&packages.Config{Mode: packages.LoadAllSyntax, Env: slices.Concat(baseEnv, env, []string{"CGO_ENABLED=0"})}, ".")

		require.NoError(t, err)
		require.Len(t, loaded, 1)
		assert.Zero(t, packages.PrintErrors(loaded), env)
	}
}

func TestShrinkFindsTheRareSequence(t *testing.T) {
	t.Parallel()
	needAMD64(t)
	need(t, "qemu-aarch64")
	u, game := newUser(t), faulty("rare")
	u.run(0, "record", game, "--ticks", "4000", "bots.replay")
	bots := lines(u.run(0, "inspect", "--inputs", "bots.replay").stdout)
	special := "20 nothing, 9 kick | left, 7 - | -, 12 right | left, 5 punch | right, 8 - | kick, 9 left | -, 6 - | kick, 10 kick | punch"
	u.write(u.path("long.txt"), strings.Join(bots, "\n")+"\n"+special+"\n"+strings.Join(bots[2:], "\n"))
	u.run(0, "record", game, "--script", "long.txt", "--ticks", "5000", "long.replay")

	out := u.run(0, "shrink", game, "--targets", "native,linux/arm64", "long.replay", "short.replay")

	// Six presses, and a release between each of the two repeated buttons.
	assert.Contains(t, out.stdout, "8 of 5000 ticks")
	assert.Contains(t, out.stdout, "1 - | left\n1 - | -\n1 - | left\n1 - | right\n1 - | kick\n1 - | -\n1 - | kick\n1 - | punch\n")
	results := u.verifyJSON(1, game, "--targets", "native,linux/arm64", "bots.replay", "long.replay", "short.replay")
	assert.Equal(t, report.OK, results[1].Status)
	assert.EqualValues(t, 4077, results[3].Divergence.Tick)
	assert.Equal(t, 8, results[5].Ticks)
	assert.Equal(t, []report.Field{{Entity: "2.1", Path: "fighter.Damage", Want: "0", Got: "1"}}, results[5].Divergence.Fields)
}

func closedPort(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	require.NoError(t, listener.Close())
	return listener.Addr().String()
}

// startSSH runs an OpenSSH server on loopback, and gives u a key and a configuration for it.
func startSSH(t *testing.T, u *user, remoteTmp string) (address string) {
	const sshd = "/usr/sbin/sshd"
	need(t, sshd, "ssh", "ssh-keygen")
	if os.Geteuid() == 0 {
		// Debian's service makes this folder, without which sshd will not start as root.
		require.NoError(t, os.MkdirAll("/run/sshd", 0o755))
	}
	for _, key := range []string{"host", "user"} {
		u.exec(0, "ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key)
	}
	address = closedPort(t)
	u.write(u.path("sshd_config"), fmt.Sprintf("ListenAddress %s\nHostKey %s\nAuthorizedKeysFile %s\nSetEnv TMPDIR=%s\n"+
		"PidFile none\nStrictModes no\nUsePAM no\nPasswordAuthentication no\nPermitUserRC no\n", address, u.path("host"), u.path("user.pub"), remoteTmp))
	host, port, _ := net.SplitHostPort(address)
	u.write(u.path("ssh_config"), fmt.Sprintf("Host box\nHostName %s\nPort %s\nHost *\nIdentityFile %s\nUserKnownHostsFile %s\n"+
		"IdentitiesOnly yes\nIdentityAgent none\nGlobalKnownHostsFile none\n", host, port, u.path("user"), u.path("known_hosts")))
	u.mock("ssh", `exec "$real" -F '`+u.path("ssh_config")+`' "$@"`)

	server := u.command(sshd, "-D", "-f", u.path("sshd_config"), "-E", u.path("sshd.log"))
	require.NoError(t, server.Start())
	t.Cleanup(func() {
		if _ = server.Wait(); t.Failed() {
			t.Log(u.read(u.path("sshd.log")))
		}
	})
	require.Eventually(t, func() bool {
		log, _ := os.ReadFile(u.path("sshd.log"))
		return strings.Contains(string(log), "Server listening")
	}, time.Minute, 20*time.Millisecond)
	return address
}

func TestSSH(t *testing.T) {
	t.Parallel()
	u, remoteTmp := newUser(t), t.TempDir()
	address := startSSH(t, u, remoteTmp)
	u.run(0, "record", moody(), "--ticks", "60", "a.replay")
	remote := native + "=ssh://" + address

	out := u.run(2, "verify", moody(), "--targets", remote, "a.replay")
	assert.Contains(t, out.stderr, "Host key verification failed")
	assert.Contains(t, out.stderr, `check that "ssh ssh://`+address+`" works without a prompt`)
	assert.NoFileExists(t, u.path("known_hosts"))

	out = u.run(2, "verify", moody(), "--targets", "native,"+native+"=ssh://"+closedPort(t), "a.replay")
	assert.Contains(t, out.stderr, "Connection refused")
	assert.Contains(t, out.stdout, "1 ok, 0 diverged, 1 not checked")

	// The mood does not reach the other machine, which so becomes the reference.
	u.write(u.path("known_hosts"), "["+strings.Replace(address, ":", "]:", 1)+" "+u.read(u.path("host.pub")))
	results := u.with("MOOD=drift").verifyJSON(1, moody(), "--targets", "native,"+remote+","+native+"=ssh://box", "a.replay")
	assert.Equal(t, remote, results[0].Divergence.Reference)
	assert.Equal(t, []report.Status{report.Diverged, report.OK, report.OK}, []report.Status{results[0].Status, results[1].Status, results[2].Status})
	left, _ := filepath.Glob(filepath.Join(remoteTmp, "replaycheck-*"))
	assert.Empty(t, left)
}
