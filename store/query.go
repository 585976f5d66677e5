package store

import (
	"strconv"
	"strings"
)

// query is a statement put together from fixed pieces. Values only ever enter
// it as arguments.
type query struct {
	text string
	args []any
}

func newQuery(text string, args ...any) query { return query{}.add(text, args...) }

// add appends text, in which each ? stands for the next of args.
func (q query) add(text string, args ...any) query {
	var numbered strings.Builder
	numbered.WriteString(q.text)
	for i := range args {
		before, after, _ := strings.Cut(text, "?")
		numbered.WriteString(before + "$" + strconv.Itoa(len(q.args)+i+1))
		text = after
	}
	return query{numbered.String() + text, append(q.args[:len(q.args):len(q.args)], args...)}
}

// addIf appends a condition on value, unless value is empty.
func (q query) addIf(text, value string) query {
	if value == "" {
		return q
	}
	return q.add(text, value)
}

// in appends "IN (…)". The list is padded so that few statements are ever prepared.
func (q query) in(seqs []int64) query {
	const step = 50
	args := make([]any, (max(len(seqs), 1)+step-1)/step*step)
	for i := range args {
		args[i] = int64(0)
		if i < len(seqs) {
			args[i] = seqs[i]
		}
	}
	return q.add(" IN (?"+strings.Repeat(", ?", len(args)-1)+")", args...)
}

// limit appends a LIMIT. SQLite would compile the statement anew for every
// value of a bare parameter there, hence the cast.
func (q query) limit(n int) query { return q.add(" LIMIT CAST(? AS BIGINT)", n) }
