package mail

import (
	"errors"
	"fmt"
	"net/textproto"
	"regexp"
	"slices"
)

// RefusedError says that the recipient's address takes no mail, so that trying again is of no use.
type RefusedError struct {
	// Code is an SMTP reply code, such as 550.
	Code   int
	Reason string
}

func (e *RefusedError) Error() string { return fmt.Sprintf("%d %s", e.Code, e.Reason) }

// mailboxNameNotAllowed is the code for an address that cannot even be sent to the server.
const mailboxNameNotAllowed = 553

var (
	// mailboxCodes are the replies that RFC 5321 gives to an unknown, moved or misspelt mailbox.
	mailboxCodes = []int{550, 551, mailboxNameNotAllowed}
	// aboutRecipient matches the status codes of RFC 3463, 6531 and 7505 for a mailbox or domain
	// that is unknown, misspelt, moved, disabled or takes no mail.
	aboutRecipient = regexp.MustCompile(`^5\.(1\.(1|2|3|6|10)|2\.1|6\.7)\b`)
	// aboutSomethingElse matches the codes for the sender's address, a full mailbox, the mail system and its policy.
	aboutSomethingElse = regexp.MustCompile(`^5\.(1\.[78]|2\.2|3\.\d+|7\.\d+)\b`)
	// configErrorWords recognise a configuration error despite a missing or vague status code: "550 relay not
	// permitted".
	configErrorWords = regexp.MustCompile(`(?i)\b(relay|sender|auth|helo|ehlo|starttls)`)
	quotedAddress    = regexp.MustCompile(`\S+@\S+`)
)

// asRefusal returns the error of a RCPT command as a *RefusedError if it is about the recipient. Servers also reply to
// RCPT with errors about the sender or the session, which the operator can fix.
func asRefusal(err error) error {
	reply, isReply := errors.AsType[*textproto.Error](err)
	if !isReply || !blamesRecipient(reply) {
		return err
	}
	return &RefusedError{Code: reply.Code, Reason: reply.Msg}
}

func blamesRecipient(reply *textproto.Error) bool {
	if reply.Code < 500 || aboutSomethingElse.MatchString(reply.Msg) {
		return false
	}
	if aboutRecipient.MatchString(reply.Msg) {
		return true
	}
	words := quotedAddress.ReplaceAllString(reply.Msg, "")
	return slices.Contains(mailboxCodes, reply.Code) && !configErrorWords.MatchString(words)
}
