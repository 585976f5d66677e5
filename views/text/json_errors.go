package text

import (
	"context"
	"slices"

	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
	"github.com/arauto-webhooks/arauto/delivery/problem"
)

// These phrases are formatted with the text that was found.
var (
	unexpectedCharacter = Phrase{"o caractere %q não era esperado aqui", "the character %q was not expected here"}
	repeatedKey         = Phrase{"o campo %q aparece duas vezes", "the field %q appears twice"}
)

var jsonSyntaxErrors = map[jsondoc.SyntaxErrorKind]Phrase{
	jsondoc.EndsEarly: {
		"o texto acaba antes da hora; veja se falta fechar aspas, chaves ou colchetes",
		"the text ends too early; see whether a quote, brace or bracket is left open",
	},
	jsondoc.TrailingComma:  {"sobra uma vírgula antes deste ponto", "there is a comma too many before this point"},
	jsondoc.MissingComma:   {"falta uma vírgula antes deste ponto", "a comma is missing before this point"},
	jsondoc.UnquotedKey:    {"o nome de um campo vai entre aspas duplas", "a field's name goes in double quotes"},
	jsondoc.WrongQuotes:    {`use aspas duplas retas, como em "nome"`, `use straight double quotes, as in "name"`},
	jsondoc.UnclosedString: {"falta fechar as aspas nesta linha", "a quote is left open on this line"},
	jsondoc.BadEscape: {
		`a barra invertida não forma um código válido; para escrever uma, use \\`,
		`the backslash makes no valid escape; to write one, use \\`,
	},
	jsondoc.NotUTF8: {"o texto não está em UTF-8", "the text is not UTF-8"},
}

// jsonTypes are the types that a field in the object editor can be required to have.
var jsonTypes = map[string]Phrase{
	"object": {"objeto, entre chaves", "object, in braces"},
	"string": {"texto, entre aspas", "string, in quotes"},
}

// problemArguments returns a problem's arguments, with JSON type names and syntax errors translated.
func problemArguments(ctx context.Context, p *problem.Problem) []any {
	arguments := slices.Clone(p.Args)
	for i, argument := range arguments {
		switch argument := argument.(type) {
		case jsondoc.SyntaxDetail:
			arguments[i] = jsonSyntaxError(ctx, argument)
		case string:
			if name, isType := jsonTypes[argument]; isType && p.Rule == problem.WrongType {
				arguments[i] = name.In(ctx)
			}
		}
	}
	return arguments
}

func jsonSyntaxError(ctx context.Context, fault jsondoc.SyntaxDetail) string {
	switch fault.Kind {
	case jsondoc.UnexpectedCharacter:
		return unexpectedCharacter.In(ctx, fault.Found)
	case jsondoc.RepeatedKey:
		return repeatedKey.In(ctx, fault.Found)
	}
	return jsonSyntaxErrors[fault.Kind].In(ctx)
}
