// Package natlab runs a test's programs behind real home routers, made of network
// namespaces that have no route out. natlab.sh builds them, and also runs scenarios by hand.
package natlab

import (
	"bufio"
	_ "embed"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// Kind is what stands between a site and the public network.
type Kind string

// The kinds of site.
const (
	// Open has a public address.
	Open Kind = "open"
	// Cone keeps a socket's port for every destination.
	Cone Kind = "cone"
	// Symmetric takes a new port for each destination.
	Symmetric Kind = "symmetric"
	// NoUDP passes only TCP.
	NoUDP Kind = "noudp"
)

// Public is the machine that every site can reach, at PublicIP.
const (
	Public   = "pub"
	PublicIP = "203.0.113.1"
)

//go:embed natlab.sh
var script string

// scenario runs each line that it is sent.
const scenario = `echo ready
while read -r line; do eval "$line" </dev/null >&2; echo done; done`

// Lab is one public network and its sites. It ends with its test, and so does every program in it.
type Lab struct {
	t testing.TB
	// pid is a process in the lab's namespaces.
	pid string

	mutex   sync.Mutex
	orders  io.Writer
	answers *bufio.Scanner
	log     string
}

// Need returns a program's path. Without it the test is skipped, or fails if SAMEFRAME_REQUIRE_TOOLS is 1.
func Need(t testing.TB, tool string) string {
	t.Helper()
	for _, name := range []string{tool, "/usr/sbin/" + tool, "/sbin/" + tool} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	lack(t, tool+" is not installed")
	return ""
}

func lack(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("SAMEFRAME_REQUIRE_TOOLS") == "1" {
		t.Fatalf("%s, and SAMEFRAME_REQUIRE_TOOLS is set", what)
	}
	t.Skip(what)
}

// New starts a lab with only the public machine. It skips the test under -short.
func New(t testing.TB) *Lab {
	t.Helper()
	if testing.Short() || runtime.GOOS != "linux" {
		t.Skip("the router lab needs Linux, and plays in real time")
	}
	for _, tool := range []string{"bash", "ip", "nft", "unshare", "nsenter"} {
		Need(t, tool)
	}
	dir := t.TempDir()
	l := &Lab{t: t, log: filepath.Join(dir, "log")}
	require.NoError(t, os.WriteFile(filepath.Join(dir, "natlab.sh"), []byte(script), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "scenario.sh"), []byte(scenario), 0o600))
	log, err := os.Create(l.log)
	require.NoError(t, err)
	defer func() { _ = log.Close() }()

	shell := exec.Command("bash", filepath.Join(dir, "natlab.sh"), filepath.Join(dir, "scenario.sh"))
	shell.Env, shell.Stderr = append(os.Environ(), "LIMIT=1200"), log
	orders, err := shell.StdinPipe()
	require.NoError(t, err)
	answers, err := shell.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, shell.Start())
	t.Cleanup(func() {
		_ = orders.Close()
		_ = shell.Wait()
	})
	l.orders, l.answers = orders, bufio.NewScanner(answers)
	if !l.answers.Scan() {
		lack(t, "this machine makes no network namespaces: "+l.complaints())
	}
	// The script became timeout, which started unshare, which started the lab's first process.
	l.pid = childOf(t, childOf(t, fmt.Sprint(shell.Process.Pid)))
	return l
}

func childOf(t testing.TB, pid string) string {
	statuses, _ := filepath.Glob("/proc/[0-9]*/status")
	for _, path := range statuses {
		if status, _ := os.ReadFile(path); strings.Contains(string(status), "\nPPid:\t"+pid+"\n") {
			return filepath.Base(filepath.Dir(path))
		}
	}
	t.Fatalf("process %s has no child", pid)
	return ""
}

func (l *Lab) complaints() string {
	text, _ := os.ReadFile(l.log)
	return string(text)
}

func (l *Lab) order(words ...string) {
	l.t.Helper()
	l.mutex.Lock()
	defer l.mutex.Unlock()
	fmt.Fprintln(l.orders, strings.Join(words, " "))
	require.True(l.t, l.answers.Scan(), "%v failed: %s", words, l.complaints())
}

// Site adds a machine behind a router of its own. Its name has at most 12 letters and digits.
func (l *Lab) Site(name string, kind Kind) { l.order("site", name, string(kind)) }

// Renumber gives a site's router a new public address, which ends every connection through it.
func (l *Lab) Renumber(name string) { l.order("renumber", name) }

// KeepPorts turns a site's symmetric router into a cone, for the connections that it has not seen yet.
func (l *Lab) KeepPorts(name string) { l.order("keep_ports", name) }

// Deafen makes a site's router drop all UDP that comes in, and go on passing what goes out.
func (l *Lab) Deafen(name string) { l.order("deafen", name) }

// Command prepares a program to run on a machine, where it sees the same files. The
// process that starts is the program itself, so signals reach it. It is killed when the test ends.
func (l *Lab) Command(machine, program string, args ...string) *exec.Cmd {
	enter := []string{"--net=/proc/" + l.pid + "/root/run/netns/" + machine}
	if os.Geteuid() != 0 {
		enter = append(enter, "--user=/proc/"+l.pid+"/ns/user", "--preserve-credentials")
	}
	command := exec.CommandContext(l.t.Context(), "nsenter", append(append(enter, program), args...)...)
	command.WaitDelay = 5 * time.Second
	return command
}
