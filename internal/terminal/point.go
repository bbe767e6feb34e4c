package terminal

import (
	"fmt"
	"strings"

	"github.com/mattn/go-runewidth"
)

// Point quotes the line of text around a character, counted from 1, with its number, and a mark under that character.
func Point(text string, position int) string {
	const context = 40 // characters on each side
	characters := []rune(text)
	at := min(position-1, len(characters))
	lines := strings.Split(string(characters[:at]), "\n")
	before := []rune(lines[len(lines)-1])
	after, _, _ := strings.Cut(string(characters[at:min(at+context, len(characters))]), "\n")
	start := fmt.Sprintf("  %d | %s", len(lines), Clean(string(before[max(len(before)-context, 0):])))
	return start + Clean(after) + "\n" + strings.Repeat(" ", runewidth.StringWidth(start)) + "^"
}
