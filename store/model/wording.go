package model

// Wording is a text of the catalog in both of the dashboard's languages.
type Wording struct {
	PT string `json:"pt"`
	EN string `json:"en"`
}

// Untranslated returns a text that is the same in both languages, such as a field's path.
func Untranslated(text string) Wording { return Wording{PT: text, EN: text} }

// In returns the text in a language.
func (w Wording) In(language Language) string {
	if language == English {
		return w.EN
	}
	return w.PT
}

// IsSet reports whether there is a text.
func (w Wording) IsSet() bool { return w != Wording{} }
