package cli_test

import (
	"crypto/rand"
	"net/url"
	"os"
	"strings"
	"testing"

	"wenshu/internal/app"
	"wenshu/internal/app/apptest"
	"wenshu/internal/testdb"
)

func TestCheckListsProtections(t *testing.T) {
	holds(t, run(t, shop(t), "", "check").out, "the engine refuses writes; wenshu stops a query after", "no cost estimate")

	address, role := testdb.Postgres(t), "reader_"+strings.ToLower(rand.Text())
	p := apptest.Shop(t, address, "CREATE ROLE "+role+" LOGIN PASSWORD 'p'", "GRANT SELECT ON stores, sales TO "+role)
	defer testdb.Exec(t, os.Getenv("WENSHU_TEST_POSTGRES"), "DROP ROLE "+role)
	defer testdb.Exec(t, address, "DROP OWNED BY "+role)
	p.Write("wenshu.yaml", "sources:\n  shop: {url: '${SHOP_URL}', max_cost: 1, max_concurrent: 3}\n")
	holds(t, run(t, p, "", "check").out, "the engine refuses writes; the engine stops a query after 10s", "3 queries at once; an estimated cost of at most 1\n", "can write")
	holds(t, ask(t, p, "上个月销售额").Text, "缩短时间范围", "max_cost")

	u, _ := url.Parse(address)
	u.User = url.UserPassword(role, "p")
	p.Vars["SHOP_URL"] = u.String()
	if o := run(t, p, "", "check"); o.status != 0 || strings.Contains(o.out, "can write") {
		t.Errorf("an account that only reads: %+v", o)
	}
}

func TestCachedAnswerShowsItsTime(t *testing.T) {
	p := shop(t)
	twice := func() (first, second app.Answer) {
		one, two, _ := strings.Cut(run(t, p, "revenue last month\nrevenue last month\n", "ask", "--json", now).out, "\n")
		return decode[app.Answer](t, one), decode[app.Answer](t, two)
	}
	first, second := twice()
	if !first.CachedAt.IsZero() || second.CachedAt.IsZero() || first.Text != second.Text {
		t.Errorf("%+v, then %+v", first, second)
	}
	holds(t, strings.Join(second.Notes, "\n"), "A cached result, read at 20")

	p.Write("wenshu.yaml", "sources:\n  shop: {url: '${SHOP_URL}', cache: 0s}\n")
	if _, second = twice(); second.Status != app.Answered || !second.CachedAt.IsZero() {
		t.Errorf("with no cache: %+v", second)
	}
}
