package jsondoc_test

import (
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
)

// marked returns the parts that have a role, and fails unless all parts together are the text.
func marked(t *testing.T, text string) []string {
	t.Helper()
	var whole strings.Builder
	var pieces []string
	for role, piece := range jsondoc.Highlight(text) {
		whole.WriteString(piece)
		if role != jsondoc.Plain {
			pieces = append(pieces, string(role)+" "+piece)
		}
	}
	if whole.String() != text {
		t.Errorf("the pieces of %.80q make %.80q", text, whole.String())
	}
	return pieces
}

func TestHighlightedTokensKeepEverySpellingWhereverTheTextIsCut(t *testing.T) {
	text := jsondoc.Indent([]byte(`{"a\u0062":["\u00e7\/<",1.50,-1E+400,9007199254740993,{"c":null}],"d":true}`))
	want := `name "a\u0062", string "\u00e7\/<", number 1.50, number -1E+400, number 9007199254740993, ` +
		`name "c", keyword null, name "d", keyword true`
	if got := strings.Join(marked(t, text), ", "); got != want {
		t.Errorf("got %s", got)
	}
	for end := range text {
		marked(t, text[:end])
		marked(t, text[end:])
	}
}

func TestAHugeOrDeepDocumentIsLaidOutWithinBounds(t *testing.T) {
	numbers := strings.Repeat("1,", jsondoc.MaxBytes/2-100) + "1"
	for _, depth := range []int{1, jsondoc.MaxDepth} {
		document := strings.Repeat("[", depth) + numbers + strings.Repeat("]", depth)
		text := jsondoc.Indent([]byte(document))
		if pieces := marked(t, text); len(text) > 2*jsondoc.MaxBytes || len(pieces) == 0 || len(pieces) > 2000 {
			t.Errorf("at depth %d there are %d bytes and %d marks", depth, len(text), len(pieces))
		}
	}
}
