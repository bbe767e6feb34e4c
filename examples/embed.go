// Package examples holds complete wenshu projects, one to a folder, and embeds
// the one that the demo runs.
package examples

import "embed"

// RetailSchema creates the tables of the retail example, in PostgreSQL's dialect.
//
//go:embed retail/schema.sql
var RetailSchema string

// Retail holds the project files of the retail example, under "retail".
//
//go:embed retail/wenshu.yaml retail/skills
var Retail embed.FS
