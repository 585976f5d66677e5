// Package mail writes the e-mail that Arauto sends, in the language of its reader.
package mail

import (
	"context"
	"strings"
	"time"

	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
)

// Alert says what happened to a destination, why, and where to fix it. Given several reports, it lists them.
func (s Site) Alert(reports ...model.AlertReport) model.Email {
	if len(reports) > 1 {
		return s.digest(reports)
	}
	r := reports[0]
	ctx := s.localeContext(text.Locale{Language: r.Language, Zone: r.Workspace.Location(), Now: r.Now})
	phrases := text.AlertMails[r.Stage]
	name := r.Destination.Name()

	opening := phrases.Opening.In(ctx, name, r.Workspace.Name)
	switch r.Stage {
	case model.StageFailing, model.StageRecovered:
		opening += " " + text.MailSince.In(ctx, text.ExactTime(ctx, r.IncidentAt))
	case model.StageCertificate:
		opening += " " + text.CertificateEnd(ctx, r.IncidentAt)
	case model.StageExpiring:
		opening += " " + text.MailRetention.In(ctx, text.Duration(ctx, r.Retention))
	}
	paragraphs := []string{opening}

	isAboutFailure := r.Stage == model.StageFailing || r.Stage == model.StageExhausted
	if (isAboutFailure || r.Stage == model.StageStopped) && r.Undelivered.LastFailure != nil {
		diagnosis := text.Diagnose(ctx, *r.Undelivered.LastFailure, r.Destination)
		paragraphs = append(paragraphs, diagnosis.Cause+" "+diagnosis.Step)
	}
	closing := phrases.Closing
	switch {
	case r.Stage == model.StageRecovered && r.CatchUp != nil && !r.CatchUp.IsFinished():
		paragraphs = append(paragraphs, text.MailCatchingUp.In(ctx, r.CatchUp.Total))
	case r.Stage == model.StageRecovered && r.CatchUp != nil:
		paragraphs = append(paragraphs, catchUpResult(ctx, *r.CatchUp))
		paragraphs = append(paragraphs, failedCount(ctx, r, text.FailedCount)...)
	case isAboutFailure && r.Destination.CatchUp && r.Destination.Health.IncidentAt.IsSet():
		paragraphs = append(paragraphs, failedCount(ctx, r, text.OutOfAttempts)...)
		closing = text.MailWillCatchUp
	default:
		paragraphs = append(paragraphs, failedCount(ctx, r, text.FailedCount)...)
	}
	if r.Stage == model.StageRecovered && r.Undelivered.Waiting > 0 {
		paragraphs = append(paragraphs, text.MailStillWaiting.Capped(ctx, r.Undelivered.Waiting))
	}
	link := s.alertLink(r, views.DestinationPath(r.DestinationID))
	paragraphs = append(paragraphs, closing.In(ctx)+"\n"+link)

	email := model.Email{
		To:      r.Recipient,
		Subject: phrases.Subject.In(ctx, name),
		Body:    strings.Join(paragraphs, "\n\n") + "\n",
	}
	return s.branded(email, r.Language, link)
}

// maxDigestLines limits a digest's length, because a thousand destinations can fail at once.
const maxDigestLines = 20

func (s Site) digest(reports []model.AlertReport) model.Email {
	first := reports[0]
	ctx := s.localeContext(text.Locale{Language: first.Language})
	var lines []string
	for _, r := range reports[:min(len(reports), maxDigestLines)] {
		lines = append(lines, "• "+text.AlertMails[r.Stage].Subject.In(ctx, r.Destination.Name()))
	}
	if left := len(reports) - len(lines); left > 0 {
		lines = append(lines, text.DigestMore.In(ctx, left))
	}
	subject := text.DigestSubject.In(ctx, len(reports), first.Workspace.Name)
	link := s.alertLink(first, views.HomePath)
	paragraphs := []string{subject + ":", strings.Join(lines, "\n"), text.DigestClosing.In(ctx) + "\n" + link}
	email := model.Email{To: first.Recipient, Subject: subject, Body: strings.Join(paragraphs, "\n\n") + "\n"}
	return s.branded(email, first.Language, link)
}

func catchUpResult(ctx context.Context, catchUp model.Recovery) string {
	if catchUp.Delivered > 0 && catchUp.NotDelivered() == 0 {
		return text.CaughtUp.In(ctx, catchUp.Delivered)
	}
	return text.MailTriedToCatchUp.In(ctx) + " " + text.RecoveryOutcome(ctx, catchUp)
}

// failedCount returns a paragraph about the deliveries that ran out of attempts, if there are any.
func failedCount(ctx context.Context, r model.AlertReport, phrases text.Plural) []string {
	if r.Undelivered.Failed == 0 {
		return nil
	}
	return []string{phrases.Capped(ctx, r.Undelivered.Failed)}
}

// PasswordReset returns the e-mail with the link for choosing a new password.
func (s Site) PasswordReset(person model.Person, linkPath string) model.Email {
	ctx := s.localeContext(text.Locale{Language: person.Language})
	link := s.PublicURL + linkPath
	email := model.Email{To: person.Email, Subject: text.ResetSubject.In(ctx), Body: text.ResetBody.In(ctx, link)}
	return s.branded(email, person.Language, link)
}

// AccountNotice notifies a person that their password or two-factor sign-in changed, in case someone else did it.
func (s Site) AccountNotice(notice model.AccountMail) model.Email {
	person := notice.Person
	ctx := s.localeContext(text.Locale{Language: person.Language, Zone: time.UTC})
	phrases := text.AccountNotices[notice.Kind]
	link := s.PublicURL + views.ForgotPath
	opening := phrases.Opening.In(ctx, person.Email, text.ExactTime(ctx, notice.AskedAt))
	body := opening + "\n\n" + text.IfItWasNotYou.In(ctx) + "\n" + link + "\n"
	return s.branded(model.Email{To: person.Email, Subject: phrases.Subject.In(ctx), Body: body}, person.Language, link)
}

// Invitation returns the e-mail with the link for joining a team.
func (s Site) Invitation(i model.Invitation, linkPath string) model.Email {
	ctx := s.localeContext(text.Locale{Language: i.Language, Zone: i.Workspace.Location()})
	link := s.PublicURL + linkPath
	role := text.Roles[i.Role]
	paragraphs := []string{
		text.InvitationOpening.In(ctx, i.InviterName, i.Workspace.Name, role.Label.In(ctx)) + " " + role.Hint.In(ctx),
		text.InvitationClosing.In(ctx, text.ExactTime(ctx, i.ExpiresAt), link),
	}
	email := model.Email{
		To:      i.Email,
		Subject: text.InvitationSubject.In(ctx, i.Workspace.Name),
		Body:    strings.Join(paragraphs, "\n\n") + "\n",
	}
	return s.branded(email, i.Language, link)
}
