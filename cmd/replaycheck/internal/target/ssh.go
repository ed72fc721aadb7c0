package target

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"time"
)

const (
	uploadTimeout  = 5 * time.Minute
	cleanupTimeout = 10 * time.Second
)

func parseRemote(address string) (*url.URL, error) {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "ssh" || strings.Trim(u.Path, "/") != "" || u.RawQuery != "" || u.Fragment != "" {
		return nil, errors.New("write another machine as os/arch=ssh://user@host:port; the user and port are optional")
	}
	if _, has := u.User.Password(); has {
		return nil, errors.New("a password cannot go in the address; use a key or an agent")
	}
	// ssh may hand these to a shell, for a ProxyCommand.
	plain := regexp.MustCompile(`^[\w.:][\w.:@%-]*$`)
	if user := u.User.Username(); !plain.MatchString(u.Hostname()) || user != "" && !plain.MatchString(user) {
		return nil, errors.New("its user or host is not a plain name; give the machine a Host entry in your ssh configuration")
	}
	return u, nil
}

// sshCommand leaves keys, host-key checking and all else to the user's own
// configuration. It only forbids prompts, which no one would be there to answer.
func sshCommand(remote *url.URL, connect time.Duration, script string) []string {
	argv := []string{"ssh", "-T", "-o", "BatchMode=yes", "-o", fmt.Sprintf("ConnectTimeout=%d", max(1, int(connect.Seconds())))}
	if port := remote.Port(); port != "" {
		argv = append(argv, "-p", port)
	}
	if user := remote.User.Username(); user != "" {
		argv = append(argv, "-l", user)
	}
	// Whatever the login shell is, it runs one quoted script under sh.
	return append(argv, "--", remote.Hostname(), "sh -c '"+script+"'")
}

// upload copies the worker to a private folder on the other machine.
func upload(ctx context.Context, remote *url.URL, binary string, connect time.Duration) (launcher, func(), error) {
	file, err := os.Open(binary)
	if err != nil {
		return launcher{}, nil, err
	}
	defer func() { _ = file.Close() }()
	dir := `"${TMPDIR:-/tmp}/replaycheck-` + rand.Text() + `"`
	worker := dir + "/worker"
	remove := func() {
		ctx, cancel := context.WithTimeout(context.Background(), cleanupTimeout)
		defer cancel()
		argv := sshCommand(remote, connect, "rm -f "+worker+" && rmdir "+dir)
		_ = exec.CommandContext(ctx, argv[0], argv[1:]...).Run()
	}
	ctx, cancel := context.WithTimeout(ctx, uploadTimeout)
	defer cancel()
	argv := sshCommand(remote, connect, "umask 077 && mkdir "+dir+" && cat >"+worker+" && chmod 700 "+worker)
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	var stderr bytes.Buffer
	cmd.Stdin, cmd.Stderr, cmd.WaitDelay = file, &stderr, time.Second
	if err := cmd.Run(); err != nil {
		// ssh exits 255 when it never got there, and then there is nothing to remove.
		if cmd.ProcessState.ExitCode() != 255 {
			remove()
		}
		return launcher{}, nil, fmt.Errorf("cannot copy the worker to %s (%w): %s\ncheck that \"ssh %s\" works without a prompt",
			remote, err, strings.TrimSpace(stderr.String()), remote)
	}
	return launcher{argv: sshCommand(remote, connect, "exec "+worker)}, remove, nil
}
