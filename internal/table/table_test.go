package table_test

import (
	"encoding/json"
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"testing"
	"time"

	"github.com/shopspring/decimal"

	"wenshu/internal/table"
)

func asJSON(t *testing.T, of table.Type, cell any) string {
	t.Helper()
	data, err := json.Marshal((&table.Table{Columns: []table.Column{{Type: of}}, Rows: [][]any{{cell}}}).JSONRows()[0][0])
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestJSONRows(t *testing.T) {
	number := decimal.RequireFromString
	for _, c := range []struct {
		of   table.Type
		cell any
		want string
	}{
		{table.Int, nil, `null`},
		{table.Bool, true, `true`},
		{table.Text, "", `""`},
		{table.Int, int64(1<<53 - 1), `9007199254740991`},
		{table.Int, int64(1<<53 + 1), `"9007199254740993"`},
		{table.Int, int64(math.MinInt64), `"-9223372036854775808"`},
		{table.Int, number("18446744073709551615"), `"18446744073709551615"`},
		{table.Decimal, number("1000.00"), `"1000.00"`},
		{table.Decimal, number("5e3"), `"5000"`},
		{table.Decimal, number("-1234567890123456789012345678.9012345678"), `"-1234567890123456789012345678.9012345678"`},
		{table.Float, 5e-20, `5e-20`},
		{table.Date, time.Date(2026, 2, 1, 0, 0, 0, 0, time.UTC), `"2026-02-01"`},
		{table.Timestamp, time.Date(2026, 3, 8, 2, 30, 0, 1000, time.UTC), `"2026-03-08 02:30:00.000001"`},
	} {
		if got := asJSON(t, c.of, c.cell); got != c.want {
			t.Errorf("%v is %s, want %s", c.cell, got, c.want)
		}
	}
	if rows := (&table.Table{}).JSONRows(); rows == nil {
		t.Error("no rows would be null")
	}
}

func TestNumbersLoseNoDigit(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		whole := int64(random.Uint64()) >> random.IntN(64)
		exact := decimal.NewFromBigInt(new(big.Int).Mul(big.NewInt(whole), big.NewInt(random.Int64())), random.Int32N(60)-40)
		for of, cell := range map[table.Type]any{table.Int: whole, table.Decimal: exact} {
			var read any // as JavaScript would read it
			if err := json.Unmarshal([]byte(asJSON(t, of, cell)), &read); err != nil {
				t.Fatal(err)
			}
			want, _ := table.Number(cell)
			if got, err := decimal.NewFromString(of.Format(read)); err != nil || !got.Equal(want) {
				t.Fatalf("%v came back as %v", cell, read)
			}
		}
		if float := math.Float64frombits(random.Uint64()); !math.IsNaN(float) && !math.IsInf(float, 0) {
			if got, _ := strconv.ParseFloat(table.Float.Format(float), 64); got != float {
				t.Fatalf("%v came back as %v", float, got)
			}
		}
	}
	if _, ok := table.Number("12"); ok {
		t.Error("text was taken for a number")
	}
}
