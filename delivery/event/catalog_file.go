package event

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/currency"

	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

var (
	kindName = regexp.MustCompile(`^[a-z][a-z0-9_]{0,39}$`)
	typeName = regexp.MustCompile(`^[a-z][a-z0-9_]{0,39}(\.[a-z][a-z0-9_]{0,39}){1,3}$`)
)

// Extend adds the kinds and types of a catalog file. With "built_in": false they replace the existing ones. Its
// error names the faulty entry.
func (c *Catalog) Extend(file []byte) error {
	document, err := jsondoc.Parse("", file)
	if err != nil {
		return err
	}
	keys := []string{"built_in", "currency", "kinds", "types", "summaries", "triggers", "recipes"}
	if err := document.RejectUnknown("", keys...); err != nil {
		return err
	}
	var keepsBuiltIn *bool
	if err := document.Decode("built_in", "boolean", &keepsBuiltIn); err != nil {
		return err
	}
	if keepsBuiltIn != nil && !*keepsBuiltIn {
		*c = *emptyCatalog()
	}
	if err := c.readCurrency(document); err != nil {
		return err
	}
	if err := document.Decode("recipes", "array", &c.Recipes); err != nil {
		return err
	}
	firstNew := len(c.Kinds)
	if err := eachEntry(document, "kinds", "name", c.addKind); err != nil {
		return err
	}
	if len(c.Kinds) == 0 {
		return errors.New(`kinds: with "built_in": false there must be at least one`)
	}
	if err := eachEntry(document, "types", "name", c.addType); err != nil {
		return err
	}
	for i := firstNew; i < len(c.Kinds); i++ {
		c.addStandardTypes(&c.Kinds[i])
	}
	if err := eachEntry(document, "summaries", "name", c.addSummaryRule); err != nil {
		return err
	}
	return eachEntry(document, "triggers", "name", c.addTrigger)
}

func (c *Catalog) readCurrency(document jsondoc.Document) error {
	code, err := document.Text("", "currency")
	if err != nil || code == "" {
		return err
	}
	unit, err := currency.ParseISO(code)
	if err != nil {
		return errors.New("currency: must be an ISO 4217 code, such as BRL")
	}
	c.Currency = unit.String()
	return nil
}

// eachEntry calls add for each entry of a list. key is the member that names an entry.
func eachEntry(document jsondoc.Document, list, key string, add func(string, jsondoc.Document) error) error {
	var entries []jsontext.Value
	if err := document.Decode(list, "array", &entries); err != nil {
		return err
	}
	for i, value := range entries {
		place := fmt.Sprintf("%s[%d]", list, i)
		entry, err := jsondoc.Split(place, value)
		if err != nil {
			return err
		}
		name, err := entry.Text("", key)
		if err == nil {
			err = add(name, entry)
		}
		if err != nil {
			return fmt.Errorf("%s %q: %w", place, name, err)
		}
	}
	return nil
}

// addKind adds a kind. An entry with nothing but fields adds those to a kind that is already there.
func (c *Catalog) addKind(name string, entry jsondoc.Document) error {
	if err := entry.RejectUnknown("", "name", "label", "singular", "sample", "fields"); err != nil {
		return err
	}
	if !kindName.MatchString(name) {
		return errors.New("name: must be lower-case letters, digits and underscores, such as subscription")
	}
	if i := c.kindIndex(name); i >= 0 {
		if entry.Get("fields") == nil || entry.RejectUnknown("", "name", "fields") != nil {
			return errors.New("name: this kind is already in the catalog, so it can only be given fields")
		}
		return eachEntry(entry, "fields", "path", c.Kinds[i].addField)
	}
	label, labelErr := readWording(entry, "label", name)
	singular, singularErr := readWording(entry, "singular", "")
	sample, sampleErr := readSample(entry, name, jsondoc.Document{}.With("id", jsondoc.Quote(name+"_example")))
	kind := Kind{Name: name, Label: label, Singular: singular, Sample: sample}
	fieldsErr := eachEntry(entry, "fields", "path", kind.addField)
	c.Kinds = append(c.Kinds, kind)
	return errors.Join(labelErr, singularErr, sampleErr, fieldsErr)
}

func (c *Catalog) addType(name string, entry jsondoc.Document) error {
	keys := []string{"name", "title", "description", "sample", "previous_attributes", "wildcard"}
	if err := entry.RejectUnknown("", keys...); err != nil {
		return err
	}
	if !typeName.MatchString(name) {
		return errors.New("name: must be kind.action in lower case, such as order.refunded")
	}
	if _, repeated := c.types[name]; repeated {
		return errors.New("name: this type is already in the catalog")
	}
	kind, action, _ := strings.Cut(name, ".")
	i := c.kindIndex(kind)
	if i < 0 {
		return fmt.Errorf("name: the kind %q is not in the catalog; add it under kinds", kind)
	}
	description, descriptionErr := readWording(entry, "description", name)
	title, titleErr := readTitle(entry, name, description)
	sample, sampleErr := readSample(entry, kind, c.Kinds[i].Sample)
	previous, previousErr := entry.Child("", "previous_attributes")
	if !hasPrevious(action) && len(previous) > 0 {
		previousErr = problem.MustBeEmpty.At("previous_attributes", name)
	}
	c.add(&c.Kinds[i], Type{Name: name, Title: title, Description: description, Sample: sample, Previous: previous})
	var isInWildcards *bool
	wildcardErr := entry.Decode("wildcard", "boolean", &isInWildcards)
	if isInWildcards != nil && !*isInWildcards {
		c.OptIn = append(c.OptIn, name)
	}
	return errors.Join(descriptionErr, titleErr, sampleErr, previousErr, wildcardErr)
}

func (c *Catalog) add(kind *Kind, t Type) {
	if t.Name == kind.Name+"."+Deleted {
		t.Sample = MarkDeleted(t.Sample)
	}
	kind.Types = append(kind.Types, t)
	c.types[t.Name] = t
}

// addStandardTypes gives a kind the three types that the object routes make,
// unless the file described them itself, and lists them first.
func (c *Catalog) addStandardTypes(kind *Kind) {
	// A kind's label is a plural of unknown gender, so these titles cannot be of the form "Pedido criado".
	titled := func(pt, en string) model.Wording {
		return model.Wording{PT: pt + kind.Label.PT, EN: en + kind.Label.EN}
	}
	standard := []Type{
		{
			Name:        kind.Name + "." + Created,
			Title:       titled("Inclusão em ", "Added to "),
			Description: model.Wording{PT: "Foi criado.", EN: "Was created."},
		},
		{
			Name:        kind.Name + "." + Updated,
			Title:       titled("Alteração em ", "Changed in "),
			Description: model.Wording{PT: "Foi alterado.", EN: "Was changed."},
		},
		{
			Name:        kind.Name + "." + Deleted,
			Title:       titled("Exclusão em ", "Deleted from "),
			Description: model.Wording{PT: "Foi excluído.", EN: "Was deleted."},
		},
	}
	for i, t := range standard {
		if _, described := c.types[t.Name]; !described {
			t.Sample = kind.Sample
			c.add(kind, t)
		}
		others := slices.DeleteFunc(kind.Types, func(other Type) bool { return other.Name == t.Name })
		kind.Types = slices.Insert(others, i, c.types[t.Name])
	}
}

// readWording reads a field with ParseWording, or returns fallback if it is absent.
func readWording(entry jsondoc.Document, field, fallback string) (model.Wording, error) {
	value := entry.Get(field)
	if jsondoc.IsAbsent(value) {
		return model.Untranslated(fallback), nil
	}
	wording, err := ParseWording(value)
	if err != nil {
		return wording, fmt.Errorf("%s: %w", field, err)
	}
	return wording, nil
}

// ParseWording reads a text of the catalog: either one string for both languages, or {"pt":…,"en":…}.
func ParseWording(value jsontext.Value) (wording model.Wording, err error) {
	if both, isText := jsondoc.TextOf(value); isText {
		return model.Untranslated(both), nil
	}
	if json.Unmarshal(value, &wording) != nil || wording.PT == "" || wording.EN == "" {
		return wording, errors.New(`must be a string, or an object with the strings "pt" and "en"`)
	}
	return wording, nil
}

func readSample(entry jsondoc.Document, kind string, fallback jsondoc.Document) (jsondoc.Document, error) {
	sample, err := entry.Child("", "sample")
	if err != nil {
		return nil, err
	}
	if sample == nil {
		sample = fallback
	}
	id, err := sample.Text("sample.", "id")
	if err != nil {
		return nil, err
	}
	if err := input.RequireText("sample.id", id, MaxIDLength); err != nil {
		return nil, err
	}
	return ensureEquals(sample, "sample.", "object", kind)
}
