package parse

import (
	"encoding/json"
	"strings"
)

// node is any node of DuckDB's tree. It lists the fields that the conversion
// reads or that carry no meaning; decoding fails on any other.
type node struct {
	Class    string  `json:"class"`
	Type     string  `json:"type"`
	Alias    string  `json:"alias"`
	Location *uint64 `json:"query_location"`
	Left     *node   `json:"left"`
	Right    *node   `json:"right"`

	// Queries and their modifiers.
	CTEs       struct{ Map []cte } `json:"cte_map"`
	Modifiers  []*node             `json:"modifiers"`
	Items      []*node             `json:"select_list"`
	From       *node               `json:"from_table"`
	Where      *node               `json:"where_clause"`
	Groups     []*node             `json:"group_expressions"`
	GroupSets  [][]int             `json:"group_sets"`
	Handling   string              `json:"aggregate_handling"`
	Having     *node               `json:"having"`
	SetOp      string              `json:"setop_type"`
	SetAll     bool                `json:"setop_all"`
	DistinctOn []*node             `json:"distinct_on_targets"`
	Orders     []order             `json:"orders"`
	Limit      *node               `json:"limit"`
	Offset     *node               `json:"offset"`

	// Sources.
	Schema        string     `json:"schema_name"`
	Table         string     `json:"table_name"`
	ColumnAliases []string   `json:"column_name_alias"`
	Subquery      *statement `json:"subquery"`
	Call          *node      `json:"function"`
	Ordinality    string     `json:"with_ordinality"`
	JoinType      string     `json:"join_type"`
	RefType       string     `json:"ref_type"`
	Condition     *node      `json:"condition"`
	Using         []string   `json:"using_columns"`
	DelimFlipped  bool       `json:"delim_flipped"`

	// Expressions.
	Names        []string  `json:"column_names"`
	Relation     string    `json:"relation_name"`
	Columns      bool      `json:"columns"`
	Value        *constant `json:"value"`
	Child        *node     `json:"child"`
	Children     []*node   `json:"children"`
	CastType     dataType  `json:"cast_type"`
	TryCast      bool      `json:"try_cast"`
	Input        *node     `json:"input"`
	Lower        *node     `json:"lower"`
	Upper        *node     `json:"upper"`
	Checks       []check   `json:"case_checks"`
	Else         *node     `json:"else_expr"`
	SubqueryType string    `json:"subquery_type"`
	Comparison   string    `json:"comparison_type"`

	// Calls.
	Function       string  `json:"function_name"`
	FunctionSchema string  `json:"schema"`
	IsOperator     bool    `json:"is_operator"`
	Distinct       bool    `json:"distinct"`
	Filter         *node   `json:"filter"`
	Within         *node   `json:"order_bys"`
	ExportState    bool    `json:"export_state"`
	Partitions     []*node `json:"partitions"`
	WindowFilter   *node   `json:"filter_expr"`
	Start          string  `json:"start"`
	End            string  `json:"end"`
	StartExpr      *node   `json:"start_expr"`
	EndExpr        *node   `json:"end_expr"`
	OffsetExpr     *node   `json:"offset_expr"`
	DefaultExpr    *node   `json:"default_expr"`
	IgnoreNulls    bool    `json:"ignore_nulls"`
	Exclude        string  `json:"exclude_clause"`
}

type statement struct{ Node *node }

type cte struct {
	Key   string
	Value struct {
		Aliases      []string
		Query        statement
		Materialized string
	}
}

type order struct {
	Type       string
	Nulls      string `json:"null_order"`
	Expression *node
}

type check struct {
	When *node `json:"when_expr"`
	Then *node `json:"then_expr"`
}

type constant struct {
	Type   dataType
	IsNull bool `json:"is_null"`
	Value  json.RawMessage
}

type dataType struct {
	ID   string
	Info struct {
		Type, Name   string
		Width, Scale int
	} `json:"type_info"`
}

// constructs gives the SQL name of DuckDB's fields and node types.
var constructs = map[string]string{
	"cte_name":               "WITH RECURSIVE",
	"values":                 "VALUES",
	"catalog_name":           "database.schema.table",
	"exclude_list":           "* EXCLUDE",
	"replace_list":           "* REPLACE",
	"expr":                   "COLUMNS()",
	"identifier":             "a parameter",
	"child_type":             "an array type",
	"collation":              "COLLATE",
	"query":                  "DESCRIBE or SHOW",
	"show_type":              "DESCRIBE or SHOW",
	"source":                 "PIVOT",
	"arg_orders":             "ORDER BY inside a call",
	"lhs":                    "->",
	"LIMIT_PERCENT_MODIFIER": "LIMIT … PERCENT",
}

func construct(name string) string {
	if known, ok := constructs[name]; ok {
		return known
	}
	return strings.ToUpper(strings.ReplaceAll(name, "_", " "))
}
