package problem_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/arauto-webhooks/arauto/delivery/problem"
)

func TestNoTwoRulesShareACode(t *testing.T) {
	seen := map[string]bool{}
	for _, rule := range problem.Rules {
		if seen[rule.Code] {
			t.Errorf("%s is used twice", rule.Code)
		}
		seen[rule.Code] = true
	}
}

func TestAllFindsJoinedAndWrappedProblemsInOrder(t *testing.T) {
	err := errors.Join(problem.Required.At("a"), io.EOF,
		errors.Join(fmt.Errorf("entry: %w", problem.TooLong.At("b", 3))))
	got := fmt.Sprint(problem.All(err))
	if got != "[a: this field is required b: longer than the limit of 3 characters]" {
		t.Errorf("got %s", got)
	}
}

func TestAMessageQuotesLittleOfAHugeInput(t *testing.T) {
	huge := "x" + strings.Repeat("🎓", 1<<18)
	if message := problem.UnknownType.At(huge, huge).Error(); len(message) > 1000 || !utf8.ValidString(message) {
		t.Errorf("%d bytes: %.700q", len(message), message)
	}
}
