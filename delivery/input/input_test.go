package input_test

import (
	"errors"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/delivery/problem"
)

func TestRequireText(t *testing.T) {
	for text, want := range map[string]error{
		"ação":           nil,
		"ações":          problem.TooLong,
		"\u00a0\u200b\n": problem.Required,
		"a\nb":           problem.NotPlainText,
		"\xff":           problem.NotPlainText,
	} {
		if err := input.RequireText("name", text, 4); !errors.Is(err, want) {
			t.Errorf("%q: error = %v, want %v", text, err, want)
		}
	}
}
