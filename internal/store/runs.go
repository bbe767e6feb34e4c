package store

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// The oldest traces are deleted past either limit.
const (
	traceAge   = 30 * 24 * time.Hour
	traceBytes = 256 << 20
)

// Outcome is the final state of a turn. Each part is JSON.
type Outcome struct{ Answer, Memory, Trace []byte }

// Finish records the outcome of a turn, whole or not at all. The first outcome stands.
func (s *Store) Finish(ctx context.Context, id int64, o Outcome) error {
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return s.fail(err)
	}
	defer func() { _ = tx.Rollback() }() // fails after a commit
	var trace, total int64
	now := time.Now()
	err = tx.QueryRowContext(ctx, `INSERT INTO traces (stored_at, total, steps)
		VALUES (?, ? + coalesce((SELECT total FROM traces ORDER BY id DESC LIMIT 1), 0), ?) RETURNING id, total`,
		now.Unix(), len(o.Trace), string(o.Trace)).Scan(&trace, &total)
	if err == nil {
		err = tx.QueryRowContext(ctx, `UPDATE turns SET answer = ?, memory = ?, trace = ? WHERE id = ? AND answer IS NULL RETURNING id`,
			string(o.Answer), string(o.Memory), trace, id).Scan(&id)
	}
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	}
	if err == nil {
		_, err = tx.ExecContext(ctx, `DELETE FROM traces WHERE id < (SELECT id FROM traces WHERE stored_at >= ? AND total > ? ORDER BY id LIMIT 1)`,
			now.Add(-traceAge).Unix(), total-traceBytes)
	}
	if err == nil {
		err = tx.Commit()
	}
	return s.fail(err)
}

// Run is a turn with its outcome. With no Answer it is either Running or was interrupted.
// With an Answer and no Trace, the trace has been deleted.
type Run struct {
	Turn
	Answer, Trace []byte
	Running       bool
}

// Run returns the turn that has a trace ID, or nil.
func (s *Store) Run(ctx context.Context, traceID string) (*Run, error) {
	r := &Run{Turn: Turn{TraceID: traceID}}
	var askedAt, runner string
	read := func() error {
		return s.db.QueryRowContext(ctx, `SELECT owner, conversation, asked_at, question, answer, coalesce(runner, ''), steps
			FROM turns LEFT JOIN traces ON traces.id = turns.trace WHERE trace_id = ?`, traceID).
			Scan(&r.Owner, &r.Conversation, &askedAt, &r.Question, &r.Answer, &runner, &r.Trace)
	}
	err := read()
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	if err == nil && r.Answer == nil {
		if r.Running = runner == s.runner || runner != "" && held(s.runnerPath(runner)); !r.Running {
			err = read() // it may have finished, and its process ended, meanwhile
		}
	}
	r.AskedAt, _ = time.Parse(time.RFC3339, askedAt) // Begin wrote it
	return r, s.fail(err)
}

func (s *Store) runnerPath(name string) string {
	return filepath.Join(filepath.Dir(s.path), "running", name)
}

// announce locks a file until the store is closed. The system releases it if the
// process is killed, which is how others tell an interrupted turn from a slow one.
// It also clears away such files, so two processes must not call it at once.
func (s *Store) announce() error {
	dir := s.runnerPath("")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	others, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, other := range others {
		if path := s.runnerPath(other.Name()); !held(path) {
			_ = os.Remove(path) // the next process tries again
		}
	}
	s.alive = flock.New(s.runnerPath(s.runner))
	return s.alive.Lock()
}

// retire ends what announce began.
func (s *Store) retire() {
	if s.alive != nil {
		_ = s.alive.Close()
		_ = os.Remove(s.alive.Path()) // or the next process does
	}
}

// held reports whether a live process has the file locked. In doubt it has.
func held(path string) bool {
	lock := flock.New(path, flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return !free && !errors.Is(err, fs.ErrNotExist)
}
