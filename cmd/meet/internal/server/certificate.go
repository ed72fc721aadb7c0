package server

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/sameframe/sameframe/internal/files/text"
)

// loadCertificate reads the files again for each handshake after they change, so a renewal needs no restart.
func (s *Server) loadCertificate() error {
	c := s.config
	if c.Cert == "" && c.Key == "" {
		return nil
	} else if c.Cert == "" || c.Key == "" {
		return errors.New("give both --cert and --key, or neither")
	}
	current, err := loadKeyPair(c.Cert, c.Key)
	if err != nil {
		return fmt.Errorf("cannot use --cert %q with --key %q: %w", c.Cert, c.Key, err)
	}
	var mutex sync.Mutex
	var written time.Time
	s.tls = &tls.Config{GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
		mutex.Lock()
		defer mutex.Unlock()
		if info, err := os.Stat(c.Cert); err == nil && !info.ModTime().Equal(written) {
			// A renewal that has written only one of the two files leaves the old pair in use.
			if renewed, err := loadKeyPair(c.Cert, c.Key); err == nil {
				current, written = renewed, info.ModTime()
			}
		}
		return new(current), nil
	}}
	return nil
}

func loadKeyPair(certFile, keyFile string) (tls.Certificate, error) {
	cert, certErr := os.ReadFile(certFile)
	key, keyErr := os.ReadFile(keyFile)
	if err := cmp.Or(certErr, keyErr); err != nil {
		return tls.Certificate{}, err
	}
	return tls.X509KeyPair(text.DecodeLines(cert), text.DecodeLines(key))
}
