package source

import "database/sql"

// scan collects rows, whose columns into has already, until it is full. cell converts a value of column i.
func scan(rows *sql.Rows, into *collector, cell func(i int, value any) (any, error)) error {
	pointers := make([]any, len(into.Columns))
	for !into.Truncated && rows.Next() {
		row := make([]any, len(pointers))
		for i := range row {
			pointers[i] = &row[i]
		}
		err := rows.Scan(pointers...)
		if err != nil {
			return err
		}
		for i, value := range row {
			if row[i], err = cell(i, value); err != nil {
				return unreadable(into.Columns[i].Name, err)
			}
		}
		into.add(row)
	}
	return rows.Err()
}
