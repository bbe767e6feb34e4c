package cli

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"wenshu/internal/sql/policy"
)

// identity is who a command runs as: the operator, or someone with the given roles and attributes.
type identity struct {
	roles []string
	attrs map[string]string
}

func (id *identity) flags(command *cobra.Command) {
	id.attrs = map[string]string{}
	command.Flags().StringArrayVar(&id.roles, "role", nil, "run as a user with this `ROLE`, to preview its permissions; may be repeated")
	command.Flags().Func("attr", "give that user an attribute, as `NAME=VALUE`; may be repeated", func(text string) error {
		name, value, ok := strings.Cut(text, "=")
		if _, again := id.attrs[name]; !ok || name == "" || again {
			return errors.New("write NAME=VALUE, and each name once")
		}
		id.attrs[name] = value
		return nil
	})
	command.PreRunE = func(*cobra.Command, []string) error {
		if len(id.attrs) > 0 && len(id.roles) == 0 { // or the operator's answer could pass for a preview
			return errors.New("--attr needs --role")
		}
		return nil
	}
}

// user returns who asks. A preview has a name of its own, so it cannot continue anyone else's conversation.
func (id *identity) user() policy.User {
	if len(id.roles) == 0 {
		return policy.Operator
	}
	u := policy.User{Roles: slices.Sorted(slices.Values(id.roles)), Attrs: id.attrs}
	name, _ := json.Marshal([]any{u.Roles, u.Attrs})
	u.Name = "preview " + string(name)
	return u
}
