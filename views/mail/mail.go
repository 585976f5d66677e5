// Package mail words the e-mail that Arauto sends, in the language of its reader.
package mail

import (
	"context"
	"strings"

	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
)

// Alert says what happened to a destination, why, and where to mend it.
func Alert(r model.AlertReport, publicURL string) model.Email {
	locale := text.Locale{Language: r.Language, Zone: r.Workspace.Location(), Now: r.Now}
	ctx := text.WithLocale(context.Background(), &locale)
	wording := text.AlertMails[r.Stage]
	name := r.Destination.Name()

	opening := wording.Opening.In(ctx, name, r.Workspace.Name)
	switch r.Stage {
	case model.StageFailing:
		opening += " " + text.MailSince.In(ctx, text.ExactTime(ctx, r.IncidentAt))
	case model.StageExpiring:
		opening += " " + text.MailRetention.In(ctx, text.Duration(ctx, r.Retention))
	}
	paragraphs := []string{opening}

	isAboutFailure := r.Stage == model.StageFailing || r.Stage == model.StageExhausted
	if isAboutFailure && r.Undelivered.LastFailure != nil {
		diagnosis := text.Diagnose(ctx, *r.Undelivered.LastFailure, r.Destination)
		paragraphs = append(paragraphs, diagnosis.Cause+" "+diagnosis.Step)
	}
	if r.Undelivered.Failed > 0 {
		paragraphs = append(paragraphs, text.FailedCount.Capped(ctx, r.Undelivered.Failed))
	}
	link := publicURL + views.DestinationPath(r.DestinationID)
	paragraphs = append(paragraphs, wording.Closing.In(ctx)+"\n"+link)

	return model.Email{
		To:      r.Recipient,
		Subject: wording.Subject.In(ctx, name),
		Body:    strings.Join(paragraphs, "\n\n") + "\n",
	}
}

// PasswordReset carries the link with which an owner chooses a new password.
func PasswordReset(owner model.Owner, link string) model.Email {
	ctx := text.WithLocale(context.Background(), &text.Locale{Language: owner.Language})
	return model.Email{To: owner.Email, Subject: text.ResetSubject.In(ctx), Body: text.ResetBody.In(ctx, link)}
}
