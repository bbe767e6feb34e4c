package period

import (
	"strings"
	"testing"
)

func TestNumber(t *testing.T) {
	// Each key is the number, then | and the text after it.
	for marked, want := range map[string]string{
		"30|天": "30", "1,200|元": "1200", "1,200,000.50|": "1200000.5", "1|,2": "1", "2024|,2025": "2024", "2.5|": "2.5", "3|.": "3",
		"1.5万|": "15000", "3千|": "3000", "3千万|": "30000000", "2 万|": "20000", "1万5|": "15000", "1万5千|": "15000",
		"1亿2000万|": "120000000", "100万|2025年": "1000000", "5万|一单": "50000", "5|千克": "5", "5|百分点": "5",
		"200w|": "2000000", "2k|以上": "2000", "2|kg": "2", "3| weeks": "3", "1.5m|": "1500000", "1.5 million|": "1500000",
		"十|": "10", "二十|名": "20", "十五|": "15", "两百万|": "2000000", "一百零五|": "105", "两万五|": "25000", "一千二百三十四|": "1234",
		"三十万|": "300000", "一亿两千万|": "120000000", "一万零五百|": "10500", "一点五万|": "15000", "三|点": "3", "二零二五|年": "2025",
		"三|一共": "3", "零|": "0",
		"five|": "5", "twenty-two|": "22", "twenty two| stores": "22", "five| six": "5", "one hundred and five|": "105",
		"two thousand and fourteen|": "2014", "two hundred| and five hundred": "200", "five| and six": "5",
		"one hundred| and": "100", "one million two hundred thousand|": "1200000",
		"|": "0", "|万": "0", "|百分之十": "0", "|三四个": "0", "|十十": "0", "|一共": "0", "|零售": "0", "|tenant": "0", "|million": "0", "|-5": "0",
		"|" + strings.Repeat("9", maxDigits+1): "0",
	} {
		number, rest, _ := strings.Cut(marked, "|")
		if value, length := Number(number + rest); value.String() != want || length != len(number) {
			t.Errorf("Number(%q) = %s, %d; want %s, %d", number+rest, value, length, want, len(number))
		}
	}
}
