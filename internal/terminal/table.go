package terminal

import (
	"fmt"
	"io"
	"slices"
	"strings"
)

const (
	gap          = "  "
	minTextWidth = 16 // text is not wrapped narrower than this
)

// column is a title and the cells below it.
type column struct {
	texts []string
	right bool
	width int
}

// Table writes cells under their titles, within width if that is positive. Text
// wraps, but right-aligned cells and runs of digits never do. Columns that do not
// fit continue in a table below, which repeats the leading text columns.
func Table(w io.Writer, titles []string, cells [][]string, rightAlign []bool, width int) {
	columns := make([]*column, len(titles))
	for i, title := range titles {
		c := &column{texts: []string{Clean(title)}, right: i < len(rightAlign) && rightAlign[i]}
		for _, row := range cells {
			c.texts = append(c.texts, Clean(row[i]))
		}
		c.width, columns[i] = widest(c.texts), c
	}
	var out strings.Builder
	for i, block := range fit(columns, width) {
		if i > 0 {
			out.WriteByte('\n')
		}
		rules := make([]string, len(block))
		for j, c := range block {
			rules[j] = strings.Repeat("─", c.width)
		}
		writeRow(&out, block, 0)
		fmt.Fprintln(&out, strings.Join(rules, gap))
		for row := range cells {
			writeRow(&out, block, row+1)
		}
	}
	fmt.Fprint(w, out.String())
}

func span(columns []*column) int {
	width := -len(gap)
	for _, c := range columns {
		width += len(gap) + c.width
	}
	return width
}

// fit narrows the columns, widest first, and deals them into blocks of at most width.
func fit(columns []*column, width int) (blocks [][]*column) {
	if len(columns) == 0 {
		return nil
	}
	if width <= 0 || span(columns) <= width {
		return [][]*column{columns}
	}
	narrowest := map[*column]int{}
	for _, c := range columns {
		narrowest[c] = c.narrowest()
		c.width = max(min(c.width, width), narrowest[c])
	}
	for span(columns) > width {
		c := slices.MaxFunc(columns, func(a, b *column) int { return (a.width - narrowest[a]) - (b.width - narrowest[b]) })
		if c.width == narrowest[c] {
			break
		}
		c.width--
	}
	labels := 0
	for labels < len(columns)-1 && !columns[labels].right && span(columns[:labels+1]) <= width/2 {
		labels++
	}
	block := slices.Clone(columns[:labels])
	for _, c := range columns[labels:] {
		if len(block) > labels && span(block)+len(gap)+c.width > width {
			blocks, block = append(blocks, block), slices.Clone(columns[:labels])
		}
		block = append(block, c)
	}
	return append(blocks, block)
}

// narrowest returns the least width that the column can be wrapped to.
func (c *column) narrowest() int {
	wrapped, width := c.texts, min(c.width, minTextWidth)
	if c.right {
		halfTitle := min(widest(c.texts[:1])/2+1, minTextWidth) // so that a title takes about two lines
		wrapped, width = c.texts[:1], min(c.width, max(halfTitle, widest(c.texts[1:])))
	}
	for _, text := range wrapped {
		width = max(width, widest(wrap(text, 1)))
	}
	return width
}

func writeRow(out *strings.Builder, block []*column, row int) {
	lines, height := make([][]string, len(block)), 0
	for i, c := range block {
		lines[i] = wrap(c.texts[row], c.width)
		height = max(height, len(lines[i]))
	}
	for n := range height {
		parts := make([]string, len(block))
		for i, c := range block {
			if n < len(lines[i]) {
				parts[i] = lines[i][n]
			}
			if c.right {
				parts[i] = ruler.FillLeft(parts[i], c.width)
			} else {
				parts[i] = ruler.FillRight(parts[i], c.width)
			}
		}
		fmt.Fprintln(out, strings.TrimRight(strings.Join(parts, gap), " "))
	}
}
