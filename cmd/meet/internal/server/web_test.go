package server

import (
	"compress/gzip"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/internal/rooms/frame"
)

func TestWeb(t *testing.T) {
	outside := t.TempDir()
	c := config()
	c.Web = filepath.Join(outside, "web")
	wasm := "\x00asm" + strings.Repeat("game", 5000)
	write := func(name, content string) {
		name = filepath.Join(c.Web, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o755))
		require.NoError(t, os.WriteFile(name, []byte(content), 0o600))
	}
	for name, content := range map[string]string{"index.html": "<p>", "game.wasm": wasm, "a b/index.html": "<b>", "art/a.png": "png", ".git/config": "x", "../secret": "x"} {
		write(name, content)
	}
	require.NoError(t, os.Symlink("../secret", filepath.Join(c.Web, "link")))
	s := start(t, c)
	get := func(path string, header ...string) (*http.Response, string) {
		request, err := http.NewRequest(http.MethodGet, s.URL()+path, nil)
		require.NoError(t, err)
		for i := 0; i < len(header); i += 2 {
			request.Header.Set(header[i], header[i+1])
		}
		response, err := (&http.Client{Transport: &http.Transport{DisableCompression: true, DisableKeepAlives: true}}).Do(request)
		require.NoError(t, err)
		defer func() { _ = response.Body.Close() }()
		var body io.Reader = response.Body
		if response.Header.Get("Content-Encoding") == "gzip" && response.StatusCode == http.StatusOK {
			body, err = gzip.NewReader(body)
			require.NoError(t, err)
		}
		content, err := io.ReadAll(body)
		require.NoError(t, err)
		return response, string(content)
	}

	response, body := get("/game.wasm", "Accept-Encoding", "br, GZIP;q=0.5")
	assert.Equal(t, wasm, body)
	assert.Equal(t, "application/wasm", response.Header.Get("Content-Type"))
	assert.InDelta(t, 100, response.ContentLength, 99)
	cached, _ := get("/game.wasm", "Accept-Encoding", "gzip", "If-None-Match", response.Header.Get("Etag"))
	assert.Equal(t, http.StatusNotModified, cached.StatusCode)
	for _, encodings := range []string{"", "gzip;q=0", "br"} {
		plain, _ := get("/game.wasm", "Accept-Encoding", encodings)
		assert.EqualValues(t, len(wasm), plain.ContentLength, encodings)
	}
	_, body = get("/game.wasm", "Accept-Encoding", "gzip", "Range", "bytes=1-3")
	assert.Equal(t, "asm", body)

	write("game.wasm", "rebuilt")
	_, body = get("/game.wasm", "Accept-Encoding", "gzip", "If-None-Match", response.Header.Get("Etag"))
	assert.Equal(t, "rebuilt", body)

	for path, want := range map[string]string{"/": "<p>", "/a%20b": "<b>", "/art/a.png": "png"} {
		_, body := get(path)
		assert.Equal(t, want, body, path)
	}
	for _, path := range []string{"/art/", "/.git/config", "/link", "/%2e%2e/secret", "/..%2fsecret", "/missing"} {
		response, _ := get(path)
		assert.Equal(t, http.StatusNotFound, response.StatusCode, path)
	}
}

// A page takes its own folder for its server, so /duel/ dials /duel/meet.
func TestAPageInAFolderReachesTheRooms(t *testing.T) {
	c := config()
	c.Web = t.TempDir()
	require.NoError(t, os.MkdirAll(filepath.Join(c.Web, "games", "meet"), 0o755))
	require.NoError(t, os.WriteFile(filepath.Join(c.Web, "games", "meet", "index.html"), []byte("<p>"), 0o600))
	s := start(t, c)
	require.NoError(t, s.dial(t, nil).greet(newHello(frame.Open, frame.ID{1})))

	for _, folder := range []string{"/games", "/games/meet"} {
		ws, _, err := websocket.Dial(t.Context(), s.URL()+folder+"/meet", nil)
		require.NoError(t, err, folder)
		assert.NoError(t, client{t, ws}.greet(newHello(frame.Enter, frame.ID{1})), folder)
		assert.NoError(t, ws.CloseNow())
	}

	page, err := http.Get(s.URL() + "/games/meet")
	require.NoError(t, err)
	assert.NoError(t, page.Body.Close())
	assert.Equal(t, http.StatusOK, page.StatusCode, "a folder of that name is still served")
}
