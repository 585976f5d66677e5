package chat

import "strings"

// Slack takes 3,000 characters in a block's text, and advises 4,000 at most in a message's own.
type slackMessage struct {
	// Text is for notifications, and for services that take Slack's format but not its blocks.
	Text        string       `json:"text"`
	Blocks      []slackBlock `json:"blocks"`
	UnfurlLinks bool         `json:"unfurl_links"`
	UnfurlMedia bool         `json:"unfurl_media"`
}

type slackBlock struct {
	Type     string      `json:"type"`
	Text     slackText   `json:"text,omitzero"`
	Elements []slackText `json:"elements,omitempty"`
}

type slackText struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

// slackControls are the three characters in which Slack's mentions and links are written.
var slackControls = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// forSlack shows a publisher's text as plain_text, in which nothing is formatting or a link.
func (m message) forSlack() slackMessage {
	lines := slackControls.Replace(m.headline + "\n" + m.subject)
	link := "<" + slackControls.Replace(m.link) + "|" + m.linkLabel + ">"
	return slackMessage{
		Text: lines + "\n" + link,
		Blocks: []slackBlock{
			{Type: "section", Text: slackText{Type: "plain_text", Text: lines}},
			{Type: "context", Elements: []slackText{{Type: "mrkdwn", Text: link}}},
		},
	}
}
