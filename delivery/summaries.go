package delivery

import (
	"context"
	"math"
	"sync"

	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/store/model"
)

// SummarizedDeliveries lists deliveries, each with the summary of its event.
func (s *Service) SummarizedDeliveries(
	ctx context.Context, actor model.Actor, filter model.DeliveryFilter, page model.Page,
) (model.List[model.Delivery], error) {
	list, err := s.Deliveries(ctx, actor, filter, page)
	if err != nil {
		return list, err
	}
	return list, s.summarizeDeliveries(ctx, actor, list.Rows, anyBodySize)
}

// SummarizedEvents lists events, each with its summary.
func (s *Service) SummarizedEvents(
	ctx context.Context, actor model.Actor, filter model.EventFilter, page model.Page,
) (model.List[model.Event], error) {
	list, err := s.Events(ctx, actor, filter, page)
	if err != nil {
		return list, err
	}
	summaries, err := s.summariesOf(ctx, actor, seqsOf(list.Rows), anyBodySize)
	for i, e := range list.Rows {
		list.Rows[i].Summary = summaries[e.Seq]
	}
	return list, err
}

func seqsOf(events []model.Event) []int64 {
	seqs := make([]int64, len(events))
	for i, e := range events {
		seqs[i] = e.Seq
	}
	return seqs
}

// summarizeDeliveries fills in each delivery's summary. An event of over maxBodySize bytes gets only a title.
func (s *Service) summarizeDeliveries(
	ctx context.Context, actor model.Actor, deliveries []model.Delivery, maxBodySize int,
) error {
	seqs := make([]int64, len(deliveries))
	for i, d := range deliveries {
		seqs[i] = d.EventSeq
	}
	summaries, err := s.summariesOf(ctx, actor, seqs, maxBodySize)
	for i, d := range deliveries {
		summary, found := summaries[d.EventSeq]
		if !found {
			summary = s.CatalogOf(actor).Summarize(model.Event{Type: d.EventType})
		}
		deliveries[i].Summary = summary
	}
	return err
}

const (
	anyBodySize = math.MaxInt32
	// Below largeBodySize, reading a body again is cheaper than caching its summary.
	largeBodySize      = 8 << 10
	maxCachedSummaries = 4096
)

// summariesOf returns summaries by the seq of their event. It holds one body at a time, and
// reads a large one only once, so that a page which refreshes itself does not read megabytes each time.
func (s *Service) summariesOf(
	ctx context.Context, actor model.Actor, events []int64, maxBodySize int,
) (map[int64]model.Summary, error) {
	summaries := map[int64]model.Summary{}
	catalog := s.CatalogOf(actor)
	var unknown []int64
	for _, seq := range events {
		if summary, kept := s.largeSummaries.get(summaryKey{catalog, actor.WorkspaceSeq, seq}); kept {
			summaries[seq] = summary
		} else {
			unknown = append(unknown, seq)
		}
	}
	err := s.store.VisitEvents(ctx, actor.WorkspaceSeq, unknown, maxBodySize, func(e model.Event) {
		summaries[e.Seq] = catalog.Summarize(e)
		if len(e.Body) >= largeBodySize {
			s.largeSummaries.put(summaryKey{catalog, actor.WorkspaceSeq, e.Seq}, summaries[e.Seq])
		}
	})
	return summaries, err
}

// summaryCache caches summaries by event, since events never change. The zero value is ready for use.
type summaryCache struct {
	mutex     sync.Mutex
	summaries map[summaryKey]model.Summary
}

// summaryKey includes the workspace, since a failover can give a lost event's seq to another workspace's event. It
// includes the catalog, since a reload can change the wording.
type summaryKey struct {
	catalog          *event.Catalog
	workspace, event int64
}

func (c *summaryCache) get(event summaryKey) (model.Summary, bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	summary, kept := c.summaries[event]
	return summary, kept
}

// put caches a summary. It empties a full cache first, which costs each open page one more read of its bodies.
func (c *summaryCache) put(event summaryKey, summary model.Summary) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.summaries == nil || len(c.summaries) >= maxCachedSummaries {
		c.summaries = map[summaryKey]model.Summary{}
	}
	c.summaries[event] = summary
}
