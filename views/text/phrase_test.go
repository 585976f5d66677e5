package text

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/problem"
)

var formatVerb = regexp.MustCompile(`%(?:\[(\d+)\])?([-+#0-9.]*[a-zA-Z%]?)`)

// verbs returns the verb for each argument, so a translation may reorder them with %[n].
func verbs(format string) map[int]string {
	found := map[int]string{}
	argument := 0
	for _, match := range formatVerb.FindAllStringSubmatch(format, -1) {
		if match[2] == "%" {
			continue
		}
		argument++
		if index, err := strconv.Atoi(match[1]); err == nil {
			argument = index
		}
		found[argument] = match[2]
	}
	return found
}

// inspect visits every node of the product code in a folder.
func inspect(t *testing.T, folder string, visit func(ast.Node, token.Position)) {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(folder, "*.go"))
	if err != nil {
		t.Fatal(err)
	}
	files := token.NewFileSet()
	for _, path := range slices.DeleteFunc(paths, func(path string) bool {
		return strings.HasSuffix(path, "_test.go")
	}) {
		file, err := parser.ParseFile(files, path, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			visit(node, files.Position(node.Pos()))
		}
	}
}

func isNamed(e ast.Expr, name string) bool {
	ident, ok := e.(*ast.Ident)
	return ok && ident.Name == name
}

// stringIn returns the value of a string literal, or of a sum of them.
func stringIn(e ast.Expr) (text string, ok bool) {
	switch e := e.(type) {
	case *ast.BasicLit:
		text, err := strconv.Unquote(e.Value)
		return text, err == nil
	case *ast.KeyValueExpr:
		return stringIn(e.Value)
	case *ast.BinaryExpr:
		left, leftOK := stringIn(e.X)
		right, rightOK := stringIn(e.Y)
		return left + right, leftOK && rightOK
	}
	return "", false
}

// phrasesIn returns the literal if it is a Phrase, or the elements of a map or slice of them,
// which may leave the type out.
func phrasesIn(literal *ast.CompositeLit) (phrases []*ast.CompositeLit) {
	var elementType ast.Expr
	switch kind := literal.Type.(type) {
	case *ast.MapType:
		elementType = kind.Value
	case *ast.ArrayType:
		elementType = kind.Elt
	}
	if isNamed(literal.Type, "Phrase") {
		return []*ast.CompositeLit{literal}
	}
	for _, element := range literal.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			element = pair.Value
		}
		if inner, ok := element.(*ast.CompositeLit); ok && inner.Type == nil && isNamed(elementType, "Phrase") {
			phrases = append(phrases, inner)
		}
	}
	return phrases
}

func checkWordings(pt, en string) error {
	if strings.TrimSpace(pt) == "" || strings.TrimSpace(en) == "" {
		return fmt.Errorf("a language is missing from %q and %q", pt, en)
	}
	if !maps.Equal(verbs(pt), verbs(en)) {
		return fmt.Errorf("%q and %q take different arguments", pt, en)
	}
	return nil
}

func TestEveryPhraseHasBothLanguagesWithTheSameVerbs(t *testing.T) {
	checked := 0
	inspect(t, ".", func(node ast.Node, at token.Position) {
		literal, ok := node.(*ast.CompositeLit)
		if !ok {
			return
		}
		for _, phrase := range phrasesIn(literal) {
			var wordings [2]string
			written := false
			for i, element := range phrase.Elts {
				wordings[i], ok = stringIn(element)
				written = written || ok
			}
			if !written {
				continue // the zero Phrase, or one put together while running
			}
			checked++
			if err := checkWordings(wordings[0], wordings[1]); err != nil {
				t.Errorf("%s: %v", at, err)
			}
		}
	})
	if checked < 200 {
		t.Errorf("found only %d phrases", checked)
	}
}

func TestProblemsInPortugueseTakeTheirRulesArguments(t *testing.T) {
	// Only the API and the commands meet these, and they speak English.
	untranslated := []*problem.Rule{
		problem.UnknownField, problem.TooManyValues, problem.BadEventID, problem.MustBeEmpty, problem.Reused,
		problem.BadKey, problem.WrongScope, problem.PlatformOnly, problem.Empty, problem.NoSuchOwner,
		problem.UnknownAction, problem.NotAMember, problem.SeveralWorkspaces, problem.Erased, problem.BatchSize,
		problem.BatchTooWide, problem.BuiltInWorkspace, problem.BadExternalID, problem.BadPortalPath,
		problem.BadReturnURL, problem.NotGzip, problem.UnknownEncoding, problem.CursorExpired,
		problem.NotForFormat, problem.OneOfTwo, problem.ForAllWorkspaces,
	}
	for _, rule := range problem.Rules {
		pt, translated := problemsInPortuguese[rule]
		if !translated && slices.Contains(untranslated, rule) {
			continue
		}
		if err := checkWordings(pt, rule.Format); err != nil {
			t.Errorf("%s: %v", rule.Code, err)
		}
	}
}
