package parse

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/duckdb/duckdb-go/v2"

	"wenshu/internal/fault"
)

// serializer opens an empty DuckDB that can reach no file, on first use.
var serializer = sync.OnceValues(func() (*sql.Stmt, error) {
	connector, err := duckdb.NewConnector("?threads=1&enable_external_access=false"+
		"&autoinstall_known_extensions=false&autoload_known_extensions=false&lock_configuration=true", nil)
	if err != nil {
		return nil, err
	}
	return sql.OpenDB(connector).PrepareContext(context.Background(),
		"SELECT json_serialize_sql($1::varchar, skip_null := true, skip_empty := true)::varchar")
})

// text is the SQL as DuckDB gets it: the tokens with a space after each.
type text struct {
	sql    string
	tokens []token
	starts []int // the offset of each token in sql
}

func spell(tokens []token) text {
	var b strings.Builder
	starts := make([]int, len(tokens))
	for i, t := range tokens {
		starts[i] = b.Len()
		b.WriteString(t.String())
		b.WriteByte(' ')
	}
	return text{b.String(), tokens, starts}
}

// from returns the tokens from the one at a byte offset on; none if it is past the end.
func (t text) from(offset uint64) []token {
	if offset >= uint64(len(t.sql)) {
		return nil
	}
	i, _ := slices.BinarySearch(t.starts, int(offset)+1)
	return t.tokens[i-1:]
}

// reply is what json_serialize_sql returns.
type reply struct {
	Statements []statement `json:"statements"`
	Error      bool        `json:"error"`
	Type       string      `json:"error_type"`
	Subtype    string      `json:"error_subtype"`
	Message    string      `json:"error_message"`
	Position   *int        `json:"position,string"` // in characters
}

// serialize returns DuckDB's tree of t.
func (t text) serialize() (*node, error) {
	stmt, err := serializer()
	if err != nil {
		return nil, fault.From(fmt.Errorf("open the SQL parser: %w", err))
	}
	var tree string
	if err := stmt.QueryRow(t.sql).Scan(&tree); err != nil {
		return nil, invalid(err)
	}
	decoder := json.NewDecoder(strings.NewReader(tree))
	decoder.DisallowUnknownFields()
	var r reply
	if err := decoder.Decode(&r); err != nil {
		if field, ok := strings.CutPrefix(err.Error(), "json: unknown field "); ok {
			return nil, unsupported(0, construct(strings.Trim(field, `"`)))
		}
		return nil, invalid(err)
	}
	if r.Error || len(r.Statements) != 1 {
		return nil, t.refusal(r)
	}
	return r.Statements[0].Node, nil
}

func (t text) refusal(r reply) error {
	switch {
	case strings.HasPrefix(r.Message, "Only SELECT"), strings.Contains(r.Message, "needs a SELECT"):
		return fault.New(fault.Unsupported, "only SELECT is allowed: wenshu never writes", "只允许 SELECT：问数不会写入数据")
	case strings.HasPrefix(r.Message, "Max expression depth"), strings.HasPrefix(r.Message, "memory exhausted"):
		return tooComplex()
	case strings.HasPrefix(r.Message, "syntax error") && r.Position != nil:
		characters := []rune(t.sql)
		before := string(characters[:min(max(*r.Position, 0), len(characters))])
		if rest := t.from(uint64(len(before))); len(rest) > 0 {
			return syntaxError(rest[0])
		}
		return syntaxError(token{pos: t.tokens[len(t.tokens)-1].pos, added: true})
	}
	return fault.New(fault.Syntax, "the SQL is not valid: %.200q", "SQL 无效：%.200q", r.Message)
}

func invalid(cause error) error {
	return fault.New(fault.Syntax,
		"the SQL cannot be read; write it as a plain SELECT", "无法解析该 SQL；请写成普通的 SELECT").Because(cause)
}
