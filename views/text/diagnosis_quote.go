package text

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/arauto-webhooks/arauto/store/model"
)

// maxQuoteLength is in characters, and makes about two lines on a wide screen.
const maxQuoteLength = 240

// Quote returns what a receiver said in its own words, as one short line of plain text,
// or "" if it said nothing that a person could read. The body may be cut off anywhere.
func Quote(a model.Attempt) string {
	body := strings.TrimSpace(strings.TrimPrefix(a.ResponseBody, "\uFEFF"))
	words := body
	switch {
	case isBinary(body):
		return ""
	case strings.HasPrefix(body, "<"):
		words = pageText(body)
	case startsAsJSON(body):
		words = messageInJSON(body)
	}
	return shorten(oneLine(words), maxQuoteLength)
}

// isBinary reports whether over a fifth of body was invalid text. Less may be accents in an undeclared charset.
func isBinary(body string) bool {
	return strings.Count(body, "\uFFFD")*5 > utf8.RuneCountInString(body)
}

// startsAsJSON distinguishes a JSON document from a line of text such as "[error] no such order".
func startsAsJSON(body string) bool {
	decoder := jsontext.NewDecoder(strings.NewReader(body))
	first, err := decoder.ReadToken()
	if err != nil {
		return false
	}
	if kind := first.Kind(); kind != '{' && kind != '[' {
		return kind == '"' && jsontext.Value(body).IsValid()
	}
	_, err = decoder.ReadToken()
	return err == nil
}

// messageFields are where applications put their explanation, the likeliest first.
var messageFields = []string{
	"message", "mensagem", "errormessage", "error_message", "error_description", "detail", "msg",
	"error", "erro", "errors", "erros", "reason", "motivo", "description", "descricao", "title", "code", "status",
}

// messageInJSON returns the string that is most likely the explanation. It stops where the JSON is cut off.
func messageInJSON(body string) string {
	decoder := jsontext.NewDecoder(strings.NewReader(body), jsontext.AllowDuplicateNames(true))
	message := ""
	bestRank := len(messageFields)
	for {
		token, err := decoder.ReadToken()
		if err != nil {
			return message
		}
		container, tokensRead := decoder.StackIndex(decoder.StackDepth())
		isName := container == '{' && tokensRead%2 == 1
		if token.Kind() != '"' || isName || token.String() == "" {
			continue
		}
		if rank := rankAsMessage(decoder.StackPointer()); rank < bestRank {
			message = token.String()
			bestRank = rank
		}
	}
}

// rankAsMessage ranks a string by its JSON path, as an index of messageFields, or len(messageFields) if none matches.
func rankAsMessage(place jsontext.Pointer) int {
	names := slices.DeleteFunc(slices.Collect(place.Tokens()), func(name string) bool {
		return strings.Trim(name, "0123456789") == ""
	})
	if len(names) == 0 {
		return 0
	}
	own := slices.Index(messageFields, strings.ToLower(names[len(names)-1]))
	outermost := slices.Index(messageFields, strings.ToLower(names[0]))
	switch {
	// Deeper down, a title or a description belongs to the event, which the receiver has echoed.
	case own >= 0 && (len(names) <= 2 || outermost >= 0):
		return own
	case outermost >= 0:
		return outermost
	}
	return len(messageFields)
}

// pageText returns all the text of a short page, or only the title of a long page, whose text begins with menus.
func pageText(page string) string {
	title, visible := readPage(page)
	switch {
	case visible == "" || utf8.RuneCountInString(visible) > maxQuoteLength:
		return cmp.Or(title, visible)
	case strings.Contains(visible, title):
		return visible
	}
	return title + " — " + visible
}

// invisibleElements hold code, or markup that the tokenizer hands over as text.
var invisibleElements = []atom.Atom{atom.Script, atom.Style, atom.Noscript, atom.Iframe, atom.Textarea}

func readPage(page string) (title, visible string) {
	var pieces []string
	var opened atom.Atom
	tokenizer := html.NewTokenizer(strings.NewReader(page))
	for tokenizer.Next() != html.ErrorToken {
		token := tokenizer.Token()
		switch {
		case token.Type == html.StartTagToken:
			opened = token.DataAtom
		case token.Type != html.TextToken:
			opened = 0
		case opened == atom.Title:
			title = cmp.Or(title, oneLine(token.Data))
		case !slices.Contains(invisibleElements, opened):
			pieces = append(pieces, token.Data)
		}
	}
	return title, oneLine(strings.Join(pieces, " "))
}

func oneLine(text string) string { return strings.Join(strings.Fields(printable(text)), " ") }

// printable drops the control characters that could move a terminal's cursor or change the text's direction.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			return -1
		}
		return r
	}, text)
}

func shorten(text string, maxLength int) string {
	if characters := []rune(text); len(characters) > maxLength {
		return strings.TrimSpace(string(characters[:maxLength])) + "…"
	}
	return text
}
