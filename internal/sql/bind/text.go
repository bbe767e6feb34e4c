package bind

import (
	"strings"
	"unicode/utf8"

	"wenshu/internal/fault"
	"wenshu/internal/table"
)

// maxPad bounds the text that lpad and rpad can make of nothing.
const maxPad = 1000

func texts(args []*Expr, user string) []*Expr {
	for i, e := range args {
		args[i] = want(e, table.Text, user)
	}
	return args
}

func onText(_ *binder, name string, args []*Expr) *Expr {
	return call(name, table.Text, texts(args, name)...)
}

func measure(_ *binder, name string, args []*Expr) *Expr {
	return kind{Type: table.Int, narrow: true}.of(name, texts(args, name)...)
}

// concat joins values of any type.
func concat(_ *binder, name string, args []*Expr) *Expr {
	for i, e := range args {
		args[i] = toText(e)
	}
	return call(name, table.Text, args...)
}

// like names its escape character, a backslash by default, whenever the pattern could hold one.
func like(_ *binder, name string, args []*Expr) *Expr {
	args = texts(args, strings.ToUpper(name))
	if len(args) == 2 {
		if args[1].Op == OpLiteral && !strings.Contains(args[1].Value, `\`) {
			return call(name, table.Bool, args...)
		}
		args = append(args, text(`\`))
	}
	if escape := args[2].word("ESCAPE"); len(escape) != 1 || escape[0] >= utf8.RuneSelf {
		fail(fault.TypeMismatch, "ESCAPE needs one ASCII character", "ESCAPE 需要一个 ASCII 字符")
	}
	return call(name+" escape", table.Bool, args...)
}

// trim names the characters to remove, since engines disagree on what a space is.
func trim(b *binder, name string, args []*Expr) *Expr {
	return onText(b, name, append(args, text(" "))[:2])
}

func edge(_ *binder, name string, args []*Expr) *Expr {
	return call(name, table.Text, want(args[0], table.Text, name), small(args[1], name))
}

// substr counts a negative constant start from the end. Other negative numbers count as zero.
func substr(_ *binder, name string, args []*Expr) *Expr {
	args[0] = want(args[0], table.Text, name)
	if start := args[1]; start.isLiteral(table.Int) && start.number().IsNegative() {
		args[0], args[1] = call("right", table.Text, args[0], small(exact(start.number().Neg(), table.Int), name)), integer(1)
	}
	for i := 1; i < len(args); i++ {
		n := small(args[i], name)
		if n.Op != OpLiteral || n.number().IsNegative() {
			n = choose([]*Expr{call("<", table.Bool, n, integer(0))}, []*Expr{integer(0), n})
		}
		args[i] = n
	}
	return call(name, table.Text, args...)
}

func pad(_ *binder, name string, args []*Expr) *Expr {
	args = append(args, text(" "))
	args[1].whole(0, maxPad, name)
	return call(name, table.Text, toText(args[0]), args[1], want(args[2], table.Text, name))
}

func splitPart(_ *binder, name string, args []*Expr) *Expr {
	args[2].whole(1, maxInt32, name)
	texts(args[:2], name)
	return call(name, table.Text, args...)
}

func regexpLike(_ *binder, name string, args []*Expr) *Expr {
	return call(name, table.Bool, texts(args, name)...)
}

func regexpReplace(b *binder, name string, args []*Expr) *Expr {
	if len(args) == 4 && strings.Trim(args[3].word(name), "gi") != "" {
		fail(fault.Unsupported, "the flags of %s can be only g and i", "%s 的标志只能是 g 和 i", name)
	}
	return onText(b, name, args)
}

// regexpExtract returns the match or one of its groups; NULL if that is missing or empty.
func regexpExtract(_ *binder, name string, args []*Expr) *Expr {
	const maxGroup = 9
	group := append(args, integer(0))[2]
	group.whole(0, maxGroup, name)
	texts(args[:2], name)
	return call("nullif", table.Text, call(name, table.Text, args[0], args[1], group), text(""))
}
