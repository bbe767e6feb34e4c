package source

import (
	"database/sql"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"strings"
	"time"

	"github.com/duckdb/duckdb-go/v2"
	"github.com/shopspring/decimal"

	"wenshu/internal/table"
)

func (e *embedded) read(rows *sql.Rows, into *collector) error {
	columns, err := rows.ColumnTypes()
	if err != nil {
		return err
	}
	natives := make([]string, len(columns))
	for i, c := range columns {
		natives[i], _, _ = strings.Cut(c.DatabaseTypeName(), "(")
		t := duckdbSchema.types[natives[i]].Type
		if t == "" || strings.HasSuffix(c.DatabaseTypeName(), "]") {
			t = table.Text
		}
		into.Columns = append(into.Columns, table.Column{Name: c.Name(), Type: t})
	}
	return scan(rows, into, func(i int, value any) (any, error) { return e.cell(value, natives[i]) })
}

// cell converts what the driver returns for a value of DuckDB's type native.
func (e *embedded) cell(value any, native string) (any, error) {
	switch v := value.(type) {
	case nil, bool, string, int64:
		return v, nil
	case int8, int16, int32:
		return reflect.ValueOf(v).Int(), nil
	case uint8, uint16, uint32, uint64:
		return integer(decimal.NewFromUint64(reflect.ValueOf(v).Uint())), nil
	case *big.Int:
		return integer(decimal.NewFromBigInt(v, 0)), nil
	case duckdb.Decimal:
		return decimal.NewFromBigInt(v.Value, -int32(v.Scale)), nil
	case float32:
		return single(v), nil
	case float64:
		return float(v), nil
	case time.Time:
		return e.moment(v, native)
	case []byte:
		if native == "UUID" {
			id := duckdb.UUID(v)
			return id.String(), nil
		}
	}
	return fmt.Sprint(value), nil
}

func (e *embedded) moment(t time.Time, native string) (any, error) {
	switch {
	case native == "TIME" || native == "TIMETZ":
		return t.Format("15:04:05.999999"), nil
	case t.Year() >= 1 && t.Year() <= 9999 && native == "TIMESTAMPTZ":
		return wallClock(t, e.opts.Zone), nil
	case t.Year() >= 1 && t.Year() <= 9999:
		return t, nil
	case max(t.Unix(), -t.Unix()) >= math.MaxInt64/1_000_000: // DuckDB's infinities are its largest values
		return nil, nil
	}
	return nil, fmt.Errorf("year %d", t.Year())
}
