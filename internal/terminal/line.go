package terminal

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"wenshu/internal/chart"
)

// series is one line: a figure in some rows, which are in order of time.
type series struct {
	name string
	y    chart.Field
	rows []int
}

// lines draws each series in a panel of its own, scaled from its lowest value to
// its highest, above one axis of time.
func (d drawing) lines() (lines []string) {
	var rows []int
	for row := range d.table.Rows {
		if !d.time(row).IsZero() {
			rows = append(rows, row)
		}
	}
	slices.SortStableFunc(rows, func(a, b int) int { return d.time(a).Compare(d.time(b)) })
	all := d.series(rows)
	if len(all) == 0 {
		return nil
	}
	var ticks []string
	for _, s := range all {
		low, high := d.extremes(s)
		ticks = append(ticks, d.label(high, s.y), d.label(low, s.y))
	}
	first, last := rows[0], rows[len(rows)-1]
	from, to, margin := d.label(first, *d.X), d.label(last, *d.X), widest(ticks)
	plot := min(d.width-margin-2, maxPlot)
	if plot < max(minPlot, ruler.StringWidth(from+gap+to)) {
		return nil
	}
	height := max(2, 6/len(all))
	since := func(row int) float64 { return float64(d.time(row).Unix() - d.time(first).Unix()) }
	for i, s := range all {
		lines = append(lines, s.name)
		panel := d.panel(s, plot, height, func(row int) float64 { return fraction(since(row), 0, since(last)) })
		for n, dots := range panel {
			tick := map[int]string{0: ticks[2*i], height - 1: ticks[2*i+1]}[n]
			lines = append(lines, ruler.FillLeft(tick, margin)+" │"+string(dots))
		}
	}
	indent := strings.Repeat(" ", margin+1)
	return append(lines, indent+"└"+strings.Repeat("─", plot), indent+" "+from+ruler.FillLeft(to, plot-ruler.StringWidth(from)))
}

// series deals rows into lines, and leaves out lines that have no value.
func (d drawing) series(rows []int) (all []series) {
	for _, y := range slices.Concat(d.Y, d.Y2) {
		for _, row := range rows {
			name := Clean(y.Title)
			if d.Series != nil {
				name += " · " + d.label(row, *d.Series)
			}
			i := slices.IndexFunc(all, func(s series) bool { return s.name == name && s.y == y })
			if i < 0 {
				i, all = len(all), append(all, series{name: name, y: y})
			}
			all[i].rows = append(all[i].rows, row)
		}
	}
	return slices.DeleteFunc(all, func(s series) bool { return d.valued(s) == nil })
}

func (d drawing) valued(s series) (rows []int) {
	for _, row := range s.rows {
		if !math.IsNaN(d.value(row, s.y)) {
			rows = append(rows, row)
		}
	}
	return rows
}

// extremes returns the rows of the lowest and highest values.
func (d drawing) extremes(s series) (low, high int) {
	byValue := func(a, b int) int { return cmp.Compare(d.value(a, s.y), d.value(b, s.y)) }
	rows := d.valued(s)
	return slices.MinFunc(rows, byValue), slices.MaxFunc(rows, byValue)
}

// fraction says how far v lies from low to high. Halving keeps the largest floats from overflowing.
func fraction(v, low, high float64) float64 {
	if high/2 == low/2 {
		return 0.5
	}
	return (v/2 - low/2) / (high/2 - low/2)
}

// panel plots s in Braille, whose cells have two dots across and four down. A NULL breaks the line.
func (d drawing) panel(s series, width, height int, across func(row int) float64) [][]rune {
	grid := make([][]rune, height)
	for i := range grid {
		grid[i] = slices.Repeat([]rune{' '}, width)
	}
	dot := func(x, y int) {
		const blank = '⠀'
		cell := &grid[y/4][x/2]
		*cell = max(*cell, blank) | [2][4]rune{{0x01, 0x02, 0x04, 0x40}, {0x08, 0x10, 0x20, 0x80}}[x%2][y%4]
	}
	low, high := d.extremes(s)
	var x0, y0 float64
	joined := false
	for _, row := range s.rows {
		value := d.value(row, s.y)
		if math.IsNaN(value) {
			joined = false
			continue
		}
		x, y := across(row)*float64(2*width-1), (1-fraction(value, d.value(low, s.y), d.value(high, s.y)))*float64(4*height-1)
		if !joined {
			x0, y0 = x, y
		}
		steps := math.Ceil(max(1, math.Abs(x-x0), math.Abs(y-y0)))
		for step := 0.0; step <= steps; step++ {
			dot(int(math.Round(x0+(x-x0)*step/steps)), int(math.Round(y0+(y-y0)*step/steps)))
		}
		x0, y0, joined = x, y, true
	}
	return grid
}
