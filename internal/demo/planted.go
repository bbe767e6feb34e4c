package demo

import "time"

// outOfStock reports whether the planted stock-out keeps p from region on day.
// It lasts a calendar month and starts on the eve, so that the month's opening
// snapshot shows it as well as the closing one.
func (g *generator) outOfStock(region string, p *product, day time.Time) bool {
	s := &g.Stockout
	return region == s.Region && p.category.Name == s.Category &&
		(g.isMonthsAgo(day, s.Ago) || g.isMonthsAgo(day.Add(oneDay), s.Ago))
}

// inBadBatch reports whether p, ordered at the given time, may have the planted defect.
func (g *generator) inBadBatch(p *product, at time.Time) bool {
	return p.brand == g.Defect.Brand && g.isMonthsAgo(at, g.Defect.Ago)
}

func (g *generator) isMonthsAgo(t time.Time, n int) bool {
	return monthOf(t).AddDate(0, n, 0).Equal(g.thisMonth)
}
