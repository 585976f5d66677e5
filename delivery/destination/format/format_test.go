package format_test

import (
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/destination/format"
	"github.com/arauto-webhooks/arauto/store/model"
)

func TestRenderedBytes(t *testing.T) {
	compose := func(model.Workspace, model.Event) format.Message {
		return format.Message{Headline: "A & *b*", Subject: "ord_1 <c>", Link: "https://x.example/e", LinkLabel: "See"}
	}
	for name, want := range map[model.Format]string{
		"":      `{"id": 1}`,
		"event": `{"id": 1}`,
		"slack": `{"text":"A &amp; *b*\nord_1 &lt;c&gt;\n<https://x.example/e|See>","blocks":[` +
			`{"type":"section","text":{"type":"plain_text","text":"A &amp; *b*\nord_1 &lt;c&gt;"}},` +
			`{"type":"context","elements":[{"type":"mrkdwn","text":"<https://x.example/e|See>"}]}],` +
			`"unfurl_links":false,"unfurl_media":false}`,
		"discord": `{"content":"**A & \\*b\\***\nord_1 \\<c\\>\n[See](<https://x.example/e>)",` +
			`"allowed_mentions":{"parse":[]},"flags":4}`,
	} {
		got := format.Of(name).Render(compose, model.Workspace{}, model.Event{Body: []byte(`{"id": 1}`)})
		if string(got) != want {
			t.Errorf("%q renders\n%s, want\n%s", name, got, want)
		}
	}
}

func TestRefusalOf(t *testing.T) {
	const server, discord = "https://erp.example/hooks", "https://discord.com/api/webhooks/1/********"
	for _, c := range []struct {
		url, sent string
		status    int
		body      string
		want      format.Refusal
	}{
		{server, "a message", 404, "no_service\n", format.WebhookGone},
		{server, "a message", 410, "channel_is_archived", format.ChannelClosed},
		{server, "a message", 400, "no_text", format.NotAMessage},
		{discord, "", 401, `{"code": 50027}`, format.WebhookGone},
		{discord, "", 404, `{"code":10003}`, format.ChannelClosed},
		{discord, "", 400, `{"code": 220001}`, format.NeedsThread},
		{discord, "", 400, `{"code": 50006}`, format.NotAMessage},
		{discord, "", 403, `{"code": 50006}`, ""},
		{discord, "", 500, `{"code": 10015}`, ""},
		{server, "", 404, "no_service", ""},
	} {
		attempt := model.Attempt{URL: c.url, RequestBody: c.sent, StatusCode: c.status, ResponseBody: c.body}
		if got := format.RefusalOf(attempt); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
