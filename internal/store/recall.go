package store

import (
	"context"
	"database/sql"
	"errors"
)

// Remember lets a turn be found by a key, once it has finished.
func (s *Store) Remember(ctx context.Context, id int64, key string) error {
	_, err := s.db.ExecContext(ctx, `UPDATE turns SET recall = ? WHERE id = ?`, key, id)
	return s.fail(err)
}

// Recall returns the memory of the last turn with a key, or nil.
func (s *Store) Recall(ctx context.Context, key string) (memory []byte, err error) {
	err = s.db.QueryRowContext(ctx, `SELECT memory FROM turns WHERE recall = ? AND memory IS NOT NULL ORDER BY id DESC LIMIT 1`, key).Scan(&memory)
	if errors.Is(err, sql.ErrNoRows) {
		err = nil
	}
	return memory, s.fail(err)
}
