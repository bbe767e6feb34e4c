package source

import (
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/shopspring/decimal"

	"wenshu/internal/table"
)

// postgresResults gives the type of a result column. Any other is text.
var postgresResults = map[uint32]table.Type{
	pgtype.BoolOID: table.Bool,
	pgtype.Int2OID: table.Int, pgtype.Int4OID: table.Int, pgtype.Int8OID: table.Int,
	pgtype.NumericOID: table.Decimal,
	pgtype.Float4OID:  table.Float, pgtype.Float8OID: table.Float,
	pgtype.DateOID:      table.Date,
	pgtype.TimestampOID: table.Timestamp, pgtype.TimestamptzOID: table.Timestamp,
}

// read collects the rows of one statement, if it has any. It stops early, with
// more set, if they go on beyond the one that shows the result to be truncated.
func (p *postgres) read(rows *pgconn.ResultReader, into *collector) (more bool, err error) {
	fields := rows.FieldDescriptions()
	for _, f := range fields {
		t, ok := postgresResults[f.DataTypeOID]
		if !ok {
			t = table.Text
		}
		into.Columns = append(into.Columns, table.Column{Name: f.Name, Type: t})
	}
	for rows.NextRow() {
		if into.Truncated {
			return true, nil
		}
		row := make([]any, len(fields))
		for i, value := range rows.Values() {
			if value == nil {
				continue
			}
			if row[i], err = p.cell(string(value), into.Columns[i].Type, fields[i].DataTypeOID); err != nil {
				return false, unreadable(fields[i].Name, err)
			}
		}
		into.add(row)
	}
	return false, nil
}

// cell parses a value in PostgreSQL's text format.
func (p *postgres) cell(s string, t table.Type, oid uint32) (any, error) {
	switch {
	case oid == pgtype.BPCharOID:
		return strings.TrimRight(s, " "), nil
	case t == table.Text:
		return s, nil
	case s == "NaN" || strings.EqualFold(strings.TrimPrefix(s, "-"), "infinity"):
		return nil, nil
	case t == table.Bool:
		return s == "t", nil
	case t == table.Int:
		return strconv.ParseInt(s, 10, 64)
	case t == table.Decimal:
		return decimal.NewFromString(s)
	case t == table.Float:
		return strconv.ParseFloat(s, 64)
	case t == table.Date:
		return time.Parse(time.DateOnly, s)
	case oid == pgtype.TimestampOID:
		return time.Parse(time.DateTime, s)
	}
	var instant pgtype.Timestamptz
	err := instant.Scan(s)
	return wallClock(instant.Time, p.opts.Zone), err
}
