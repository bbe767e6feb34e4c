package metric

import (
	"time"

	"wenshu/internal/fault"
	"wenshu/internal/period"
	"wenshu/internal/sql/ast"
)

func (p *Plan) checkAverage() error {
	unit := p.Query.Average
	switch {
	case unit == "":
		return nil
	case p.Range.Days() == 0:
		return fault.New(fault.NeedsPeriod, "over which period should the average be taken?", "要算哪个期间的平均？")
	case p.Range.Days() > maxBuckets:
		return badQuery("an average spans at most %d days", "求平均的期间最多 %d 天", maxBuckets)
	case !p.isWhole(p.Range, unit) || p.Grain != "" && !p.nests(unit, p.Grain):
		return unanswerable("%s is not made of whole, finished %ss; ask for the daily average, or for whole ones", "%[1]s不是由已结束的完整周期组成；请改问日均，或换成完整的期间", p.Period.Label, unit)
	}
	return nil
}

// divisor returns the number of days, weeks or months that an average is taken over.
func (p *Plan) divisor() ast.Expr {
	counts := map[time.Time]int{}
	var starts []time.Time
	for _, day := range p.buckets(p.Range, p.Query.Average) {
		var start time.Time
		if p.Grain != "" {
			start = p.calendar.Floor(day, p.Grain)
		}
		if _, seen := counts[start]; !seen {
			starts, counts[start] = append(starts, start), 0
		}
		if p.Query.Average != period.Day || p.Query.Days.holds(day) {
			counts[start]++
		}
	}
	perBucket := &ast.Case{Else: ast.Int(counts[starts[0]])}
	for _, start := range starts {
		if counts[start] != counts[starts[0]] {
			perBucket.Whens = append(perBucket.Whens, ast.When{If: ast.Fn("=", column(TimeKey), ast.Date(start)), Then: ast.Int(counts[start])})
		}
	}
	if perBucket.Whens == nil {
		return perBucket.Else
	}
	return perBucket
}
