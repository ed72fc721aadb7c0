package platform_test

import (
	"bufio"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/internal/tests/natlab"
	"github.com/sameframe/sameframe/platform"
)

// newDisplay keeps the test off the user's own clipboard.
func newDisplay(t *testing.T) {
	server := exec.Command(natlab.Need(t, "Xvfb"), "-displayfd", "1", "-screen", "0", "8x8x24", "-noreset", "-nolisten", "tcp")
	out, err := server.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, server.Start())
	t.Cleanup(func() { _, _ = server.Process.Signal(syscall.SIGTERM), server.Wait() })
	number, err := bufio.NewReader(out).ReadString('\n')
	require.NoError(t, err, "Xvfb did not start")
	t.Setenv("DISPLAY", ":"+strings.TrimSpace(number))
}

func TestWhatIsCopiedIsPasted(t *testing.T) {
	newDisplay(t)
	text, err := platform.Paste()
	require.NoError(t, err)
	require.Empty(t, text)

	for _, want := range []string{"https://play.example/#a", "zwölf\nlines", strings.Repeat("x", 200_000)} {
		require.NoError(t, platform.Copy(want))

		text, err := platform.Paste()
		require.NoError(t, err)
		assert.Equal(t, want, text)
	}
	assert.ErrorContains(t, platform.Copy(strings.Repeat("x", 200_001)), "over 200000 bytes")
}

func TestTheClipboardNeedsADisplay(t *testing.T) {
	t.Setenv("DISPLAY", "")

	assert.ErrorContains(t, platform.Copy("a"), "cannot copy: there is no X display")
}
