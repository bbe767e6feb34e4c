// Package policy decides what a user may run. A source runs only an Approved
// statement and only Authorize fills one, so no query can go round it.
//
// A query is never searched for what it must not do. It is bound to a catalog
// that lacks the user's hidden tables, and each table that it names is replaced
// by a scan of the permitted rows and columns, with masks applied. Scans are
// bound apart from the query, against the tables as stored.
package policy

import (
	"slices"

	"wenshu/internal/fault"
	"wenshu/internal/sql/ast"
	"wenshu/internal/sql/bind"
)

// Admin is the built-in role. Only the masks that hold for everyone limit it.
const Admin = "admin"

// User is who asks.
type User struct {
	Name  string
	Roles []string
	Attrs map[string]string
}

// Operator is the person who runs wenshu on this machine.
var Operator = User{Name: "operator", Roles: []string{Admin}}

// IsAdmin reports whether u has the built-in role.
func (u User) IsAdmin() bool { return slices.Contains(u.Roles, Admin) }

// Policy is a project's roles, over the tables that its skills declare. It is never changed once built.
type Policy struct {
	Tables []*Table
	Roles  []*Role
	Masks  []Rule // for everyone
	Digest string // changes when any rule does
}

// Table is a table as a skill declares it. Several may be one table of the database.
type Table struct {
	Name, Source string
	From         ast.Source // an *ast.Table, or an *ast.Derived that is Defined
	Filter       ast.Expr
	Joins        []Join
}

// Join leads from many rows to at most one.
type Join struct {
	To            *Table
	Columns, Keys []ast.Expr
}

// Role is what its users may read.
type Role struct {
	Name    string
	Skills  []string
	Tables  []*Table
	Rows    []Rule // Expr is the condition that a row must pass
	Columns []Rule // Expr is the column's mask, or nil if it is hidden
}

// Rule restricts the rows of a table, or one of its columns.
type Rule struct {
	Table  *Table
	Column string
	Expr   ast.Expr
	Place  fault.Place
}

// RolesOf returns the roles of a user who is no administrator, or a Denied fault if one is unknown.
func (p *Policy) RolesOf(u User) ([]*Role, error) {
	if len(u.Roles) == 0 {
		return nil, fault.New(fault.Denied, "you have no role that may read this data; ask an administrator", "你没有可读取这些数据的角色；请联系管理员")
	}
	var roles []*Role
	for _, name := range u.Roles {
		i := slices.IndexFunc(p.Roles, func(r *Role) bool { return r.Name == name })
		if i < 0 {
			return nil, fault.New(fault.Denied, "wenshu.yaml has no role %.60q; ask an administrator", "wenshu.yaml 中没有角色 %.60q；请联系管理员", name)
		}
		roles = append(roles, p.Roles[i])
	}
	return roles, nil
}

// Approved is a statement that one user may run. Its zero value is refused.
type Approved struct {
	Scope     Scope
	statement *bind.Statement
}

// Statement returns what was approved, or a Denied fault if nothing was.
func (a Approved) Statement() (*bind.Statement, error) {
	if a.statement == nil {
		return nil, fault.New(fault.Denied, "the query was not authorised", "查询未经授权")
	}
	return a.statement, nil
}

// Scope says how a policy changed what a statement reads.
type Scope struct {
	Limited bool // a row rule applies
	Masked  bool // a masked column is used
}

// Scrub removes the database's own words from the error of a statement that a
// policy changed, since they may quote a stored value. They remain its cause.
func (s Scope) Scrub(err error) error {
	if s == (Scope{}) || !fault.Is(err, fault.QueryFailed) {
		return err
	}
	return fault.New(fault.QueryFailed,
		"the database could not run the query, and its message is withheld because the data is restricted; check casts, formats, and subqueries that must give one row",
		"数据库无法执行查询；因数据受权限限制，不显示其错误信息；请检查类型转换、格式，以及只能返回一行的子查询").Because(err)
}

// Authorize binds a query on a source to what user may see. Binding is part of it
// because even an error about a name would tell what exists. A nil policy has no roles.
func (p *Policy) Authorize(user User, source string, query *ast.Select, env bind.Env) (Approved, error) {
	if p == nil {
		p = &Policy{}
	}
	g, err := p.guard(user, source, env)
	if err != nil {
		return Approved{}, err
	}
	return g.authorize(query)
}

func (g *guard) authorize(query *ast.Select) (Approved, error) {
	statement, err := bind.Bind(query, g.env())
	if err != nil {
		return Approved{}, err
	}
	a := Approved{statement: statement}
	if g.scans > 0 {
		a.Scope.Limited, a.Scope.Masked = statement.Seal()
	}
	statement.Tables = append(statement.Tables, g.read...)
	return a, nil
}
