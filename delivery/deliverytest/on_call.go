package deliverytest

import (
	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/engine/jobs"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Now is the time of the rig's clock.
func (r *Rig) Now() model.Millis { return model.At(r.Clock.Now()) }

// SetSendingHeld holds or releases all sending.
func (r *Rig) SetSendingHeld(held bool) {
	r.T.Helper()
	r.Must(r.Service.SetSendingHeld(r.T.Context(), model.Platform(), held))
}

// SetSuspended starts or ends the suspension of the rig's workspace.
func (r *Rig) SetSuspended(isSuspended bool) {
	r.T.Helper()
	fields := account.BrakeFields{IsSuspended: &isSuspended}
	r.Must(r.Accounts.SetBrakes(r.T.Context(), model.Platform(), r.Workspace.ID, fields))
}

// Recall starts a recall, and returns it once its job has finished.
func (r *Rig) Recall(asked delivery.RecallRequest) model.Recall {
	r.T.Helper()
	recall, _, err := r.Service.StartRecall(r.T.Context(), model.Platform(), asked, model.IdempotencyKey{})
	r.Must(err)
	return r.FinishRecall(recall)
}

// UndoRecall undoes a recall, and returns it once its job has finished.
func (r *Rig) UndoRecall(recall model.Recall) model.Recall {
	r.T.Helper()
	_, err := r.Service.UndoRecall(r.T.Context(), model.Platform(), recall.ID)
	r.Must(err)
	return r.FinishRecall(recall)
}

// FinishRecall runs the job of recalls, and reads one again.
func (r *Rig) FinishRecall(recall model.Recall) model.Recall {
	r.T.Helper()
	r.Finish(jobs.Recalls(r.Store, r.Clock).Step)
	recall, err := r.Store.Recall(r.T.Context(), recall.ID)
	r.Must(err)
	return recall
}

// RecoverForEveryone starts a mass recovery of all time, and returns it once the jobs have no more to do.
func (r *Rig) RecoverForEveryone() model.MassRecovery {
	r.T.Helper()
	m, _, err := r.Service.StartMassRecovery(r.T.Context(), model.Platform(), model.Period{}, model.IdempotencyKey{})
	r.Must(err)
	return r.FinishMassRecovery(m)
}

// FinishMassRecovery runs the job that carries out mass recoveries, and reads one again.
func (r *Rig) FinishMassRecovery(m model.MassRecovery) model.MassRecovery {
	r.T.Helper()
	r.Finish(r.AdvanceRecoveries)
	r.Finish(r.AdvanceRecoveries)
	m, err := r.Store.MassRecovery(r.T.Context(), m.ID)
	r.Must(err)
	return m
}
