package filter

import (
	"maps"
	"slices"
	"strconv"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/arauto-webhooks/arauto/delivery/event/fieldpath"
	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
)

// node is a JSON value whose parts are read when they are first asked for. A nil node is a missing value.
type node struct {
	value     jsontext.Value
	canonical func() []byte
	isRead    bool
	members   map[string]*node
	elements  []*node
}

func newNode(value jsontext.Value) *node {
	return &node{value: value, canonical: sync.OnceValue(func() []byte { return jsondoc.Canonical(value) })}
}

func objectNode(object jsondoc.Document) *node {
	n := &node{isRead: true, members: make(map[string]*node, len(object))}
	for _, field := range object {
		n.members[field.Name] = newNode(field.Value)
	}
	return n
}

// object returns the value's members, or nil if it is not an object.
func (n *node) object() map[string]*node {
	if n == nil {
		return nil
	}
	if !n.isRead && n.value.Kind() == '{' {
		members, _ := jsondoc.Split("", n.value) // It is an object.
		n.members = objectNode(members).members
		n.isRead = true
	}
	return n.members
}

// list returns the value's elements, or nil if it is not a list.
func (n *node) list() []*node {
	if n == nil {
		return nil
	}
	if !n.isRead && n.value.Kind() == '[' {
		for _, element := range jsondoc.Elements(n.value) {
			n.elements = append(n.elements, newNode(element))
		}
		n.isRead = true
	}
	return n.elements
}

// child returns the member with a name, or the element at a position.
func (n *node) child(key string) *node {
	if elements := n.list(); elements != nil {
		position, err := strconv.Atoi(key)
		if err != nil || position < 0 || position >= len(elements) {
			return nil
		}
		return elements[position]
	}
	return n.object()[key]
}

// at returns the values that a path leads to.
func (n *node) at(path fieldpath.Path) (found []*node) {
	if n == nil {
		return nil
	}
	if len(path) == 0 {
		return []*node{n}
	}
	for _, next := range branches(path, n, nil) {
		found = append(found, n.child(next.key).at(next.rest)...)
	}
	return found
}

// branch is the key of a child, and the rest of the path.
type branch struct {
	key  string
	rest fieldpath.Path
}

// branches returns the children into which a path leads, in either of two versions of a value. It tolerates the two
// things that people leave out: the * before a field of a list's elements, and the backslash before a dot in a key.
func branches(path fieldpath.Path, a, b *node) (all []branch) {
	step := path[0]
	if elements := max(len(a.list()), len(b.list())); elements > 0 && (step.IsAny || !step.IsIntoList()) {
		if step.IsAny {
			path = path[1:]
		}
		for position := range elements {
			all = append(all, branch{strconv.Itoa(position), path})
		}
		return all
	}
	if step.IsAny {
		keys := slices.AppendSeq(slices.Collect(maps.Keys(a.object())), maps.Keys(b.object()))
		slices.Sort(keys)
		for _, key := range slices.Compact(keys) {
			all = append(all, branch{key, path[1:]})
		}
		return all
	}
	key := step.Key
	for taken := 1; ; taken++ {
		if a.child(key) != nil || b.child(key) != nil {
			all = append(all, branch{key, path[taken:]})
		}
		if taken == len(path) {
			return all
		}
		key += "." + path[taken].Key
	}
}
