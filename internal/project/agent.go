package project

import (
	"cmp"
	"time"

	"wenshu/internal/yamlfile"
)

// maxRowsSent is the most rows of a result that a model may ever see.
const maxRowsSent = 50

// AgentConfig is the agent block of wenshu.yaml.
type AgentConfig struct {
	Review *bool         `yaml:"review" json:"review,omitempty" jsonschema:"Whether a model reviews the SQL that a model wrote. Default: true."`
	Rows   *int          `yaml:"rows" json:"rows,omitempty" jsonschema:"How many rows of a result the reviewer sees, up to 50; 0 for none. Default: 10."`
	Calls  int           `yaml:"calls" json:"calls,omitempty" jsonschema:"The most replies that one question may take. Default: 12."`
	Tokens int           `yaml:"tokens" json:"tokens,omitempty" jsonschema:"A question makes no more calls once it has used this many tokens. Default: 50000."`
	Time   time.Duration `yaml:"time" json:"time,omitempty" jsonschema:"The longest that one question may take with a model. Default: 5m."`
}

// Agent is an AgentConfig with its defaults filled in.
type Agent struct {
	Review              bool
	Rows, Calls, Tokens int
	Time                time.Duration
}

// Settings fills in the defaults.
func (c AgentConfig) Settings() Agent {
	return Agent{
		Review: *cmp.Or(c.Review, new(true)), Rows: *cmp.Or(c.Rows, new(10)),
		Calls: cmp.Or(c.Calls, 12), Tokens: cmp.Or(c.Tokens, 50_000), Time: cmp.Or(c.Time, 5*time.Minute),
	}
}

func (r *reader) agent(config AgentConfig, at yamlfile.Node) Agent {
	a := config.Settings()
	if a.Rows < 0 || a.Rows > maxRowsSent {
		r.Addf(at.At("rows"), "agent.rows must be from 0 to %d", "agent.rows 须在 0 到 %d 之间", maxRowsSent)
	}
	if a.Calls < 0 || a.Tokens < 0 || a.Time < 0 {
		r.Addf(at.Place, "the agent's limits must be positive", "agent 的各项上限须为正数")
	}
	return a
}
