//go:build darwin || windows

package platform

import (
	"os"
	"os/exec"
	"runtime"
	"strings"
)

// clipboardCommand is one of the system's own programs, set to speak UTF-8.
func clipboardCommand(macOS, powerShell string) *exec.Cmd {
	if runtime.GOOS == "windows" {
		const utf8 = "[Console]::InputEncoding = [Console]::OutputEncoding = New-Object Text.UTF8Encoding $false; "
		return exec.Command("powershell", "-NoProfile", "-NonInteractive", "-Command", utf8+powerShell)
	}
	command := exec.Command(macOS)
	command.Env = append(os.Environ(), "LC_ALL=en_US.UTF-8")
	return command
}

func writeClipboard(text string) error {
	command := clipboardCommand("pbcopy", "Set-Clipboard -Value ([Console]::In.ReadToEnd())")
	command.Stdin = strings.NewReader(text)
	return command.Run()
}

func readClipboard() (string, error) {
	text, err := clipboardCommand("pbpaste", "[Console]::Out.Write([string](Get-Clipboard -Raw))").Output()
	return string(text), err
}
