package narrate

import (
	"strings"

	"wenshu/internal/lang"
	"wenshu/internal/skill"
)

// symbols are the currency signs that are written before a number.
const symbols = "¥￥$€£"

// englishUnits translates Chinese units. Those that only count have no English.
var englishUnits = map[string]string{
	"元": "¥", "人民币": "¥", "美元": "$", "欧元": "€", "英镑": "£", "港元": "HKD", "港币": "HKD", "日元": "JPY",
	"克": "g", "千克": "kg", "公斤": "kg", "吨": "t", "米": "m", "千米": "km", "公里": "km", "吨公里": "t·km",
	"平方米": "m²", "立方米": "m³", "升": "L", "毫升": "mL", "千瓦": "kW", "千瓦时": "kWh",
	"秒": "seconds", "分钟": "minutes", "小时": "hours", "天": "days", "日": "days", "周": "weeks", "月": "months", "个月": "months",
	"年": "years", "岁": "years", "倍": "times", "百分点": "percentage points",
	"人次": "",
}

// measureWords are the Chinese words that stand between a number and the noun that it counts.
const measureWords = "个件单笔人位名户家次台张条份只辆间套部本支双项起票批例座架艘门款种篇场"

// englishMultiples translates the start of a unit such as 万元.
var englishMultiples = [][2]string{
	{"万亿", "trillion"}, {"十亿", "billion"}, {"千万", "× 10 million"}, {"百万", "million"}, {"亿", "× 100 million"}, {"万", "× 10,000"}, {"千", "thousand"},
}

// unitOf returns a metric's unit in a language. A unit with no translation stays as it is.
func unitOf(m *skill.Metric, in lang.Lang) string {
	if in == lang.Zh || !hasHan(m.Unit) {
		return m.Unit
	}
	if m.IsCount() {
		return ""
	}
	above, below, _ := strings.Cut(m.Unit, "/")
	unit := englishUnit(above)
	if per := strings.TrimSuffix(englishUnit(below), "s"); per != "" {
		return strings.TrimSpace(unit + " per " + per)
	}
	return unit
}

func englishUnit(unit string) string {
	if english, ok := englishUnits[unit]; ok || strings.Contains(measureWords, unit) {
		return english
	}
	for _, m := range englishMultiples {
		if base, ok := strings.CutPrefix(unit, m[0]); ok {
			sign, rest := splitSign(englishUnit(base))
			return joined([]string{sign, m[1], rest}, " ")
		}
	}
	return unit
}

// splitSign parts a unit into what goes before the number and what goes after.
func splitSign(unit string) (sign, rest string) {
	rest = strings.TrimLeft(unit, symbols)
	return unit[:len(unit)-len(rest)], strings.TrimSpace(rest)
}

// withUnit writes a number, its multiple and its unit: -¥1.20 million, 94.68 万元.
func withUnit(number, multiple, unit string) string {
	sign, rest := splitSign(unit)
	if magnitude, negative := strings.CutPrefix(number, "-"); negative {
		sign, number = "-"+sign, magnitude
	}
	if hasHan(multiple) && hasHan(rest) {
		multiple, rest = "", multiple+rest
	}
	return joined([]string{sign + number, multiple, rest}, " ")
}
