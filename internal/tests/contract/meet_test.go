package contract_test

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"
)

func isUnder(name string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(name+"/", folder+"/") })
}

func TestOnlyThoseWhoMeetLinkItsLibraries(t *testing.T) {
	for _, p := range load(t, packages.NeedImports|packages.NeedDeps) {
		name, reached := strings.TrimPrefix(p.PkgPath, module), reach(p)
		links := func(folders ...string) bool {
			for dependency := range reached {
				if isUnder(dependency, folders...) {
					return true
				}
			}
			return false
		}
		// Other libraries, and with them the worker, must not bring it in for a game that never asked.
		mayMeet := isUnder(name, "netplay/meet", "cmd/meet") || isUnder(name, "cmd/game", "examples") && links(module+"netplay/meet")
		assert.True(t, mayMeet || !links("github.com/pion", "github.com/coder/websocket"), "%s links pion or a WebSocket library", name)
		assert.True(t, isUnder(name, "cmd/meet") || !links("github.com/nats-io"), "%s links NATS", name)
	}
}

func TestInABrowserMeetUsesTheBrowsersOwnNetwork(t *testing.T) {
	list := exec.Command("go", "list", "-deps", module+"netplay/meet")
	list.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	dependencies, err := list.Output()
	require.NoError(t, err)

	assert.Contains(t, string(dependencies), "syscall/js")
	assert.NotRegexp(t, `pion|websocket|net/http`, string(dependencies))
}
