package disclose

import (
	"regexp"
	"slices"
	"strings"

	"wenshu/internal/catalog"
	"wenshu/internal/link"
	"wenshu/internal/search"
	"wenshu/internal/skill"
	"wenshu/internal/table"
)

var (
	// These read a name or a comment as its words with spaces between them.
	personalName = regexp.MustCompile(`phone|passw|passport|e ?mail|address|secret|credential|api ?key|birth ?da|of birth|` +
		`\b(mobile|tel|cell|fax|mail|addr|street|pwd|pass|pin|salt|hash|tokens?|cookie|session|otp|ssn|iban|cvv|dob|ip|imei|sfz|sfzh|sjh|sjhm|lxdh|mima|dizhi|(open|union) ?id)\b|` +
		`\b(id ?(card|no|num|number)|(card|account|acct|cert|licen[cs]e|tax) ?(no|num|number)|(national|tax) ?id|identity|social security|(private|access|license) ?key|(credit|bank) ?card)\b|` +
		`手机号|^手机$|电话|联系方式|传真|邮箱|邮件|地址|住址|身份证|证件号|护照|密码|口令|密钥|秘钥|令牌|卡号|账号|帐号|微信号|生日|出生日期`)
	kindName   = regexp.MustCompile(`(\b(type|kind|status|brand|model|os|category|verified)|类型|状态|品牌|型号)$`) // of such things, as phone_brand is
	dateName   = regexp.MustCompile(`date|time|\b(day|month|period|dt|ds|ts|ymd|ym|rq|at|on)\b|日期|时间|月份|年月`)
	personName = regexp.MustCompile(`\b((first|last|middle|full|given|family|real|nick|user|customer|client|member|patient|employee|contact) ?name|[fl]name|surname)\b|姓名|昵称|联系人|收件人|收货人`)

	personalValue = regexp.MustCompile(`[\w.+-]+@[\w-]+\.\w+` + // email
		`|(^|\D)1[3-9]\d[ -]?\d{4}[ -]?\d{4}($|\D)|\+\d[\d ()-]{7,}|\(?\b\d{3}\)?[ .-]\d{3}[ .-]\d{4}\b|\b0\d{2,3}-\d{7,8}\b` + // phone
		`|\b\d{15,19}[xX]?\b|\b\d{3}-\d\d-\d{4}\b|\b(\d{4}[ -]){3}\d{4}\b` + // identity or card number
		`|\b(\d{1,3}\.){3}\d{1,3}\b|://\S+:\S+@` + // network address, or a URL with a password
		`|^\$\w{1,8}\$|\b[0-9a-fA-F]{32,}\b|\beyJ[\w-]{10}|\b(sk|pk|ghp|xox[bp])[-_][\w-]{12}|\bAKIA\w{12}|PRIVATE KEY` + // hash, token or key
		`|[路街巷弄道]\d+号|\d+(栋|幢|单元|室)|^\d+ (\w+ )+(?i:street|st|road|rd|avenue|ave|lane|drive|blvd)\b`) // street address
)

func labelled(c catalog.Column, pattern *regexp.Regexp) bool {
	// A comment names the column first. What follows may be about anything.
	label := c.Comment
	if end := strings.IndexAny(label, ",，:：;；。(（"); end >= 0 {
		label = label[:end]
	}
	return pattern.MatchString(strings.Join(search.Words(c.Name), " ")) || pattern.MatchString(strings.Join(search.Words(label), " "))
}

func privateName(c catalog.Column) bool {
	return c.Type == table.Text && labelled(c, personalName) && !kindName.MatchString(strings.Join(search.Words(c.Name), " "))
}

// namesPeople reports whether a column's values are shown only to a question that says them.
func namesPeople(c catalog.Column) bool { return labelled(c, personName) }

func privateValue(v string) bool {
	return strings.ContainsAny(v, "0123456789@$_-") && personalValue.MatchString(v)
}

// Shareable returns a column's values without those that look personal or secret.
// If a tenth of them do, the rest are likely to be of a kind that no pattern knows, and none is returned.
func Shareable(c link.Column) link.Column {
	all := c.Values[:min(len(c.Values), maxIndexed)]
	kept := slices.DeleteFunc(slices.Clone(all), privateValue)
	if 10*(len(all)-len(kept)) >= len(all) {
		return link.Column{}
	}
	return link.Column{Values: kept, Complete: c.Complete && len(kept) == len(c.Values)}
}

// Wanted is the columns of a table whose values are worth reading.
type Wanted struct {
	Table   *catalog.Table
	Columns []string
	Role    *skill.Table // whose filter says which rows exist; nil if there is none
}

// ToSample returns the columns of a source that no dimension covers and that may be shown,
// those of skills' tables first. They hold text, or integers that may spell dates.
func ToSample(model *skill.Model, s Source) []Wanted {
	l := newLibrary(model)
	l.addRelations(s)
	l.addDimensions(nil)
	covered := map[*column]bool{}
	for _, d := range model.Dimensions {
		for _, e := range d.Exprs {
			covered[l.columnOf(e)] = covered[l.columnOf(e)] || len(d.Exprs) == 1 || d.Codes != nil
		}
	}
	var declared, others []Wanted
	for _, r := range l.relations {
		w := Wanted{Table: r.table}
		for _, c := range r.columns {
			dated := c.Type == table.Int && labelled(c.Column, dateName) && !labelled(c.Column, personalName)
			if (c.Type == table.Text || dated) && !c.private && !covered[c] && c.Form != catalog.Enum && c.Form != catalog.UUID {
				w.Columns = append(w.Columns, c.Name)
			}
		}
		if len(r.roles) == 1 {
			w.Role = r.roles[0]
		}
		switch {
		case w.Columns == nil || r.query != "":
		case r.roles != nil:
			declared = append(declared, w)
		default:
			others = append(others, w)
		}
	}
	return append(declared, others...)
}
