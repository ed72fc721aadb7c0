//go:build linux

package main

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/report"
)

func closedPort(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	require.NoError(t, listener.Close())
	return listener.Addr().String()
}

// startSSH runs an OpenSSH server on loopback, and gives u a key and a configuration for it.
func startSSH(t *testing.T, u *user, remoteTmp, settings string) (address string) {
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
		"PidFile none\nStrictModes no\nUsePAM no\nPasswordAuthentication no\nPermitUserRC no\n", address, u.path("host"), u.path("user.pub"), remoteTmp)+settings)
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

func (u *user) trust(address string) {
	u.write(u.path("known_hosts"), "["+strings.Replace(address, ":", "]:", 1)+" "+u.read(u.path("host.pub")))
}

func TestSSH(t *testing.T) {
	t.Parallel()
	u, remoteTmp := newUser(t), t.TempDir()
	address := startSSH(t, u, remoteTmp, "")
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
	u.trust(address)
	results := u.with("MOOD=drift").verifyJSON(1, moody(), "--targets", "native,"+remote+","+native+"=ssh://box", "a.replay")
	assert.Equal(t, remote, results[0].Divergence.Reference)
	assert.Equal(t, []report.Status{report.Diverged, report.OK, report.OK}, []report.Status{results[0].Status, results[1].Status, results[2].Status})
	left, _ := filepath.Glob(filepath.Join(remoteTmp, "replaycheck-*"))
	assert.Empty(t, left)
}

func TestSSHWithManyJobs(t *testing.T) {
	t.Parallel()
	for name, tt := range map[string]struct {
		settings string
		drops    bool
	}{
		"a default server drops no login": {"", false},
		"a strict server is tried again":  {"MaxStartups 2\n", true},
	} {
		t.Run(name, func(t *testing.T) {
			u, remoteTmp := newUser(t), t.TempDir()
			u.trust(startSSH(t, u, remoteTmp, tt.settings))
			u.run(0, "record", moody(), "--ticks", "60", "a.replay")
			u.copies(u.path("a.replay"), "many", 40)

			out := u.run(0, "verify", moody(), "--jobs", "40", "--targets", native+"=ssh://box", "many")

			assert.Contains(t, out.stdout, "40 ok")
			assert.Empty(t, out.stderr)
			assert.Equal(t, tt.drops, strings.Contains(u.read(u.path("sshd.log")), "MaxStartups"))
			left, _ := filepath.Glob(filepath.Join(remoteTmp, "replaycheck-*"))
			assert.Empty(t, left)
		})
	}
}

func TestSSHLeavesOutWhatIsForAPersonsSession(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.write(u.path("banner"), "Welcome\n")
	address := startSSH(t, u, t.TempDir(), "Banner "+u.path("banner")+"\n")
	u.trust(address)
	// The forwarding cannot be set up, as the server has that port.
	u.write(u.path("ssh_config"), u.read(u.path("ssh_config"))+fmt.Sprintf("RemoteCommand exit 7\nRequestTTY force\n"+
		"LocalForward %s %[1]s\nExitOnForwardFailure yes\nPermitLocalCommand yes\nLocalCommand touch %s\n", address, u.path("ran")))
	u.run(0, "record", moody(), "--ticks", "60", "a.replay")

	out := u.run(0, "verify", moody(), "--targets", native+"=ssh://box", "a.replay")

	assert.NotContains(t, out.stderr, "Welcome")
	assert.NoFileExists(t, u.path("ran"))
}

// Here ssh is a script, which runs the remote command on this machine or fails as told.
func TestSSHFailuresDoNotBlameTheGame(t *testing.T) {
	t.Parallel()
	const dropped = `echo 'kex_exchange_identification: Connection closed by remote host' >&2; exit 255`
	for name, tt := range map[string]struct {
		start, want string
		starts      int
	}{
		"a server that always hangs up": {dropped, "which hung up 7 times", 7},
		"a refused key":                 {`echo 'Permission denied (publickey).' >&2; exit 255`, "cannot log in to ssh://box: Permission denied", 1},
		"a lost connection":             {`sh -c "$script" </dev/null; exit 255`, "the connection to ssh://box ended", 1},
		"an old processor": {
			`echo 'This program can only be run on AMD64 processors with v3 microarchitecture support.' >&2; exit 1`, "needs a processor of level v3", 1,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			needV3(t)
			u := newUser(t)
			u.mock("ssh", `for script; do :; done; case $script in *"'exec "*) echo >>starts; `+tt.start+`;; esac; exec sh -c "$script"`)
			u.run(0, "record", moody(), "--ticks", "60", "a.replay")

			out := u.run(2, "verify", moody(), "--targets", "linux/amd64/v3=ssh://box", "a.replay")

			assert.Contains(t, out.stderr, tt.want)
			assert.NotContains(t, out.stderr, "the game")
			assert.Len(t, u.read(u.path("starts")), tt.starts)
		})
	}
}
