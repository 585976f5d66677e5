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

// object returns nil for a value that is no object.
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

// list returns nil for a value that is no list.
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
	for _, way := range follow(path, n, nil) {
		found = append(found, n.child(way.key).at(way.rest)...)
	}
	return found
}

// branch is a key that a path goes on by, and what is left of the path.
type branch struct {
	key  string
	rest fieldpath.Path
}

// follow returns the ways in which a path goes on from either of two versions of a value.
// It forgives the two things that writers leave out: the * before a field of a list's elements, and
// the backslash before a dot in a key. Without them the path would lead nowhere.
func follow(path fieldpath.Path, a, b *node) (ways []branch) {
	step := path[0]
	if elements := max(len(a.list()), len(b.list())); elements > 0 && (step.IsAny || !step.IsIntoList()) {
		if step.IsAny {
			path = path[1:]
		}
		for position := range elements {
			ways = append(ways, branch{strconv.Itoa(position), path})
		}
		return ways
	}
	if step.IsAny {
		keys := slices.AppendSeq(slices.Collect(maps.Keys(a.object())), maps.Keys(b.object()))
		slices.Sort(keys)
		for _, key := range slices.Compact(keys) {
			ways = append(ways, branch{key, path[1:]})
		}
		return ways
	}
	key := step.Key
	for taken := 1; ; taken++ {
		if a.child(key) != nil || b.child(key) != nil {
			ways = append(ways, branch{key, path[taken:]})
		}
		if taken == len(path) {
			return ways
		}
		key += "." + path[taken].Key
	}
}
