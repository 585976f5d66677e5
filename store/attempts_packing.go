package store

import (
	"encoding/hex"
	"strconv"
	"strings"

	"github.com/arauto-webhooks/arauto/store/model"
)

// packedAttempt is an attempt as it is stored: without the header lines that can be rebuilt exactly from its event's
// id, its start and its signature. Those lines are most of a typical attempt. The strings in this file are a storage
// format. An attempt whose lines differ from them is stored whole.
type packedAttempt struct {
	model.Attempt
	// signature is nil for an attempt that is stored whole.
	signature []byte
	eventID   string
}

// The marks replace common response header lines. They cannot match a real line, which always has a colon.
const (
	sameSecondMark = "D\n"
	noBodyMark     = "L\n"
	noBodyLine     = "Content-Length: 0\n"
	acceptLine     = "\nAccept: */*\n"
)

// requestStart returns a request's headers up to the hex digits of its signature, which acceptLine follows.
func (p packedAttempt) requestStart() string {
	return "Content-Type: application/json\nUser-Agent: Arauto/1\nHubfy-Event-Id: " + p.eventID +
		"\nHubfy-Signature: t=" + strconv.FormatInt(p.StartedAt.Time().Unix(), 10) + ",v1="
}

// sameSecondLine returns the Date header of a response sent in the second in which the attempt began.
func (p packedAttempt) sameSecondLine() string {
	return "Date: " + p.StartedAt.Time().UTC().Format("Mon, 02 Jan 2006 15:04:05 GMT") + "\n"
}

func pack(a model.Attempt, eventID string) packedAttempt {
	whole := packedAttempt{Attempt: a, eventID: eventID}
	afterStart, isUsual := strings.CutPrefix(a.RequestHeaders, whole.requestStart())
	digits, otherHeaders, hasAccept := strings.Cut(afterStart, acceptLine)
	signature, err := hex.DecodeString(digits)
	if !isUsual || !hasAccept || err != nil || len(signature) == 0 || digits != strings.ToLower(digits) {
		return whole
	}
	// Masking or truncation can leave any text in a response's headers, even a mark.
	if hasLine(a.ResponseHeaders, sameSecondMark) || hasLine(a.ResponseHeaders, noBodyMark) {
		return whole
	}
	packed := whole
	packed.signature = signature
	packed.RequestHeaders = otherHeaders
	packed.ResponseHeaders = replaceLine(a.ResponseHeaders, whole.sameSecondLine(), sameSecondMark)
	packed.ResponseHeaders = replaceLine(packed.ResponseHeaders, noBodyLine, noBodyMark)
	return packed
}

func (p packedAttempt) unpack() model.Attempt {
	a := p.Attempt
	if len(p.signature) == 0 {
		return a
	}
	a.RequestHeaders = p.requestStart() + hex.EncodeToString(p.signature) + acceptLine + a.RequestHeaders
	a.ResponseHeaders = replaceLine(a.ResponseHeaders, sameSecondMark, p.sameSecondLine())
	a.ResponseHeaders = replaceLine(a.ResponseHeaders, noBodyMark, noBodyLine)
	return a
}

func hasLine(lines, line string) bool {
	return strings.HasPrefix(lines, line) || strings.Contains(lines, "\n"+line)
}

// replaceLine replaces the first whole line that is old. Both it and its replacement end in a line break.
func replaceLine(lines, old, replacement string) string {
	if rest, isFirst := strings.CutPrefix(lines, old); isFirst {
		return replacement + rest
	}
	return strings.Replace(lines, "\n"+old, "\n"+replacement, 1)
}
