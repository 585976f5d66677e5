package chat_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf16"
)

// The two mocks refuse a message that breaks a rule of their service's own documentation, and one that would call
// anyone. Slack's rules are in "Formatting message text", "Text object" and "Sending messages using incoming
// webhooks"; Discord's under "Execute Webhook" and "Allowed Mentions Object". Each returns the text that is shown.

// length counts as the stricter of the two ways, in which an emoji is two.
func length(text string) int { return len(utf16.Encode([]rune(text))) }

type slackText struct{ Type, Text string }

var (
	slackLink     = regexp.MustCompile(`<(https://[^<>|]+)\|([^<>]+)>`)
	slackEntity   = regexp.MustCompile(`&(amp|lt|gt);`)
	callsEveryone = regexp.MustCompile(`@(everyone|here|channel)`)
)

func readAsSlack(body []byte) (shown string, err error) {
	var message struct {
		Text   string
		Blocks []struct {
			Type     string
			Text     *slackText
			Elements []slackText
		}
	}
	if json.Unmarshal(body, &message) != nil || len(message.Blocks) > 50 {
		return "", errors.New("invalid_payload")
	}
	if message.Text == "" {
		return "", errors.New("no_text")
	}
	if _, err := readSlackText(slackText{"mrkdwn", message.Text}, 4000); err != nil {
		return "", err
	}
	var lines []string
	for _, block := range message.Blocks {
		texts := block.Elements
		if block.Type == "section" && block.Text != nil {
			texts = []slackText{*block.Text}
		} else if block.Type != "context" || len(texts) == 0 || len(texts) > 10 {
			return "", errors.New("invalid_blocks")
		}
		for _, text := range texts {
			line, err := readSlackText(text, 3000)
			if err != nil {
				return "", err
			}
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n"), nil
}

func readSlackText(text slackText, limit int) (string, error) {
	shown := text.Text
	if text.Type == "mrkdwn" {
		if len(slackLink.FindAllString(shown, -1)) > 1 {
			return "", errors.New("a link was smuggled in")
		}
		shown = slackLink.ReplaceAllString(shown, "$2: $1")
	}
	switch {
	case text.Text == "" || length(text.Text) > limit:
		return "", fmt.Errorf("invalid_blocks: %d characters", length(text.Text))
	case strings.ContainsAny(slackEntity.ReplaceAllString(shown, ""), "<>&"), callsEveryone.MatchString(shown):
		return "", errors.New("a control character or a mention: " + shown)
	}
	return strings.NewReplacer("&lt;", "<", "&gt;", ">", "&amp;", "&").Replace(shown), nil
}

var (
	discordFrame  = regexp.MustCompile(`^\*\*(.+)\*\*\n(.+)\n\[([^\]]+)\]\(<(https://[^>]+)>\)$`)
	discordEscape = regexp.MustCompile(`\\([^\w\s]|_)`)
	discordMarkup = regexp.MustCompile("[*~|`<\\[\\\\]|__|(^|\\s)_|://|^[-#>]")
)

func readAsDiscord(body []byte) (shown string, err error) {
	var message struct {
		Content         string
		AllowedMentions struct{ Parse *[]string } `json:"allowed_mentions"`
	}
	switch {
	case json.Unmarshal(body, &message) != nil || message.Content == "":
		return "", errors.New(`{"message": "Cannot send an empty message", "code": 50006}`)
	case length(message.Content) > 2000:
		return "", errors.New(`{"message": "Invalid Form Body", "code": 50035}`)
	case message.AllowedMentions.Parse == nil || len(*message.AllowedMentions.Parse) > 0:
		return "", errors.New("mentions are allowed")
	}
	parts := discordFrame.FindStringSubmatch(message.Content)
	if parts == nil {
		return "", errors.New("the lines are broken up: " + message.Content)
	}
	for _, line := range parts[1:3] {
		if bare := discordEscape.ReplaceAllString(line, "x"); discordMarkup.MatchString(bare) || callsEveryone.MatchString(bare) {
			return "", errors.New("markup or a mention: " + line)
		}
	}
	return discordEscape.ReplaceAllString(parts[1]+"\n"+parts[2], "$1") + "\n" + parts[3] + ": " + parts[4], nil
}
