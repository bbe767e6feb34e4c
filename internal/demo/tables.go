package demo

import (
	"bytes"
	"encoding/csv"
	"strconv"
	"time"

	"github.com/shopspring/decimal"
)

// null is the CSV field that both engines read as NULL.
const null = ""

// A sheet is one table's rows as CSV, with no header and the schema's column order.
type sheet struct {
	table string
	text  bytes.Buffer
	rows  *csv.Writer
}

// add appends a row. Writing to memory cannot fail.
func (s *sheet) add(fields ...string) { _ = s.rows.Write(fields) }

func (s *sheet) bytes() []byte {
	s.rows.Flush()
	return s.text.Bytes()
}

// A book is the sheets of a database, each after those it refers to.
type book []*sheet

func (b *book) sheet(table string) *sheet {
	s := &sheet{table: table}
	s.rows = csv.NewWriter(&s.text)
	*b = append(*b, s)
	return s
}

// fen is money, in hundredths of a yuan.
type fen int64

func (f fen) String() string { return decimal.New(int64(f), -2).StringFixed(2) }

func number(n int) string          { return strconv.Itoa(n) }
func date(day time.Time) string    { return day.Format(time.DateOnly) }
func timestamp(t time.Time) string { return t.Format(time.DateTime) }
