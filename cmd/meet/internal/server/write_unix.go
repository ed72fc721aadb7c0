//go:build unix

package server

import (
	"net"
	"syscall"
)

// immediateWriter returns a function that writes what fits the kernel's buffer.
// It leaves an error for the ordinary write of the rest to find.
func immediateWriter(tcp *net.TCPConn) func([]byte) int {
	raw, err := tcp.SyscallConn()
	if err != nil {
		return func([]byte) int { return 0 }
	}
	var data []byte
	var written int
	write := func(fd uintptr) bool {
		written, _ = syscall.Write(int(fd), data)
		return true
	}
	return func(p []byte) int {
		data, written = p, 0
		_ = raw.Write(write)
		return max(written, 0)
	}
}
