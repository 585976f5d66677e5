package jsondoc

import "github.com/go-json-experiment/json/jsontext"

// Merge is a three-way merge of two documents that were each made from base. The result has mine's value wherever mine
// changed a field, and newer's value elsewhere. Nested objects are merged field by field.
func Merge(base, mine, newer Document) Document {
	baseValues := base.Values()
	myValues := mine.Values()
	newerValues := newer.Values()
	merged := Document{}
	add := func(field Field) {
		field.Value = mergeValue(baseValues[field.Name], myValues[field.Name], newerValues[field.Name])
		if field.Value != nil {
			merged = append(merged, field)
		}
	}
	for _, field := range mine {
		add(field)
	}
	for _, field := range newer {
		if myValues[field.Name] == nil {
			add(field)
		}
	}
	return merged
}

// mergeValue merges one field. A nil argument or result means that the field is absent.
func mergeValue(base, mine, newer jsontext.Value) jsontext.Value {
	if Equal(base, mine) {
		return newer
	}
	// Split fails for a value that is not an object. Such a base is treated as having no fields.
	baseFields, _ := Split("", base)
	myFields, myErr := Split("", mine)
	newerFields, newerErr := Split("", newer)
	if myErr != nil || newerErr != nil {
		return mine
	}
	return Merge(baseFields, myFields, newerFields).Bytes()
}

// Difference is a field's dotted path and its newer value. Value is nil for a field that was removed.
type Difference struct {
	Path  string
	Value jsontext.Value
}

// Differences lists where newer differs from base, going down into the objects that both have.
func Differences(base, newer Document) []Difference { return appendDifferences(nil, "", base, newer) }

func appendDifferences(all []Difference, prefix string, base, newer Document) []Difference {
	baseValues := base.Values()
	for _, field := range newer {
		baseFields, baseErr := Split("", baseValues[field.Name])
		newerFields, newerErr := Split("", field.Value)
		switch {
		case baseErr == nil && newerErr == nil:
			all = appendDifferences(all, prefix+field.Name+".", baseFields, newerFields)
		case !Equal(baseValues[field.Name], field.Value):
			all = append(all, Difference{Path: prefix + field.Name, Value: field.Value})
		}
	}
	newerValues := newer.Values()
	for _, field := range base {
		if newerValues[field.Name] == nil {
			all = append(all, Difference{Path: prefix + field.Name})
		}
	}
	return all
}
