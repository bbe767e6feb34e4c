package demo

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"
)

// generator writes the retailer's history up to the end of the day last.
type generator struct {
	retailer
	book
	last      time.Time
	thisMonth time.Time // as of the day after last, when questions are asked
	products  []*product

	customers, orders, items, refunds *sheet
	members                           odds[member] // those signed up so far, oldest first
}

// generate returns every table. It fails only if ctx ends.
func generate(ctx context.Context, last time.Time) (book, error) {
	g := &generator{retailer: readRetailer(), last: last, thisMonth: monthOf(last.Add(oneDay))}
	g.writeStores()
	g.writeProducts()
	g.writeInventory()
	g.writeTargets()

	g.customers, g.orders = g.sheet("customers"), g.sheet("orders")
	g.items, g.refunds = g.sheet("order_items"), g.sheet("refunds")
	for day := range days(firstSignup, last) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		// Orders come first, so that nobody buys before signing up.
		if !day.Before(firstDay) {
			g.writeOrders(day)
		}
		g.writeSignups(day)
	}
	return g.book, nil
}

// writeStores leaves out what has not happened by the last day: an opening or a closure.
func (g *generator) writeStores() {
	regions, stores := g.sheet("regions"), g.sheet("stores")
	for _, r := range g.Regions {
		regions.add(r.Name, r.Manager)
	}
	for i, s := range g.Stores {
		s.id = i + 1
		if s.Opened.IsZero() {
			s.Opened = aStore.roll(s.id).dayBefore(firstSignup, 5*365)
		}
		closed := null
		if !s.Closed.IsZero() && !s.Closed.After(g.last) {
			closed = date(s.Closed)
		}
		if !s.Opened.After(g.last) {
			stores.add(number(s.id), s.Name, s.Region, s.Place.Province, s.Place.City, s.Type, date(s.Opened), closed)
		}
	}
}

func (g *generator) storesOn(day time.Time) odds[*store] {
	return weigh(g.Stores, func(s *store) float64 { return s.weightOn(day) })
}

type product struct {
	id          int
	brand       string
	category    *category
	subcategory *subcategory
	price       fen
	costly      bool
	launched    time.Time
	weight      float64
}

// weightOn returns the demand for the product on day.
func (p *product) weightOn(day time.Time) float64 {
	const inSeason, outOfSeason = 1.9, 0.6
	switch {
	case day.Before(p.launched):
		return 0
	case p.subcategory.Peak == nil:
		return p.weight
	case slices.Contains(p.subcategory.Peak, day.Month()):
		return p.weight * inSeason
	}
	return p.weight * outOfSeason
}

func (g *generator) writeProducts() {
	products := g.sheet("products")
	for _, c := range g.Catalogue.Categories {
		for _, s := range c.Subcategories {
			for _, brand := range c.Brands {
				g.writeProduct(products, brand+s.Name, &product{brand: brand, category: c, subcategory: s})
			}
			if s.Unbranded != "" {
				g.writeProduct(products, s.Unbranded, &product{brand: null, category: c, subcategory: s})
			}
		}
	}
}

// writeProduct gives p its id, price, launch and demand.
func (g *generator) writeProduct(products *sheet, name string, p *product) {
	p.id = len(g.products) + 1
	g.products = append(g.products, p)

	d := aProduct.roll(p.id)
	yuan := math.Round(p.subcategory.Price*d.between(0.75, 1.3)/10)*10 - 1
	p.price, p.costly = fen(yuan*100), yuan > g.Catalogue.Costly
	cost := fen(float64(p.price) * p.category.Cost * d.between(0.9, 1.08))
	if p.launched = g.Catalogue.Launches[name]; p.launched.IsZero() {
		p.launched = d.dayBefore(firstDay, 2*365)
	}
	if !slices.Contains(g.Catalogue.Unsold, name) {
		p.weight = p.category.Weight * d.between(0.6, 1.4)
	}
	if !p.launched.After(g.last) {
		products.add(number(p.id), name, p.category.Name, p.subcategory.Name, p.brand, p.price.String(), cost.String(), date(p.launched))
	}
}

type member struct {
	id   int
	home *store
}

func (g *generator) writeSignups(day time.Time) {
	const noPhone, livesAway, livesFarAway = 0.03, 0.1, 0.08
	m, d, stores := &g.Members, aDayOfSignups.roll(serial(day)), g.storesOn(day)
	surnames, given := []rune(m.Surnames), []rune(m.Given)

	clocks := make([]time.Duration, m.Daily/2+d.IntN(m.Daily+1))
	for i := range clocks {
		clocks[i] = d.within(oneDay)
	}
	slices.Sort(clocks)
	for _, clock := range clocks {
		c := member{id: len(g.members.values) + 1, home: stores.pick(d)}
		name := string([]rune{oneOf(d, surnames), oneOf(d, given), oneOf(d, given)})
		// A multiplier prime to ten keeps the numbers distinct.
		phone := fmt.Sprintf("154%08d", c.id*61_803_399%100_000_000)
		if d.chance(noPhone) {
			phone = null
		}
		lives := c.home.Place
		if d.chance(livesAway) {
			lives = stores.pick(d).Place
		} else if d.chance(livesFarAway) {
			lives = oneOf(d, m.Elsewhere)
		}
		level := m.Levels.pick(d)
		g.members.add(c, m.Appetite[level]*math.Exp(0.8*d.NormFloat64()))
		g.customers.add(number(c.id), name, phone, m.Industries.pick(d), number(level), lives.Province, lives.City, timestamp(day.Add(clock)))
	}
}
