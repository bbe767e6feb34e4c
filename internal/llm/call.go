package llm

import (
	"context"

	"github.com/cloudwego/eino/schema"
)

// Job is what a model is asked to do. Each may have its own tier.
type Job string

// The jobs.
const (
	Writer   Job = "writer"
	Reviewer Job = "reviewer"
)

// Call is one request for a reply.
type Call struct {
	Job       Job
	Escalated bool // a reply to this job has been refused, so a stronger model is worth its cost
	Messages  []*schema.Message
	Tools     []*schema.ToolInfo
	// Expected names the tools that make sense now; none means all. A server that constrains replies allows
	// no other, while the prompt, and so its cache, stays the same. Elsewhere it has no effect.
	Expected []string
}

// Chat returns a whole reply, or a fault.
type Chat func(context.Context, Call) (*schema.Message, error)
