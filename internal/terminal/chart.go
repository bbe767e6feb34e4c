package terminal

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"wenshu/internal/chart"
	"wenshu/internal/table"
)

// The bounds of a chart, in cells.
const (
	defaultWidth = 80
	minPlot      = 10
	maxPlot      = 60
)

// Chart draws spec over t, within width if that is positive: lines for a trend,
// and bars for every other kind that has marks. label gives a cell as people read
// it. It draws nothing for a figure, a scatter or a table, or where there is no room.
func Chart(w io.Writer, spec chart.Spec, t *table.Table, label func(row, col int) string, width int) {
	if spec.X == nil || spec.Kind == chart.Scatter {
		return
	}
	d := drawing{spec, t, func(row int, f chart.Field) string { return Clean(label(row, f.Column)) }, cmp.Or(max(width, 0), defaultWidth)}
	draw := d.bars
	x := t.Columns[spec.X.Column].Type
	if spec.Kind == chart.Line && (x == table.Date || x == table.Timestamp || len(t.Rows) > maxPlot) || spec.Kind == chart.TwoAxes && x == table.Date && d.chronological() {
		draw = d.lines
	}
	for _, line := range draw() {
		fmt.Fprintln(w, strings.TrimRight(line, " "))
	}
}

type drawing struct {
	chart.Spec
	table *table.Table
	label func(row int, f chart.Field) string
	width int
}

// value returns a figure, or NaN for NULL.
func (d drawing) value(row int, f chart.Field) float64 {
	if number, ok := table.Number(d.table.Rows[row][f.Column]); ok {
		return number.InexactFloat64()
	}
	return math.NaN()
}

// time returns a row's X, or zero if that is not a time.
func (d drawing) time(row int) time.Time {
	at, _ := d.table.Rows[row][d.X.Column].(time.Time)
	return at
}

func (d drawing) chronological() bool {
	for row := 1; row < len(d.table.Rows); row++ {
		if d.time(row).Before(d.time(row - 1)) {
			return false
		}
	}
	return true
}

// bars draws a bar for each row and each Y, to one scale. Negative ones run left from the axis.
func (d drawing) bars() []string {
	var names, figures []string
	var values []float64
	var low, high float64
	for row := range d.table.Rows {
		for _, y := range d.Y {
			name := d.label(row, *d.X)
			if d.Series != nil {
				name += " · " + d.label(row, *d.Series)
			} else if len(d.Y) > 1 {
				name += " · " + Clean(y.Title)
			}
			value := d.value(row, y)
			if math.IsNaN(value) {
				value = 0
			}
			names, figures, values = append(names, name), append(figures, d.label(row, y)), append(values, value)
			low, high = min(low, value), max(high, value)
		}
	}
	nameWidth, figureWidth := widest(names), widest(figures)
	plot := min(d.width-nameWidth-figureWidth-2*len(gap)-1, maxPlot)
	if plot < minPlot || low == high {
		return nil
	}
	// Each side's room is rounded up, so one cell is kept spare.
	cells := func(value float64) float64 { return math.Abs(value/2) / (high/2 - low/2) * float64(plot-1) }
	left := int(math.Ceil(cells(low)))
	lines := []string{d.titles()}
	for i, value := range values {
		negative, positive := "", ""
		if value < 0 {
			negative = strings.Repeat("█", max(1, int(math.Round(cells(value)))))
		} else if value > 0 {
			eighths := max(1, int(math.Round(8*cells(value))))
			positive = strings.Repeat("█", eighths/8) + []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
		}
		lines = append(lines, ruler.FillRight(names[i], nameWidth)+gap+ruler.FillLeft(figures[i], figureWidth)+gap+ruler.FillLeft(negative, left)+"│"+positive)
	}
	return lines
}

func (d drawing) titles() string {
	var titles []string
	for _, y := range d.Y {
		titles = append(titles, Clean(y.Title))
	}
	return strings.Join(slices.Compact(titles), " / ")
}
