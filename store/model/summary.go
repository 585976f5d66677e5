package model

// Summary is what an event's body says, cut down to what fits in a row. It is worked
// out when a page is read, and never stored. Every text in it is short and on one line.
type Summary struct {
	// Title says what happened, such as "Pedido pago" or "Pedido atualizado".
	Title  Wording
	IsTest bool
	// Amount is the object's first sum of money. It is empty if there is none, or if it is among the changes.
	Amount ShownValue
	// Name is the object's name, if it has one.
	Name string
	// Details are the other fields that the catalog asks for, as far as the object has them.
	Details []Detail
	// Changes are the first fields that changed, and MoreChanges counts the others.
	Changes     []ChangedField
	MoreChanges int
}

// Detail is one field of an object.
type Detail struct {
	Label Wording
	Value ShownValue
}

// ChangedField is one field before and after an event.
type ChangedField struct {
	Label         Wording
	Before, After ShownValue
}

// ValueKind says how a value is displayed.
type ValueKind int

// The kinds of value.
const (
	// EmptyValue is absent, null or an empty string.
	EmptyValue ValueKind = iota
	TextValue
	// WordValue is a value for which the catalog has a word.
	WordValue
	// LiteralValue is a number, true or false, as the publisher wrote it.
	LiteralValue
	// MoneyValue is a whole number of a currency's smallest unit.
	MoneyValue
	// NestedValue is an object or an array, which a row has no room for.
	NestedValue
)

// ShownValue is a JSON value as a row shows it.
type ShownValue struct {
	Kind ValueKind
	Text string
	// Word is set for a WordValue.
	Word Wording
	// Currency is the ISO 4217 code of a MoneyValue.
	Currency string
}

// NeedsLabel reports whether the value, unlike a name or a sum of money, does not say what it is: "3", or "yes".
func (v ShownValue) NeedsLabel() bool {
	return v.Kind == LiteralValue || v.Kind == WordValue && (v.Text == "true" || v.Text == "false")
}
