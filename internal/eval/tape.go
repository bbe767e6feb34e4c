package eval

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync/atomic"

	"github.com/cloudwego/eino/schema"

	"wenshu/internal/app"
	"wenshu/internal/fault"
	"wenshu/internal/lang"
	"wenshu/internal/llm"
)

// Tape records a model's replies in a folder, or replays them from one, or replays
// what it can and records the rest. Each is a file named by the hash of its prompt.
type Tape struct {
	Record, Replay string // either may be empty

	// The agent gets over a failed call, so a fault of the tape's own is kept here to stop the run.
	broken atomic.Pointer[error]
}

// take is what came of one call.
type take struct {
	Reply *schema.Message `json:"reply,omitempty"`
	Error fault.Code      `json:"error,omitempty"`
	Text  lang.Text       `json:"text,omitzero"`
}

func (t *Tape) wrap(chat llm.Chat) llm.Chat {
	return func(ctx context.Context, call llm.Call) (*schema.Message, error) {
		prompt, _ := json.Marshal(app.PromptOf(call)) // it is only text
		name := fmt.Sprintf("%x.json", sha256.Sum256(prompt))
		k, err := t.read(name)
		switch {
		case err != nil:
			return nil, t.fail(err)
		case k != nil && k.Error == "":
			return k.Reply, nil
		case k != nil && t.Record == "": // with a model at hand, a call that failed is tried again
			return k.Reply, &fault.Error{Code: k.Error, Text: k.Text}
		case t.Record == "":
			return nil, t.fail(fault.New(fault.BadCases, "%s holds no reply to this prompt, which is new or has changed; add --record to ask the model",
				"%s 中没有这条提示的回复（提示是新的或已改变）；加 --record 可向模型询问", t.Replay))
		}
		reply, failure := chat(ctx, call)
		k = &take{Reply: reply}
		if failure != nil {
			k.Error, k.Text = fault.From(failure).Code, fault.From(failure).Message()
		}
		if k.Error != fault.Cancelled {
			if err := t.write(name, k); err != nil {
				return reply, t.fail(unwritable(err))
			}
		}
		return reply, failure
	}
}

func (t *Tape) fail(err error) error {
	t.broken.Store(&err)
	return err
}

// read returns nil if there is no such take.
func (t *Tape) read(name string) (*take, error) {
	if t.Replay == "" {
		return nil, nil
	}
	var k take
	path := filepath.Join(t.Replay, name)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil || json.Unmarshal(data, &k) != nil || k.Reply == nil && k.Error == "" {
		return nil, fault.New(fault.BadCases, "%s cannot be read as a reply; delete it and record again", "%s 不是可读的回复；请删除后重新录制", path).Because(err)
	}
	return &k, nil
}

func (t *Tape) write(name string, k *take) error {
	data, err := json.Marshal(k)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(t.Record, 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(t.Record, name), data, 0o600)
}
