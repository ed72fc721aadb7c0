//go:build sameframe_offline_worker

package serve

import (
	"errors"

	"github.com/sameframe/sameframe/internal/work/protocol"
)

func (s *server) netplay(*protocol.Request, *protocol.Reply) error {
	return errors.New("this worker was built without netplay")
}
