// Package dashboard serves the HTML pages. Its handlers all read alike: parse, call an operation, then render or
// redirect. The operator's console is among the pages, as it shares their sign-in and forms.
//
// # Sign-ins and workspaces
//
// The cookie (HttpOnly, SameSite=Lax, encrypted) holds a random token whose hash is in the database, so that it can be
// revoked: signing out revokes one, and a new password revokes all. The cookies' keys are stored encrypted rather than
// derived, so they survive a change of the secret key.
//
// A sign-in belongs to a person and to no workspace. Each request reads the person's memberships and takes the one that
// its query names, so a change of role applies at once and two tabs can be in two workspaces. Without a membership, or
// without the two-factor sign-in that the workspace requires, the actor has no role and reaches only their own account.
// Handlers and components write plain paths. For someone with several workspaces, views.Render adds the workspace to
// every URL in the finished page, and redirect adds it to redirects.
//
// # Cross-site requests
//
// http.CrossOriginProtection refuses a POST from another site. The Content-Security-Policy allows nothing inline and
// nothing from another origin. Only the portal can be framed, with a cookie of its own (framing.go).
//
// # Form tokens
//
// Every form that posts carries a form token, in the field "seal". It is encrypted, is valid for 7 days, and holds a
// nonce, the browser, workspace and person that the form was made for, and what the form showed. Every POST goes
// through form_submit.go before its handler. A signed-in POST acts only with a valid token: scripts should use the API,
// not the forms. A public form, such as the sign-in, is authorized by its password or link instead.
//
// # Acting once
//
// The nonce, browser, URL and values are the form's idempotency key in package submission (form_once.go). The request
// that claims the key acts, and finishes even if its browser disconnects, as it does on a double click. A duplicate on
// any node waits for it and gets the same response, sign-in included, even if the first request removed the role that
// the form requires. A redirect is replayed only for a few seconds: after that the duplicate is a new click on an old
// page, and is told so.
//
// A refusal releases the key, so a handler must refuse only before it has changed anything. After a server error, a
// duplicate is told that the action could not be confirmed, and does not act. Once the stored response has expired, it
// is told that the action was already done. An anonymous client's submission is stored only if it signs in or asks for
// a password reset link, which is rate limited.
//
// # Drafts and language
//
// A draft is the page's form without its password fields. It is stored when its sign-in has expired or the browser has
// switched workspace, and is restored at the same URL, for the same browser, workspace and person (form_draft.go).
//
// Pages follow Accept-Language until a language is chosen; accounts of earlier releases count as having chosen. The
// language switch posts the page's own form, which is shown again without acting, so typed text survives without
// JavaScript.
//
// # Out-of-date forms
//
// This is optimistic locking. The handler passes what the form showed to the operation, which compares it under the
// same lock as the write. On a mismatch the form is shown again with 409, says what changed, and has what was typed
// merged over the newer values (form_out_of_date.go, form_merge.go). What is compared depends on the form:
//
//   - A destination, object, workspace or role: the values that it showed.
//   - An account: nothing. A field that was left unchanged is not saved, so it keeps its newer value.
//   - Rotating, activating or discarding a secret: the current and the prepared secret.
//   - Resuming, deleting or moving a destination while skipping its backlog: the deliveries that were waiting. When
//     asked again, the owner may include future deliveries, or a busy destination could never be confirmed.
//
// The scripts in package static do the browser's part. See the comments in in_place.js, focus.js and history.js.
package dashboard
