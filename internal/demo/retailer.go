package demo

import (
	_ "embed"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

//go:embed retailer.yaml
var retailerYAML string

// retailer is retailer.yaml, whose comments explain the fields.
type retailer struct {
	Regions    []struct{ Name, Manager string }
	Stores     []*store
	Warehouses []struct {
		Name, Region, City string
		Lacks              []string
	}
	Catalogue struct {
		Categories []*category
		Launches   map[string]time.Time
		Unsold     []string
		Costly     float64
	}
	Members struct {
		Daily           int
		Surnames, Given string
		Industries      odds[string]
		Levels          odds[int]
		Appetite        map[int]float64
		Elsewhere       []place
	}
	Traffic traffic
	Orders  struct {
		Channels          []channel
		Hours             struct{ Online, Offline odds[int] }
		Units             struct{ Usual, Costly odds[int] }
		Lines, Shipping   odds[int]
		Payments, Reasons odds[string]
		Budget            float64
	}
	Stockout struct {
		Ago              int
		Region, Category string
		Share            float64
	}
	Defect struct {
		Ago           int
		Brand, Reason string
		Share         float64
	}
}

type place struct{ Province, City string }

type store struct {
	id                 int
	Name, Region, Type string
	Place              place `yaml:",inline"`
	Weight             float64
	Opened, Closed     time.Time
}

type category struct {
	Name                  string
	Weight, Cost, Refunds float64
	Brands                []string
	Subcategories         []*subcategory
}

type subcategory struct {
	Name, Unbranded string
	Price           float64
	Peak            []time.Month
}

type channel struct {
	Code                  string
	Weight, Gain, Cancels float64
	Offline               bool
}

// readRetailer panics if the embedded file is malformed, which any test would show.
func readRetailer() retailer {
	var r retailer
	decoder := yaml.NewDecoder(strings.NewReader(retailerYAML))
	decoder.KnownFields(true)
	if err := decoder.Decode(&r); err != nil {
		panic(err)
	}
	return r
}

// weightOn returns the store's draw on day: none unless it is open.
func (s *store) weightOn(day time.Time) float64 {
	if day.Before(s.Opened) || !s.Closed.IsZero() && day.After(s.Closed) {
		return 0
	}
	return s.Weight
}
