package dashboard_test

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/arauto-webhooks/arauto/views"
)

type element struct{ *html.Node }

func (e element) has(name string) bool {
	return slices.ContainsFunc(e.Attr, func(a html.Attribute) bool { return a.Key == name })
}

func (e element) attr(name string) string {
	for _, a := range e.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

// all returns the elements below e with one of the given tags, or with any.
func (e element) all(tags ...string) (found []element) {
	for n := range e.Descendants() {
		if n.Type == html.ElementNode && (tags == nil || slices.Contains(tags, n.Data)) {
			found = append(found, element{n})
		}
	}
	return found
}

func (e element) text() string {
	var text strings.Builder
	for n := range e.Descendants() {
		if n.Type == html.TextNode {
			text.WriteString(n.Data)
		}
	}
	return text.String()
}

// values returns what a browser would submit of a form as it stands.
func (e element) values() url.Values {
	values := url.Values{}
	for _, field := range e.all("input", "textarea", "select") {
		name := field.attr("name")
		kind := field.attr("type")
		switch {
		case name == "" || kind == "file" || (kind == "checkbox" || kind == "radio") && !field.has("checked"):
		case field.Data == "textarea":
			values.Add(name, field.text())
		case field.Data == "select":
			options := field.all("option")
			chosen := max(slices.IndexFunc(options, func(option element) bool { return option.has("selected") }), 0)
			values.Add(name, options[chosen].attr("value"))
		default:
			values.Add(name, field.attr("value"))
		}
	}
	return values
}

// page is a response. Its want methods return it, so that they chain.
type page struct {
	element
	client       *client
	path, source string
	status       int
	header       http.Header
}

func (p *page) first(what string, match func(element) bool) element {
	p.client.t.Helper()
	all := p.all()
	i := slices.IndexFunc(all, match)
	if i < 0 {
		p.client.t.Fatalf("%s (%d) has no %s:\n%s", p.path, p.status, what, p.text())
	}
	return all[i]
}

func (p *page) byID(id string) element {
	p.client.t.Helper()
	return p.first("#"+id, func(e element) bool { return e.attr("id") == id })
}

func reads(words string) func(element) bool {
	return func(e element) bool { return strings.TrimSpace(e.text()) == words }
}

func (p *page) form(button string) element {
	p.client.t.Helper()
	return p.first("form with the button "+button, func(e element) bool {
		return e.Data == "form" && slices.ContainsFunc(e.all("button"), reads(button))
	})
}

// submit sends the form that has the given button, with typed in place of what its fields held.
func (p *page) submit(button string, typed url.Values) *page {
	p.client.t.Helper()
	form := p.form(button)
	values := form.values()
	for _, pressed := range form.all("button") {
		if reads(button)(pressed) && pressed.has("name") {
			values.Set(pressed.attr("name"), pressed.attr("value"))
		}
	}
	maps.Copy(values, typed)
	if form.attr("method") == "get" {
		return p.client.get(cmp.Or(form.attr("action"), p.path) + "?" + values.Encode())
	}
	p.client.header.Set("Referer", p.client.base+p.path)
	defer p.client.header.Del("Referer")
	return p.client.post(cmp.Or(form.attr("action"), p.path), values)
}

// click follows the link with the given words.
func (p *page) click(words string) *page {
	p.client.t.Helper()
	return p.client.get(p.first("link "+words, func(e element) bool {
		return e.Data == "a" && reads(words)(e)
	}).attr("href"))
}

// rowIDs returns the ids of the rows of the page's lists.
func (p *page) rowIDs() (ids []string) {
	for _, row := range p.all("tr") {
		if row.has("id") {
			ids = append(ids, row.attr("id"))
		}
	}
	return ids
}

// cells returns the text of each cell in the bodies of the tables below e, by row.
func (e element) cells() (rows [][]string) {
	for _, body := range e.all("tbody") {
		for _, row := range body.all("tr") {
			var texts []string
			for _, cell := range row.all("th", "td") {
				texts = append(texts, strings.Join(strings.Fields(cell.text()), " "))
			}
			rows = append(rows, texts)
		}
	}
	return rows
}

// wantFacts checks what stands under labels, given in pairs.
func (p *page) wantFacts(pairs ...string) *page {
	p.client.t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		label := p.first("fact "+pair[0], func(e element) bool { return e.Data == "dt" && reads(pair[0])(e) })
		if got := strings.TrimSpace(element{label.Parent}.all("dd")[0].text()); got != pair[1] {
			p.client.t.Errorf("%s gives %s as %q, want %q", p.path, pair[0], got, pair[1])
		}
	}
	return p
}

func (p *page) wantStatus(status int) *page {
	p.client.t.Helper()
	if p.status != status {
		p.client.t.Fatalf("%s answered %d, want %d:\n%s", p.path, p.status, status, p.text())
	}
	return p
}

func (p *page) wantPath(path string) *page {
	p.client.t.Helper()
	// A portal visitor's addresses name their workspace, which most tests are not about.
	arrived, err := url.Parse(p.path)
	if p.path != path && (err != nil || views.WithoutWorkspace(arrived).String() != path) {
		p.client.t.Fatalf("arrived at %s, want %s", p.path, path)
	}
	return p
}

func (p *page) wantText(texts ...string) *page {
	p.client.t.Helper()
	for _, text := range texts {
		if !strings.Contains(p.text(), text) {
			p.client.t.Errorf("%s does not say %q:\n%s", p.path, text, p.text())
		}
	}
	return p
}

// wantAbsent looks at the source, so it covers attributes too.
func (p *page) wantAbsent(texts ...string) *page {
	p.client.t.Helper()
	for _, text := range texts {
		if strings.Contains(p.source, text) {
			p.client.t.Errorf("%s holds %q", p.path, text)
		}
	}
	return p
}

// wantErrorAt checks that a field is marked invalid and described by the message.
func (p *page) wantErrorAt(id, message string) *page {
	p.client.t.Helper()
	field := p.byID(id)
	beside := p.byID(field.attr("aria-describedby")).text()
	if field.attr("aria-invalid") != "true" || !strings.Contains(beside, message) {
		p.client.t.Errorf("%s has aria-invalid=%q and %q beside it, want %q",
			id, field.attr("aria-invalid"), beside, message)
	}
	return p
}
