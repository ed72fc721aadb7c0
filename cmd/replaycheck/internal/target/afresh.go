package target

import (
	"context"

	"github.com/sameframe/sameframe/internal/work/protocol"
)

// DoAfresh is Do in a worker that has answered nothing before, and that ends afterwards.
func (t *Target) DoAfresh(ctx context.Context, call Call) (*protocol.Reply, error) {
	once := &Target{Name: t.Name, timeout: t.timeout, startup: t.startup, start: t.start, logins: t.logins}
	defer once.Close()
	return once.Do(ctx, call)
}
