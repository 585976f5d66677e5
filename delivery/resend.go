package delivery

import (
	"context"
	"slices"

	"github.com/arauto-webhooks/arauto/delivery/access"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

// maxCandidateBatches limits how much ResendCandidates reads when few of the matching deliveries can be resent.
const maxCandidateBatches = 3 * model.MaxResendCandidates / listBatchSize

// ResendCandidates returns the newest deliveries that match a filter and can be resent, up to
// model.MaxResendCandidates.
func (s *Service) ResendCandidates(
	ctx context.Context, actor model.Actor, filter model.DeliveryFilter,
) (model.ResendCandidates, error) {
	if err := access.Check(actor, access.Resend); err != nil {
		return model.ResendCandidates{}, err
	}
	var choice model.ResendCandidates
	var after model.Position
	for range maxCandidateBatches {
		page := model.Page{Limit: min(listBatchSize, model.MaxResendCandidates-len(choice.Deliveries)), After: after}
		list, err := s.store.Deliveries(ctx, actor.WorkspaceSeq, filter, page)
		if err != nil {
			return model.ResendCandidates{}, err
		}
		for _, d := range list.Rows {
			choice.Consider(d)
		}
		after, choice.IsPartial = model.ParseCursor(list.Next)
		if !choice.IsPartial || len(choice.Deliveries) == model.MaxResendCandidates {
			break
		}
	}
	return choice, nil
}

// ResendShown resends in the background the deliveries that a confirmation showed, and returns how many it resends. It
// skips any that has been resent or delivered since it was shown.
func (s *Service) ResendShown(ctx context.Context, actor model.Actor, seen []model.ShownDelivery) (int, error) {
	if err := access.Check(actor, access.Resend); err != nil {
		return 0, err
	}
	if len(seen) == 0 || len(seen) > model.MaxResendCandidates {
		return 0, problem.NothingSelected.New(model.MaxResendCandidates)
	}
	asSeen := map[int64]model.ShownDelivery{}
	var seqs []int64
	for _, row := range seen {
		if _, isRepeat := asSeen[row.Seq]; !isRepeat {
			seqs = append(seqs, row.Seq)
		}
		asSeen[row.Seq] = row
	}
	var unchanged []model.Delivery
	for batch := range slices.Chunk(seqs, listBatchSize) {
		deliveries, err := s.store.DeliveriesBySeq(ctx, actor.WorkspaceSeq, batch)
		if err != nil {
			return 0, err
		}
		for _, d := range deliveries {
			if d.AsShown() == asSeen[d.Seq] {
				unchanged = append(unchanged, d)
			}
		}
	}
	return s.RecoverChosen(ctx, actor, unchanged)
}
