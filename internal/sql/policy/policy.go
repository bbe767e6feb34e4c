// Package policy decides what a user may run. A source runs only an Approved
// statement and only Authorize fills one, so no query can go round it.
package policy

import (
	"slices"

	"wenshu/internal/fault"
	"wenshu/internal/sql/ast"
	"wenshu/internal/sql/bind"
)

// admin is the built-in role that may read everything.
const admin = "admin"

// User is who asks.
type User struct {
	Name  string
	Roles []string
	Attrs map[string]string
}

// Operator is the person who runs wenshu on this machine.
var Operator = User{Name: "operator", Roles: []string{admin}}

// Approved is a statement that one user may run. Its zero value is refused.
type Approved struct{ statement *bind.Statement }

// Statement returns what was approved, or a Denied fault if nothing was.
func (a Approved) Statement() (*bind.Statement, error) {
	if a.statement == nil {
		return nil, fault.New(fault.Denied, "the query was not authorised", "查询未经授权")
	}
	return a.statement, nil
}

// Authorize binds query to what user may see. Binding is part of it because
// even an error about a name would tell what exists.
func Authorize(user User, query *ast.Select, env bind.Env) (Approved, error) {
	if !slices.Contains(user.Roles, admin) {
		return Approved{}, fault.New(fault.Denied,
			"you have no role that may read this data; ask an administrator", "你没有可读取这些数据的角色；请联系管理员")
	}
	statement, err := bind.Bind(query, env)
	return Approved{statement}, err
}
