package views

import (
	"context"
	"strings"

	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/alert"
	"github.com/arauto-webhooks/arauto/store/model"
)

// AlertMail words an alert: what happened, why, and where to mend it.
func AlertMail(r alert.Report, publicURL string) alert.Message {
	ctx := WithFrame(context.Background(), &Frame{Language: r.Language, Zone: r.Workspace.Location(), Now: r.Now})
	wording, name := alertMails[r.Stage], r.Destination.Name()
	paragraphs := []string{wording.opening.In(ctx, name, r.Workspace.Name)}
	switch r.Stage {
	case model.StageFailing:
		paragraphs[0] += " " + txtMailSince.In(ctx, exactTime(ctx, r.IncidentAt))
	case model.StageExpiring:
		paragraphs[0] += " " + txtMailRetention.In(ctx, span(ctx, r.Retention))
	}
	if failure := r.Condition.LastFailure; failure != nil && (r.Stage == model.StageFailing || r.Stage == model.StageExhausted) {
		found := diagnose(ctx, *failure, r.Destination)
		paragraphs = append(paragraphs, found.cause+" "+found.step)
	}
	if r.Condition.Failed > 0 {
		paragraphs = append(paragraphs, txtFailedCount.capped(ctx, r.Condition.Failed))
	}
	paragraphs = append(paragraphs, wording.closing.In(ctx)+"\n"+publicURL+DestinationPath(r.DestinationID))
	return alert.Message{To: r.Recipient, Subject: wording.subject.In(ctx, name), Body: strings.Join(paragraphs, "\n\n") + "\n"}
}

// ResetMail words the message that carries a link to a new password.
func ResetMail(r account.Reset, publicURL string) alert.Message {
	ctx := WithFrame(context.Background(), &Frame{Language: r.Owner.Language})
	return alert.Message{To: r.Owner.Email, Subject: txtResetSubject.In(ctx), Body: txtResetBody.In(ctx, publicURL+r.Link.Path)}
}
