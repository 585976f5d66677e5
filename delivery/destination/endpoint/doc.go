// Package endpoint holds the rules on where and how a destination is reached: its URL, the addresses that it may
// resolve to, and its credentials. It is pure: it looks up no name and opens no connection.
//
// # Sealing and masking
//
// [Credentials] holds the signing secret, a URL's password, the extra headers, and OAuth2 and TLS secrets. It is stored
// encrypted (sealed) by package secret, bound to its destination's id. For a chat or another well-known service the
// address alone lets anybody post, so the whole address is sealed too and the destination keeps a masked one. Pages,
// the API and recorded attempts show [Mask] in a credential's place. Sent back in an edit, the mask keeps the saved
// value.
//
// # Who sees an address
//
// Any path or query may hold a token. So [ShowAddress] alone decides how much of an address each [Audience] sees, and
// [ShowAttempt] does the same for responses that echo it. The zero Audience sees the least, so a caller that forgets to
// set one leaks nothing. A test in package web looks for marked credentials in every response, mail, event and log
// line.
//
// # The guard
//
// [Guard] prevents server-side request forgery. [Guard.Check] refuses an obviously private URL when it is saved,
// which only gives the owner early feedback. The real check is [Guard.Permits], which the sender applies to the
// address of each connection.
package endpoint
