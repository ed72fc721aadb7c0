package target

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	mathrand "math/rand/v2"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"time"
)

const (
	uploadTimeout  = 5 * time.Minute
	cleanupTimeout = 20 * time.Second
	// maxLogins is how many may be under way at once. By default, sshd starts to drop them at 10, counting everyone's.
	maxLogins = 4
	// The pause before a dropped login is tried again doubles from firstPause, so all of them take 3 to 6 s.
	loginTries = 7
	firstPause = 100 * time.Millisecond
)

// sshError is a failure of ssh itself, and so not of the game.
type sshError struct {
	remote *url.URL
	// where is how far the game had come, if it had started.
	where, printed string
}

func (e *sshError) Error() string {
	return fmt.Sprintf("the connection to %s ended%s, or the worker there was killed: %s", e.remote, e.where, cmp.Or(e.printed, "ssh gave no reason"))
}

var errLogin = errors.New("cannot log in")

// sshFailed tells ssh's own exit code from that of the command it ran.
func sshFailed(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == 255
}

// retryLogin calls login again while the server hangs up before authentication,
// as a busy one does. A refused key is not tried twice, which could get the user banned.
func retryLogin(ctx context.Context, login func() error) error {
	dropped := regexp.MustCompile(`_exchange_identification|MaxStartups|Connection (closed|reset) by \S+ port`)
	for try, pause := 1, firstPause; ; try, pause = try+1, 2*pause {
		err := login()
		failure, ok := errors.AsType[*sshError](err)
		switch {
		case !ok:
			return err
		case !dropped.MatchString(failure.printed):
			return fmt.Errorf("%w to %s: %s\ncheck that \"ssh %[2]s\" works without a prompt", errLogin, failure.remote, failure.printed)
		case try == loginTries:
			return fmt.Errorf("%w to %s, which hung up %d times: %s\nlower --jobs, or raise MaxStartups in its sshd_config", errLogin, failure.remote, try, failure.printed)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause/2 + mathrand.N(pause/2)):
		}
	}
}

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
// configuration. It forbids prompts, which no one would be there to answer, and,
// as scp does, turns off what a Host entry sets up for a person's own session.
func sshCommand(remote *url.URL, connect time.Duration, script string) []string {
	argv := []string{"ssh", "-T"}
	for _, option := range []string{
		"BatchMode=yes", fmt.Sprint("ConnectTimeout=", max(1, int(connect.Seconds()))),
		"RemoteCommand=none", "PermitLocalCommand=no", "ControlMaster=no",
		"ClearAllForwardings=yes", "ForwardAgent=no", "ForwardX11=no",
		// Errors decide whether to try again, and a banner would pass for the game's output.
		"LogLevel=ERROR",
	} {
		argv = append(argv, "-o", option)
	}
	if port := remote.Port(); port != "" {
		argv = append(argv, "-p", port)
	}
	if user := remote.User.Username(); user != "" {
		argv = append(argv, "-l", user)
	}
	// Whatever the login shell is, it runs one quoted script under sh.
	return append(argv, "--", remote.Hostname(), "sh -c '"+script+"'")
}

// runRemote runs a script to its end.
func runRemote(ctx context.Context, remote *url.URL, connect time.Duration, script string, input []byte) error {
	argv := sshCommand(remote, connect, script)
	return retryLogin(ctx, func() error {
		cmd, stderr := exec.CommandContext(ctx, argv[0], argv[1:]...), &printed{}
		cmd.Stdin, cmd.Stderr, cmd.WaitDelay = bytes.NewReader(input), stderr, time.Second
		switch err := cmd.Run(); {
		case sshFailed(err):
			return &sshError{remote: remote, printed: stderr.String()}
		case err != nil:
			return fmt.Errorf("%s (%w)", stderr, err)
		}
		return nil
	})
}

// upload copies the worker to a private folder on the other machine.
func upload(ctx context.Context, remote *url.URL, binary string, connect time.Duration) (launcher, func(), error) {
	program, err := os.ReadFile(binary)
	if err != nil {
		return launcher{}, nil, err
	}
	dir := `"${TMPDIR:-/tmp}/replaycheck-` + rand.Text() + `"`
	worker := dir + "/worker"
	remove := func() {
		ctx, cancel := context.WithTimeout(context.Background(), cleanupTimeout)
		defer cancel()
		_ = runRemote(ctx, remote, connect, "rm -f "+worker+" && rmdir "+dir, nil)
	}
	ctx, cancel := context.WithTimeout(ctx, uploadTimeout)
	defer cancel()
	err = runRemote(ctx, remote, connect, "umask 077 && mkdir "+dir+" && cat >"+worker+" && chmod 700 "+worker, program)
	switch {
	case errors.Is(err, errLogin):
		return launcher{}, nil, err
	case err != nil:
		remove()
		return launcher{}, nil, fmt.Errorf("cannot copy the worker to %s: %w", remote, err)
	}
	return launcher{argv: sshCommand(remote, connect, "exec "+worker), remote: remote}, remove, nil
}
