//go:build linux

package main

import (
	byteorder "encoding/binary"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func (u *user) verified(code int, paths ...string) (files []string) {
	u.Helper()
	for _, r := range u.verifyJSON(code, paths...) {
		files = append(files, r.Replay)
	}
	return files
}

func TestLinkedFoldersAreSearchedOnce(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.run(0, "record", "--ticks", "10", "top/a.replay")
	u.run(0, "record", "--ticks", "10", "elsewhere/deep/b.replay")
	for link, to := range map[string]string{"top/first": "../elsewhere", "top/second.replay": "../elsewhere", "top/loop": ".", "elsewhere/back": "../top", "top/self": "self"} {
		require.NoError(t, os.Symlink(to, u.path(link)))
	}

	assert.Equal(t, []string{"top/a.replay", "top/first/deep/b.replay"}, u.verified(0, "top", "elsewhere"))

	require.NoError(t, os.Symlink("gone", u.path("top/c.replay")))
	assert.Contains(t, u.run(2, "verify", "top").stderr, "top/c.replay: no such file")
}

// No shell runs these commands, so the patterns arrive as they do on Windows.
func TestWildcardsAreExpanded(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	for _, name := range []string{"a.replay", "B.REPLAY", "._a.replay", "c.txt", "[1]/d.replay", "odd/?.replay", "odd/e.replay"} {
		u.run(0, "record", "--ticks", "10", name)
	}

	assert.Equal(t, []string{"B.REPLAY", "a.replay"}, u.verified(0, "*.replay", "./?.replay"))
	assert.Equal(t, []string{"[1]/d.replay"}, u.verified(0, "[1]/*.replay"))
	assert.Equal(t, []string{"[1]/d.replay"}, u.verified(0, "*/d.replay"))
	assert.Equal(t, []string{"odd/?.replay"}, u.verified(0, "odd/?.replay"), "a file of that very name")
	assert.Contains(t, u.run(0, "update", "a*").stdout, "a.replay")
	assert.Contains(t, u.run(2, "verify", "a.replay", "z*.replay").stderr, "z*.replay: no file matches this pattern")
}

// Windows refuses to rename over an open file. Linux allows it, and tells the order of events.
func TestAFileIsClosedBeforeItIsReplaced(t *testing.T) {
	t.Parallel()
	for _, tt := range []struct{ mood, command string }{{"drift", "update a.replay"}, {"panic", "shrink a.replay a.replay"}} {
		u := newUser(t)
		u.run(0, "record", moody(), "--ticks", "60", "a.replay")
		watch, err := syscall.InotifyInit1(syscall.IN_CLOEXEC | syscall.IN_NONBLOCK)
		require.NoError(t, err)
		_, err = syscall.InotifyAddWatch(watch, u.path("a.replay"), syscall.IN_OPEN|syscall.IN_CLOSE|syscall.IN_ATTRIB)
		require.NoError(t, err)

		u.with("MOOD="+tt.mood).run(0, append(strings.Fields(tt.command), moody())...)

		buffer := make([]byte, 4096)
		n, err := syscall.Read(watch, buffer)
		require.NoError(t, err)
		require.NoError(t, syscall.Close(watch))
		var events []uint32
		for at := 0; at < n; at += syscall.SizeofInotifyEvent {
			events = append(events, byteorder.NativeEndian.Uint32(buffer[at+4:]))
		}
		// The rename changes the old file's link count, and the watch ends with the file.
		assert.Equal(t, []uint32{syscall.IN_CLOSE_NOWRITE, syscall.IN_ATTRIB, syscall.IN_IGNORED}, events[len(events)-3:], tt.command)
	}
}
