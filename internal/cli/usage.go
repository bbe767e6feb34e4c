package cli

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"wenshu/internal/app"
	"wenshu/internal/store"
	"wenshu/internal/terminal"
)

func (c *cli) usageCommand() *cobra.Command {
	var since string
	var asJSON bool
	command := &cobra.Command{
		Use:   "usage",
		Short: "Show the models' tokens and cost by user, role and model, and the budgets",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if _, err := time.Parse(time.DateOnly, since); err != nil && since != "" {
				return fmt.Errorf("--since takes a date such as 2026-03-01, not %q", since)
			}
			opened, err := c.open(command.Context())
			if err != nil {
				return err
			}
			defer opened.Close()
			spending, err := opened.Spending(command.Context(), since)
			if err != nil {
				return err
			}
			if asJSON {
				return c.printJSON(spending)
			}
			return c.write(func(w io.Writer) {
				c.renderSpending(w, spending)
				c.renderBudgets(w, spending.Budgets)
			})
		},
	}
	command.Flags().StringVar(&since, "since", "", "count from this `DATE` (default: the first of this month)")
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return command
}

func (c *cli) renderSpending(w io.Writer, s app.Spending) {
	var cells [][]string
	add := func(name string, a store.Amount) {
		cells = append(cells, []string{name, strconv.Itoa(a.Calls), strconv.Itoa(a.PromptTokens), strconv.Itoa(a.CachedTokens), strconv.Itoa(a.CompletionTokens), money(a.Cost)})
	}
	for i, group := range []map[string]store.Amount{s.Users, s.Roles, s.Models} {
		kind := strings.Split(c.lang.Pick("user,role,model", "用户,角色,模型"), ",")[i]
		for _, name := range slices.Sorted(maps.Keys(group)) {
			add(kind+" "+name, group[name])
		}
	}
	add(c.lang.Pick("project", "项目"), s.Total)
	titles := fmt.Sprintf(c.lang.Pick("since %s,requests,prompt,cached,completion,cost", "自 %s 起,请求,输入,其中缓存,输出,费用"), s.Since)
	terminal.Table(w, strings.Split(titles, ","), cells, []bool{false, true, true, true, true, true}, c.width())
	if n := s.Total.EstimatedCalls; n > 0 {
		fmt.Fprintf(w, c.lang.Pick("Requests whose tokens were not reported, and are estimated: %d\n", "有 %d 次请求未返回用量，其 token 数为估算值。\n"), n)
	}
}

func (c *cli) renderBudgets(w io.Writer, budgets []app.BudgetUse) {
	var cells [][]string
	for _, b := range budgets {
		row := []string{c.lang.Pick("project", "项目"), c.lang.Pick(b.Per, map[string]string{"day": "每天", "month": "每月"}[b.Per]), "", ""}
		if b.User != "" {
			row[0] = c.lang.Pick("user ", "用户 ") + b.User
		} else if b.Role != "" {
			row[0] = c.lang.Pick("role ", "角色 ") + b.Role
		}
		if b.Tokens != nil {
			row[2] = fmt.Sprintf("%d / %d", b.Used.Tokens(), *b.Tokens)
		}
		if b.Cost != nil {
			row[3] = money(b.Used.Cost) + " / " + money(*b.Cost)
		}
		cells = append(cells, row)
	}
	if cells != nil {
		fmt.Fprintln(w)
		terminal.Table(w, strings.Split(c.lang.Pick("budget,per,tokens,cost", "预算,周期,tokens,费用"), ","), cells, []bool{false, false, true, true}, c.width())
	}
}

func money(cost float64) string { return strconv.FormatFloat(cost, 'f', 4, 64) }
