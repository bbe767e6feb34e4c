package bind

import (
	"time"

	"wenshu/internal/table"
)

// Every timestamp in the language is a wall clock in the project's zone. An
// instant, stored with a time zone or as Unix time, is converted when it is read.
const (
	opWallClock = "wall clock"
	opFromUnix  = "from unix"
)

func (b *binder) zone() *Expr { return text(b.Zone.String()) }

func (b *binder) wallClock(e *Expr) *Expr { return call(opWallClock, table.Timestamp, e, b.zone()) }

// unixTime returns the seconds from 1970 to a date or a timestamp.
func (b *binder) unixTime(e *Expr) *Expr {
	if e.Op == opWallClock {
		return call("unix", table.Float, e.Args[0])
	}
	return call("unix", table.Float, call("instant", instant, toTimestamp(e), b.zone()))
}

// asInstant is asStored for a column that is the wall clock of an instant.
func (b *binder) asInstant(e, column *Expr) *Expr {
	stored := column.Args[0]
	unix := stored.Op == opFromUnix
	if e == column {
		if unix {
			return stored.Args[0]
		}
		return stored
	}
	if !e.isLiteral(table.Timestamp) {
		return nil
	}
	t, ok := only(e.time(), b.Zone)
	switch {
	case !ok || unix && t.Nanosecond() != 0:
		return nil
	case unix:
		return integer(int(t.Unix()))
	}
	return constant(instant, t.Format("2006-01-02 15:04:05.999999-07:00"))
}

// only returns the instant at which clocks in zone show wall. It is not ok near
// a change of the clocks, where there may be two or none, nor before zones were
// whole minutes.
func only(wall time.Time, zone *time.Location) (t time.Time, ok bool) {
	t = time.Date(wall.Year(), wall.Month(), wall.Day(), wall.Hour(), wall.Minute(), wall.Second(), wall.Nanosecond(), zone)
	start, end := t.ZoneBounds()
	for _, change := range []time.Time{start, end} {
		_, before := change.Add(-time.Second).Zone()
		_, after := change.Zone()
		if !change.IsZero() && t.Sub(change).Abs() <= (time.Duration(after-before)*time.Second).Abs() {
			return t, false
		}
	}
	_, offset := t.Zone()
	return t, offset%60 == 0
}

// now returns the wall clock of Env.Now.
func (b *binder) now(t table.Type) *Expr { return moment(b.Now.In(b.Zone), t) }
