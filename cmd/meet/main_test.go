package main

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/examples/duel"
	"github.com/sameframe/sameframe/replay"
)

func TestBotsPlayThroughAServerAndTheReplayVerifies(t *testing.T) {
	t.Parallel()
	server, recording := meet(t, "serve", "--listen", "127.0.0.1:0"), filepath.Join(t.TempDir(), "match.replay")
	host := meet(t, "bot", "--relay-only", "--open", server.url(), "--ticks", "90")
	guest := meet(t, "bot", "--relay-only", "--enter", host.link(), "--record", recording)

	assertAgree(t, "relay", host, guest)

	game, err := duel.Game()
	require.NoError(t, err)
	file, err := os.Open(recording)
	require.NoError(t, err)
	defer func() { _ = file.Close() }()
	summary, err := replay.Verify(game, file, replay.Options{})
	require.NoError(t, err)
	assert.Equal(t, 90, summary.Ticks)
	assert.Contains(t, host.result(), "ok 90 ticks")

	require.NoError(t, server.command.Process.Signal(syscall.SIGTERM))
	assert.Zero(t, server.exitCode())
	assert.Contains(t, server.String(), "level=INFO msg=stopping")
}

func TestAServerBelowAPathOfAProxy(t *testing.T) {
	t.Parallel()
	server, err := url.Parse(meet(t, "serve", "--listen", "127.0.0.1:0", "--proxy", "127.0.0.1").url())
	require.NoError(t, err)
	proxy := httptest.NewServer(http.StripPrefix("/duel", httputil.NewSingleHostReverseProxy(server)))
	defer proxy.Close()

	host := meet(t, "bot", "--relay-only", "--open", proxy.URL+"/duel", "--ticks", "30")

	assert.Contains(t, host.link(), proxy.URL+"/duel/#")
	assertAgree(t, "relay", host, meet(t, "bot", "--relay-only", "--enter", host.link()))
}

func TestAHostWhoseGuestLeavesEarlyIsNotOK(t *testing.T) {
	t.Parallel()
	host := meet(t, "bot", "--relay-only", "--open", meet(t, "serve", "--listen", "127.0.0.1:0").url(), "--ticks", "9000")

	assert.Contains(t, meet(t, "bot", "--relay-only", "--enter", host.link(), "--ticks", "20").result(), "ok 20 ticks")

	assert.Equal(t, 2, host.exitCode())
	assert.Contains(t, host.String(), "of 9000, so the rest was not checked")
}

func TestEachFailureHasItsOwnMessage(t *testing.T) {
	t.Parallel()
	const code = "/#7GQ2-M9XK-04TD-WB6E"
	server := meet(t, "serve", "--listen", "127.0.0.1:0", "--max-guests", "1", "--address-rooms", "1").url()
	full := meet(t, "bot", "--relay-only", "--open", server, "--players", "3")
	meet(t, "bot", "--relay-only", "--enter", full.link())
	full.await("joined")
	website := httptest.NewServer(http.NotFoundHandler())
	defer website.Close()
	// The kernel accepts its connections, and nothing reads them.
	frozen, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer func() { _ = frozen.Close() }()
	stopped := httptest.NewServer(nil)
	stopped.Close()

	started := map[string]*process{}
	for want, args := range map[string]string{
		"the link is not right: a character of its code is mistyped": "bot --enter " + server + "/#7GQ2-M9XK-04TD-WB6F",
		"the link is not right: it should end in":                    "bot --enter " + server,
		"the room is closed; ask the host for a new link":            "bot --enter " + server + code,
		"the room is full":    "bot --enter " + full.link(),
		"too many rooms open": "bot --open " + server,
		fmt.Sprintf("cannot reach the server %v: connect: connection refused", stopped.Listener.Addr()): "bot --open " + stopped.URL,
		fmt.Sprintf("cannot reach the server %v: it does not answer", frozen.Addr()):                    "bot --enter " + frozen.Addr().String() + code,
		"it answers 404 Not Found, and not as a meet server":                                            "bot --enter " + website.URL + code,
		"give either --open URL or --enter LINK":                                                        "bot",
		"--players is 9; use 2 to 8":                                                                    "bot --players 9 --open " + server,
		"--max-guests is 256; use 1 to 255":                                                             "serve --max-guests 256",
		`--proxy is "nginx"`:                                                                            "serve --proxy nginx",
		"see meet --help":                                                                               "play",
	} {
		if strings.HasPrefix(args, "bot") {
			args += " --relay-only"
		}
		started[want] = meet(t, strings.Fields(args)...)
	}
	for want, p := range started {
		assert.Equal(t, 2, p.exitCode(), want)
		assert.Regexp(t, `^meet: .*\Q`+want+`\E.*\n$`, p.String())
	}
}

// writeCertificate writes a self-signed pair for loopback.
func writeCertificate(t *testing.T, certFile, keyFile string) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(t, err)
	template := &x509.Certificate{IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, NotAfter: time.Now().Add(time.Hour)}
	cert, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	require.NoError(t, err)
	private, err := x509.MarshalPKCS8PrivateKey(key)
	require.NoError(t, err)
	// The key is as an editor on Windows saves it.
	keyText := "\ufeff" + strings.ReplaceAll(string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})), "\n", "\r\n")
	require.NoError(t, os.WriteFile(keyFile, []byte(keyText), 0o600))
	require.NoError(t, os.WriteFile(certFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert}), 0o600))
}

func TestTLSWithARenewedCertificate(t *testing.T) {
	t.Parallel()
	cert, key := filepath.Join(t.TempDir(), "cert.pem"), filepath.Join(t.TempDir(), "key.pem")
	writeCertificate(t, cert, key)
	server := meet(t, "serve", "--listen", "127.0.0.1:0", "--cert", cert, "--key", key).url()
	trusting := func(args ...string) *process {
		command := exec.CommandContext(t.Context(), self(t), append([]string{"bot", "--relay-only"}, args...)...)
		command.Env = append(os.Environ(), "SSL_CERT_FILE="+cert)
		return launch(t, command)
	}

	meet(t, "bot", "--relay-only", "--open", server).await("cannot reach the server .* certificate")
	host := trusting("--open", server, "--ticks", "30")
	assert.Regexp(t, "^https://", host.link())
	writeCertificate(t, cert, key)

	assertAgree(t, "relay", host, trusting("--enter", host.link()))
}
