package source

import (
	"context"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

const (
	cancelEvery    = 100 * time.Millisecond
	cancelPatience = 1500 * time.Millisecond // after which the connection is given up
)

// canceller stops the query of a connection whose context has ended. It asks
// until the server answers, where pgx's own handlers ask once: PostgreSQL
// forgets a request that arrives while it is still planning.
type canceller struct {
	conn   *pgconn.PgConn
	stop   context.CancelFunc
	asking sync.WaitGroup
}

func (c *canceller) HandleCancel(context.Context) {
	deadline := time.Now().Add(cancelPatience)
	_ = c.conn.Conn().SetDeadline(deadline) // it fails only if the connection is closed already
	patience, giveUp := context.WithDeadline(context.Background(), deadline)
	answered, stop := context.WithCancel(patience)
	c.stop = stop
	c.asking.Go(func() {
		defer giveUp()
		for answered.Err() == nil {
			_ = c.conn.CancelRequest(patience) // the server's time limit remains
			select {
			case <-answered.Done():
			case <-time.After(cancelEvery):
			}
		}
	})
}

func (c *canceller) HandleUnwatchAfterCancel() {
	c.stop()
	c.asking.Wait()
}
