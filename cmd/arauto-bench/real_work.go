package main

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"sync"
)

// Real work is what a platform sends: many shops of unequal size, each with an HTTPS server of its own behind a CDN,
// and orders with random ids, an Idempotency-Key and any number of line items.
const (
	realShops      = 1000
	leastRealBytes = 1000
	mostRealBytes  = 20_000
)

func realOrders(events int) load {
	l := keyedOrders(events)
	l.shops = realShops
	l.withLineItems = true
	return l
}

// serveShops starts Arauto with the shops of realOrders. The server's client has the platform's token.
func (b *bench) serveShops(database storage) (*server, installation, error) {
	s, installed, err := b.serveOn(database, nil)
	if err != nil {
		return nil, installation{}, err
	}
	s.client = s.with("Authorization", "Bearer "+platformToken)
	addresses := b.receiver.shopAddresses()
	err = b.createShops(s.client, realShops, func(shop int) shopPlan { return shopPlan{address: addresses[shop]} })
	if err != nil {
		s.stop()
		return nil, installation{}, err
	}
	return s, installed, nil
}

func (b *bench) realWork(database storage) error {
	s, installed, err := b.serveShops(database)
	if err != nil {
		return err
	}
	defer s.stop()
	target := database.target("at least 0.50", "at least 0.33")
	if err := b.againstRelay(database.name+", real work", target, realOrders(b.Events), s); err != nil {
		return err
	}
	b.report("Peak memory meanwhile", "at most 150 MiB", "%.0f MiB", peakMiB(s.pid))
	if database.name != sqlite.name {
		return nil
	}
	s.stop()
	size, err := b.sizeOnDisk(installed)
	b.report("On disk, an event of 10.5 KB on average", "", "%d bytes", size/int64(b.eventsInComparison()))
	return err
}

// lineItems are made once, since the publishers share their cores with the server.
var lineItems = sync.OnceValue(func() []string {
	items := make([]string, 1000)
	for i := range items {
		items[i] = fmt.Sprintf(`{"id":"item_%016x","name":"Curso de confeitaria, módulo %d","sku":"CUR-%05d",`+
			`"quantity":%d,"amount":%d,"currency":"BRL","discount":null,"shippable":false,`+
			`"url":"https://loja.example/produtos/%08x"}`,
			rand.Uint64(), i, rand.IntN(100_000), 1+rand.IntN(5), rand.IntN(100_000), rand.Uint32())
	}
	return items
})

// appendLineItems appends a field with as many items as leave body under size bytes.
func appendLineItems(body []byte, size int) []byte {
	items := lineItems()
	body = append(body, `"items":[`...)
	for separator := ""; ; separator = "," {
		item := items[rand.IntN(len(items))]
		if len(body)+len(separator)+len(item)+len(`],`) > size {
			return append(body, `],`...)
		}
		body = append(append(body, separator...), item...)
	}
}

// respondLikeCDN answers with the kind of headers that a CDN adds, some of which differ every time, and a short body.
func respondLikeCDN(w http.ResponseWriter) {
	token := func() string { return fmt.Sprintf("%016x%016x%016x", rand.Uint64(), rand.Uint64(), rand.Uint64()) }
	header := w.Header()
	header.Set("Content-Type", "application/json; charset=utf-8")
	header.Set("Server", "cloudflare")
	header.Set("Cf-Ray", fmt.Sprintf("%016x-GRU", rand.Uint64()))
	header.Set("Cf-Cache-Status", "DYNAMIC")
	header.Set("Cache-Control", "no-cache, private")
	header.Set("Vary", "Accept-Encoding")
	header.Set("Strict-Transport-Security", "max-age=31536000; includeSubDomains")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Alt-Svc", `h3=":443"; ma=86400`)
	header.Set("Nel", `{"report_to":"cf-nel","success_fraction":0.0,"max_age":604800}`)
	header.Set("Report-To", `{"group":"cf-nel","max_age":604800,"endpoints":[{"url":"https://nel.example/report/v4?s=`+
		token()+token()+`"}]}`)
	header.Set("Set-Cookie", "__cf_bm="+token()+token()+"; path=/; domain=.loja.example; HttpOnly; Secure")
	_, _ = io.WriteString(w, `{"received":true}`)
}
