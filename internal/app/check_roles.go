package app

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"wenshu/internal/catalog"
	"wenshu/internal/fault"
	"wenshu/internal/lang"
	"wenshu/internal/sql/bind"
	"wenshu/internal/sql/policy"
)

// checkPolicy tests the rules against the source's tables, and says what each role reads there.
// It reports whether the masks for everyone fit, since no query on their tables can run if not.
func (c *checker) checkPolicy(tables *catalog.Catalog) bool {
	p := c.app.project.Policy
	problems, reaches := p.Check(c.source, bind.Env{Catalog: tables, Zone: c.app.project.Calendar.Zone(), Now: time.Now()})
	c.Problems = append(c.Problems, problems...)
	list := func(names []string) string { return cmp.Or(strings.Join(names, ", "), "-") }
	for _, r := range reaches {
		c.report.Passed = append(c.report.Passed, lang.Textf("role %s: some rows of %s; all rows of %s",
			"角色 %s：可读部分行的表：%s；可读全部行的表：%s", r.Role, list(r.Limited), list(r.Whole)))
	}
	return !slices.ContainsFunc(p.Masks, func(mask policy.Rule) bool {
		return slices.ContainsFunc(problems, func(found fault.Problem) bool { return found.Place == mask.Place })
	})
}
