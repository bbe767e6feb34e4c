package demo

import (
	"math"
	"slices"
	"time"
)

// The schema's codes for the status of an order, and of a refund.
const (
	unpaid, paid, shipped, done, cancelled = 10, 20, 30, 40, 90
	pending, refunded, rejected            = 1, 2, 3
)

// An order's id is its day and four digits. A line's id adds a digit to that,
// and a refund's adds one to the line's.
const ordersPerDay, perParent = 10_000, 10

// A market is the choices that shoppers have on one day.
type market struct {
	day      time.Time
	promoted bool
	stores   odds[*store]
	products odds[*product]
}

type order struct {
	id      int
	at      time.Time
	channel channel
	store   *store
	status  int
}

func (g *generator) writeOrders(day time.Time) {
	m := &market{
		day:      day,
		promoted: g.Traffic.lift(day) > 1,
		stores:   g.storesOn(day),
		products: weigh(g.products, func(p *product) float64 { return p.weightOn(day) }),
	}
	for i, o := range g.arrivals(day) {
		o.id = serial(day)*ordersPerDay + i + 1
		g.writeOrder(m, o)
	}
}

// arrivals returns the time and channel of each of the day's orders, earliest first.
func (g *generator) arrivals(day time.Time) []*order {
	d, lift, grown := aDayOfOrders.roll(serial(day)), g.Traffic.lift(day), g.Traffic.size(day)-1
	channels := weigh(g.Orders.Channels, func(c channel) float64 {
		if c.Offline {
			return c.Weight / lift // promotions are online
		}
		return c.Weight + c.Gain*grown
	})
	orders := make([]*order, int(math.Round(g.Traffic.orders(day)*d.between(0.88, 1.12))))
	for i := range orders {
		c, hours := channels.pick(d), &g.Orders.Hours.Online
		if c.Offline {
			hours = &g.Orders.Hours.Offline
		}
		orders[i] = &order{channel: c, at: day.Add(time.Duration(hours.pick(d))*time.Hour + d.within(time.Hour))}
	}

	// Orders in a month's first and last second show up a period with the wrong bounds.
	online := slices.DeleteFunc(slices.Clone(g.Orders.Channels), func(c channel) bool { return c.Offline })
	if day.Day() == 1 {
		orders = append(orders, &order{channel: oneOf(d, online), at: day})
	}
	if isMonthEnd(day) {
		orders = append(orders, &order{channel: oneOf(d, online), at: day.Add(oneDay - time.Second)})
	}
	slices.SortStableFunc(orders, func(a, b *order) int { return a.at.Compare(b.at) })
	return orders
}

// writeOrder writes nothing if the stock-out leaves the basket empty.
func (g *generator) writeOrder(m *market, o *order) {
	const walksIn, staysHome = 0.25, 0.8
	d := anOrder.roll(o.id)
	customer := null
	o.store = m.stores.pick(d)
	if !o.channel.Offline || !d.chance(walksIn) {
		c := g.pickMember(d)
		customer = number(c.id)
		if d.chance(staysHome) && c.home.weightOn(m.day) > 0 {
			o.store = c.home
		}
	}
	o.status = g.status(d, o)
	payment, fee := g.Orders.Payments.pick(d), null
	if o.status == unpaid || o.status == cancelled {
		payment = null
	}
	if !o.channel.Offline {
		fee = fen(g.Orders.Shipping.pick(d) * 100).String()
	}

	var basket []*product
	for range g.Orders.Lines.pick(d) {
		if p := m.products.pick(d); !slices.Contains(basket, p) {
			basket = append(basket, p)
		}
	}
	sold := false
	for i, p := range basket {
		if lost := d.chance(g.Stockout.Share); !lost || !g.outOfStock(o.store.Region, p, m.day) {
			g.writeLine(m, o, o.id*perParent+i+1, p)
			sold = true
		}
	}
	if sold {
		g.orders.add(number(o.id), customer, number(o.store.id), timestamp(o.at), number(o.status), o.channel.Code, payment, fee)
	}
}

// pickMember favours those with an appetite, and those who have just signed up.
func (g *generator) pickMember(d dice) member {
	const isNewcomer, newForDays = 0.1, 14
	if all := g.members.values; d.chance(isNewcomer) {
		return oneOf(d, all[len(all)-newForDays*g.Members.Daily:])
	}
	return g.members.pick(d)
}

// status draws once whatever the order's age, so that ageing changes nothing else.
func (g *generator) status(d dice, o *order) int {
	const neverPaid, neverShipped = 0.05, 0.002
	fate, age := d.Float64()-o.channel.Cancels, g.age(o.at)
	switch {
	case fate < 0:
		return cancelled
	case o.channel.Offline:
		return done
	case fate < neverPaid:
		return unpaid
	case age < 2 || fate < neverPaid+neverShipped:
		return paid
	case age < 6:
		return shipped
	}
	return done
}

// age returns the days from t's date to the last day.
func (g *generator) age(t time.Time) int { return int(g.last.Sub(dateOf(t)) / oneDay) }

type line struct {
	id      int
	product *product
	units   int
	amount  fen
}

func (g *generator) writeLine(m *market, o *order, id int, p *product) {
	d, units := aLine.roll(id), &g.Orders.Units.Usual
	if p.costly {
		units = &g.Orders.Units.Costly
	}
	l := line{id: id, product: p, units: units.pick(d)}
	l.amount = p.price * fen(l.units)

	discount, discounted, deepest := null, 0.35, 0.12
	if m.promoted {
		discounted, deepest = 0.85, 0.22
	}
	if d.chance(discounted) {
		off := fen(float64(l.amount) * d.between(0.03, deepest))
		discount, l.amount = off.String(), l.amount-off
	}
	g.items.add(number(id), number(o.id), number(p.id), number(l.units), p.price.String(), discount, l.amount.String())
	if o.status == shipped || o.status == done {
		g.writeRefunds(d, o, l)
	}
}

// writeRefunds may send a line back in parts, and may repeat a rejected request.
func (g *generator) writeRefunds(d dice, o *order, l line) {
	const asksAgain = 0.4
	unwanted, defective := d.chance(l.product.category.Refunds), d.chance(g.Defect.Share) && g.inBadBatch(l.product, o.at)
	if !unwanted && !defective {
		return
	}
	reason := g.Orders.Reasons.pick(d)
	if defective {
		reason = g.Defect.Reason
	}
	at, kept := o.at, l.units
	for n := 1; n < perParent; n++ {
		if at = at.Add(2*oneDay + d.within(12*oneDay)); g.age(at) < 0 {
			return
		}
		units, status := 1+d.IntN(kept), g.refundStatus(d, at)
		if defective {
			units = kept
		}
		amount := l.amount * fen(units) / fen(l.units)
		g.refunds.add(number(l.id*perParent+n), number(l.id), timestamp(at), number(status), number(units), amount.String(), reason)
		if status != rejected {
			kept -= units
		}
		if kept == 0 || !d.chance(asksAgain) {
			return
		}
	}
}

func (g *generator) refundStatus(d dice, at time.Time) int {
	const refused, stuck, slow, slowDays = 0.1, 0.01, 0.2, 5
	switch fate := d.Float64() - refused; {
	case fate < 0:
		return rejected
	case fate < stuck, fate < slow && g.age(at) < slowDays:
		return pending
	}
	return refunded
}
