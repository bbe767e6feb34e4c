package source

import (
	"database/sql"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"wenshu/internal/table"
)

func readMySQL(rows *sql.Rows, into *collector) error {
	columns, err := rows.ColumnTypes()
	if err != nil {
		return err
	}
	for _, c := range columns {
		t := mysqlSchema.types[strings.TrimPrefix(strings.ToLower(c.DatabaseTypeName()), "unsigned ")].Type
		if t == "" {
			t = table.Text
		}
		into.Columns = append(into.Columns, table.Column{Name: c.Name(), Type: t})
	}
	return scan(rows, into, func(i int, value any) (any, error) { return mysqlCell(value, into.Columns[i].Type) })
}

// mysqlCell converts a value of the text protocol, of which the driver has parsed only the plain numbers.
func mysqlCell(value any, t table.Type) (any, error) {
	if f, ok := value.(float32); ok {
		return single(f), nil
	}
	bytes, ok := value.([]byte)
	switch s := string(bytes); {
	case !ok:
		return value, nil
	case t == table.Text:
		return s, nil
	case t == table.Decimal:
		return decimal.NewFromString(s)
	case t == table.Int:
		d, err := decimal.NewFromString(s)
		return integer(d), err
	case strings.Contains(s, "-00"): // a zero month or day
		return nil, nil
	case t == table.Date:
		return time.Parse(time.DateOnly, s)
	default:
		return time.Parse(time.DateTime, s)
	}
}
