package app

import (
	"context"

	"github.com/cloudwego/eino/schema"

	"wenshu/internal/llm"
)

// chat is the turn's [llm.Chat]. It counts each call in the answer.
func (t *turn) chat(ctx context.Context, call llm.Call) (*schema.Message, error) {
	reply, err := t.observed(func(ctx context.Context, call llm.Call) (*schema.Message, error) {
		client, err := t.model()
		if err != nil {
			return nil, err
		}
		return client.Chat(ctx, call)
	})(ctx, call)
	t.answer.Usage.Count(reply)
	return reply, err
}
