package delivery

import (
	"context"

	"github.com/arauto-webhooks/arauto/delivery/access"
	"github.com/arauto-webhooks/arauto/delivery/ident"
	"github.com/arauto-webhooks/arauto/store/model"
)

// CountMassRecovery counts what a mass recovery would resend now. It returns one that has only its period and counts.
func (s *Service) CountMassRecovery(
	ctx context.Context, actor model.Actor, period model.Period,
) (m model.MassRecovery, err error) {
	if err := access.Check(actor, access.HandleEmergencies); err != nil {
		return m, err
	}
	m.CreatedAt = s.now()
	if m.Period, err = untilNow(period, m.CreatedAt); err != nil {
		return m, err
	}
	m.MassRecoveryCounts, err = s.store.CountMassRecovery(ctx, m.Period, m.CreatedAt)
	return m, err
}

// StartMassRecovery resends, in every workspace, what has failed or waits for a retry. A repeated key returns the
// earlier mass recovery.
func (s *Service) StartMassRecovery(
	ctx context.Context, actor model.Actor, period model.Period, key model.IdempotencyKey,
) (m model.MassRecovery, isNew bool, err error) {
	fresh, err := s.CountMassRecovery(ctx, actor, period)
	if err != nil {
		return m, false, err
	}
	fresh.ID = ident.New("mrc", s.Clock.Now())
	id, err := s.store.StartMassRecovery(ctx, actor, fresh, key)
	if err != nil {
		return m, false, err
	}
	m, err = s.advanceMassRecovery(ctx, id)
	return m, id == fresh.ID, err
}

// CancelMassRecovery stops a mass recovery. The deliveries that it has not sent return to their earlier state.
func (s *Service) CancelMassRecovery(ctx context.Context, actor model.Actor, id string) (model.MassRecovery, error) {
	if err := access.Check(actor, access.HandleEmergencies); err != nil {
		return model.MassRecovery{}, err
	}
	m, err := s.store.MassRecovery(ctx, id)
	if err != nil || !m.CanCancel() {
		return m, err
	}
	if err := s.store.CancelMassRecovery(ctx, actor, m, s.now()); err != nil {
		return model.MassRecovery{}, err
	}
	return s.advanceMassRecovery(ctx, id)
}

func (s *Service) advanceMassRecovery(ctx context.Context, id string) (model.MassRecovery, error) {
	newID := func() string { return ident.New("rec", s.Clock.Now()) }
	takeFirstSteps(func() (bool, error) { return s.store.AdvanceMassRecovery(ctx, id, newID, s.now()) })
	return s.store.MassRecovery(ctx, id)
}

// MassRecovery finds a mass recovery.
func (s *Service) MassRecovery(ctx context.Context, actor model.Actor, id string) (model.MassRecovery, error) {
	if err := access.Check(actor, access.WatchInstallation); err != nil {
		return model.MassRecovery{}, err
	}
	return s.store.MassRecovery(ctx, id)
}

// MassRecoveries lists the mass recoveries.
func (s *Service) MassRecoveries(
	ctx context.Context, actor model.Actor, page model.Page,
) (model.List[model.MassRecovery], error) {
	if err := access.Check(actor, access.WatchInstallation); err != nil {
		return model.List[model.MassRecovery]{}, err
	}
	return s.store.MassRecoveries(ctx, page)
}
