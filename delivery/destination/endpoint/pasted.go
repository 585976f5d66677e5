package endpoint

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

var markdownLink = regexp.MustCompile(`^\[.*\]\((\S+)\)$`)

// openers maps each closing quotation mark or bracket to its opening one.
var openers = map[rune]rune{
	'"': '"', '\'': '\'', '`': '`', '´': '´', '”': '“', '“': '„', '’': '‘', '»': '«',
	')': '(', ']': '[', '}': '{', '>': '<',
}

const (
	// punctuation can follow an address in prose or in code.
	punctuation = ".,;:!…"
	// emphasisMarks can surround an address in a chat message.
	emphasisMarks = "*_~"
)

// TrimPasted removes the quotes, brackets and punctuation that came along when an address was copied.
// It refuses an address whose last mark could just as well be the end of a token.
func TrimPasted(text string) (string, error) {
	text = input.Trim(text)
	if utf8.RuneCountInString(text) > MaxURLLength {
		return "", problem.TooLong.At("url", MaxURLLength)
	}
	text = markdownLink.ReplaceAllString(text, "$1")
	address := strings.TrimLeftFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	before := strings.TrimSuffix(text, address)
	for {
		// Whatever follows a closing mark is outside the address too.
		bare := input.Trim(strings.TrimRight(address, punctuation))
		last, size := utf8.DecodeLastRuneInString(bare)
		isEmphasis := strings.ContainsRune(emphasisMarks, last) && strings.ContainsRune(before, last)
		if !isEmphasis && !isUnmatchedCloser(bare, last) {
			break
		}
		before = strings.Replace(before, string(last), "", 1)
		address = bare[:len(bare)-size]
	}
	return trimPunctuation(input.Trim(address))
}

// ParsePastedURL parses an address that a person pasted, after removing the marks that were copied with it.
func ParsePastedURL(text string) (URL, error) {
	address, err := TrimPasted(text)
	if err != nil {
		return URL{}, err
	}
	return ParseURL(address)
}

// isUnmatchedCloser reports whether an address ends in a quote or bracket that it never opened, unlike ?ids=[1,2].
func isUnmatchedCloser(address string, last rune) bool {
	opener, isCloser := openers[last]
	closed := strings.Count(address, string(last))
	if opener == last {
		return isCloser && closed%2 == 1
	}
	return isCloser && closed > strings.Count(address, string(opener))
}

func trimPunctuation(address string) (string, error) {
	bare := strings.TrimRight(address, punctuation)
	marks := strings.TrimPrefix(address, bare)
	target := model.SplitURL(bare).Target
	switch {
	case marks == "":
		return address, nil
	case target == "" && marks == ".":
		// A host's name may end in a dot, and is the same host.
		return address, nil
	case target == "":
		return bare, nil
	case slices.Contains([]string{".", ",", ";"}, marks) && !strings.Contains(target, "?"):
		return bare, nil
	}
	last, _ := utf8.DecodeLastRuneInString(marks)
	return "", problem.MarkEndsURL.At("url", string(last), escape(string(last), punctuation))
}
