package delivery

import (
	"context"
	"errors"
	"slices"

	"github.com/arauto-webhooks/arauto/delivery/access"
	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/ident"
	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

// RecallRequest says which events to recall, as it was typed. An empty field narrows nothing.
type RecallRequest struct {
	model.Period
	Types     model.Patterns
	RequestID string
	// Workspace is an id or an external id.
	Workspace string
}

// untilNow returns a period whose end is at the latest now. It refuses one that has yet to start.
func untilNow(period model.Period, now model.Millis) (model.Period, error) {
	if period.Since > now {
		return model.Period{}, problem.InFuture.At("since")
	}
	return model.Period{Since: period.Since, Until: min(period.End(), now)}, nil
}

func (s *Service) recallScope(ctx context.Context, asked RecallRequest) (scope model.RecallScope, err error) {
	var periodErr, typesErr error
	scope.Period, periodErr = untilNow(asked.Period, s.now())
	scope.Types, typesErr = s.typesToRecall(asked.Types)
	scope.RequestID = input.Trim(asked.RequestID)
	requestErr := input.CheckText("request_id", scope.RequestID, event.MaxIDLength)
	if asked.RequestID != "" && scope.RequestID == "" {
		requestErr = problem.Empty.At("request_id")
	}
	workspaceErr := input.CheckText("workspace_id", asked.Workspace, event.MaxIDLength)
	if err := errors.Join(periodErr, typesErr, requestErr, workspaceErr); err != nil || asked.Workspace == "" {
		return scope, err
	}
	w, err := s.store.People.WorkspaceByID(ctx, input.Trim(asked.Workspace))
	switch {
	case errors.Is(err, model.ErrNotFound):
		return scope, problem.NoSuchWorkspace.At("workspace_id", asked.Workspace)
	case w.IsPlatform():
		return scope, problem.BuiltInHasNoBrakes.At("workspace_id")
	}
	scope.WorkspaceSeq = w.Seq
	scope.WorkspaceID = w.ID
	return scope, err
}

// typesToRecall returns the names that patterns stand for, or nil for all. Here a wildcard covers opt-in types too,
// since a fault in an event is likely to be in each of its versions.
func (s *Service) typesToRecall(patterns model.Patterns) (names []string, err error) {
	catalog := s.catalog.Load()
	for _, pattern := range patterns {
		if !catalog.IsPattern(pattern) {
			return nil, problem.UnknownType.At("types", pattern)
		}
	}
	if slices.Contains(patterns, "*") {
		return nil, nil
	}
	for _, t := range catalog.Types() {
		if patterns.Match(t.Name, nil) {
			names = append(names, t.Name)
		}
	}
	return names, nil
}

// CountRecall counts what a recall would cover now. It returns a recall that has only its scope and its counts.
func (s *Service) CountRecall(ctx context.Context, actor model.Actor, asked RecallRequest) (r model.Recall, err error) {
	if err := access.Check(actor, access.HandleEmergencies); err != nil {
		return r, err
	}
	if r.RecallScope, err = s.recallScope(ctx, asked); err != nil {
		return r, err
	}
	r.RecallCounts, err = s.store.CountRecall(ctx, r.RecallScope)
	return r, err
}

// StartRecall takes events back, so that nothing sends them from now on. A repeated key returns the earlier recall.
func (s *Service) StartRecall(
	ctx context.Context, actor model.Actor, asked RecallRequest, key model.IdempotencyKey,
) (recall model.Recall, isNew bool, err error) {
	if err := access.Check(actor, access.HandleEmergencies); err != nil {
		return model.Recall{}, false, err
	}
	scope, err := s.recallScope(ctx, asked)
	if err != nil {
		return model.Recall{}, false, err
	}
	fresh := model.Recall{ID: ident.New("rcl", s.Clock.Now()), RecallScope: scope, CreatedAt: s.now()}
	id, err := s.store.StartRecall(ctx, actor, fresh, key)
	if err != nil {
		return model.Recall{}, false, err
	}
	recall, err = s.advanceRecall(ctx, id)
	return recall, id == fresh.ID, err
}

// UndoRecall lets a recall's events be sent again, and returns each of their deliveries to its earlier state.
func (s *Service) UndoRecall(ctx context.Context, actor model.Actor, id string) (model.Recall, error) {
	if err := access.Check(actor, access.HandleEmergencies); err != nil {
		return model.Recall{}, err
	}
	if err := s.store.UndoRecall(ctx, actor, id, s.now()); err != nil {
		return model.Recall{}, err
	}
	return s.advanceRecall(ctx, id)
}

func (s *Service) advanceRecall(ctx context.Context, id string) (model.Recall, error) {
	takeFirstSteps(func() (bool, error) { return s.store.AdvanceRecall(ctx, id, s.now()) })
	return s.store.Recall(ctx, id)
}

// Recall finds a recall.
func (s *Service) Recall(ctx context.Context, actor model.Actor, id string) (model.Recall, error) {
	if err := access.Check(actor, access.WatchInstallation); err != nil {
		return model.Recall{}, err
	}
	return s.store.Recall(ctx, id)
}

// Recalls lists the recalls.
func (s *Service) Recalls(ctx context.Context, actor model.Actor, page model.Page) (model.List[model.Recall], error) {
	if err := access.Check(actor, access.WatchInstallation); err != nil {
		return model.List[model.Recall]{}, err
	}
	return s.store.Recalls(ctx, page)
}

// RecallArrivals lists the deliveries of a recall's events that have arrived.
func (s *Service) RecallArrivals(
	ctx context.Context, actor model.Actor, id string, page model.Page,
) (model.List[model.WorkspaceDelivery], error) {
	if err := access.Check(actor, access.WatchInstallation); err != nil {
		return model.List[model.WorkspaceDelivery]{}, err
	}
	return s.store.RecallArrivals(ctx, id, page)
}
