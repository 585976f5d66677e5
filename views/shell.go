package views

import "strings"

// shellQuote makes text one literal word for a POSIX shell.
func shellQuote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

const sampleEvent = `{"type":"order.created","data":{"object":{"id":"ord_1","status":"paid","amount":19700}}}`

// PublishCommand is a curl line that publishes a sample event. The event has no
// id, so the line can be run again and again.
func PublishCommand(publicURL, key string) string {
	return "curl " + shellQuote(publicURL+"/v1/events") + " -H " + shellQuote("Authorization: Bearer "+key) + " -d " + shellQuote(sampleEvent)
}

func readCommand(publicURL, path, key string) string {
	return "curl " + shellQuote(publicURL+path) + " -H " + shellQuote("Authorization: Bearer "+key)
}
