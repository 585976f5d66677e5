package chat

import "regexp"

// Discord takes 2,000 characters of content.
type discordMessage struct {
	Content         string `json:"content"`
	AllowedMentions struct {
		// Parse is empty, so that nobody is called whatever the content says.
		Parse []string `json:"parse"`
	} `json:"allowed_mentions"`
	Flags int `json:"flags"`
}

// suppressEmbeds keeps Discord from fetching and previewing links.
const suppressEmbeds = 1 << 2

// discordMarkup matches each character that could be part of formatting, a link or a reference. It leaves the
// lone underscore inside a word such as ord_81f, and the marks that count only at the start of a line elsewhere.
var discordMarkup = regexp.MustCompile("[\\\\*~|`<>\\[\\]]|__+|\\b_|_\\b|://|^[-#]")

func escapedForDiscord(line string) string {
	return discordMarkup.ReplaceAllStringFunc(line, func(found string) string {
		if found == "://" {
			return `\://`
		}
		escaped := ""
		for _, character := range found {
			escaped += `\` + string(character)
		}
		return escaped
	})
}

func (m message) forDiscord() discordMessage {
	content := "**" + escapedForDiscord(m.headline) + "**\n" + escapedForDiscord(m.subject) + "\n" +
		"[" + m.linkLabel + "](<" + m.link + ">)"
	return discordMessage{Content: content, Flags: suppressEmbeds}
}
