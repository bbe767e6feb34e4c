package demo

import (
	"math"
	"slices"
)

// writeInventory takes a snapshot at each month's end, and daily in the last day's month.
func (g *generator) writeInventory() {
	const soldOut = 0.02
	warehouses, snapshots := g.sheet("warehouses"), g.sheet("inventory_snapshots")
	for i, w := range g.Warehouses {
		warehouses.add(number(i+1), w.Name, w.Region, w.City)
	}
	for day := range days(firstDay, g.last) {
		if !isMonthEnd(day) && day.Before(monthOf(g.last)) {
			continue
		}
		d := aSnapshot.roll(serial(day))
		// Warehouses stock up on the eve of a promotion.
		cover := g.Traffic.lift(day.Add(oneDay))
		for i, w := range g.Warehouses {
			for _, p := range g.products {
				if day.Before(p.launched) || slices.Contains(w.Lacks, p.subcategory.Name) {
					continue
				}
				units := int(usualStock(i, p) * cover * d.between(0.7, 1.3))
				if d.chance(soldOut) || g.outOfStock(w.Region, p, day) {
					units = 0
				}
				snapshots.add(date(day), number(i+1), number(p.id), number(units))
			}
		}
	}
}

func usualStock(warehouse int, p *product) float64 {
	d := aShelf.roll(p.id*100 + warehouse)
	if p.costly {
		return d.between(8, 30)
	}
	return d.between(30, 120)
}

// writeTargets sets each month's targets from the traffic expected, as a company
// would beforehand. So they are for the whole month, and ignore the stock-out.
func (g *generator) writeTargets() {
	targets := g.sheet("sales_targets")
	for month := firstDay; !month.After(g.thisMonth); month = month.AddDate(0, 1, 0) {
		orders := map[string]float64{}
		for day := range days(month, month.AddDate(0, 1, -1)) {
			perWeight := g.Traffic.orders(day) / g.storesOn(day).total
			for _, s := range g.Stores {
				orders[s.Region] += perWeight * s.weightOn(day)
			}
		}
		d := aMonthOfTargets.roll(serial(month))
		for _, r := range g.Regions {
			thousands := math.Round(orders[r.Name] * g.Orders.Budget * d.between(0.96, 1.04) / 1000)
			targets.add(date(month), r.Name, fen(thousands*1000*100).String())
		}
	}
}
