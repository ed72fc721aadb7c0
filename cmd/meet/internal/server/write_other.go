//go:build !unix

package server

import "net"

// immediateWriter leaves everything to the backlog, as a write here may block.
func immediateWriter(*net.TCPConn) func([]byte) int { return func([]byte) int { return 0 } }
