package secret_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/secret"
)

// A field that no longer read its stored name would be left as zeros, a key that anyone knows.
func TestBrowserKeysAreReadAsReleasesStoredThem(t *testing.T) {
	t.Parallel()
	filledWith := func(b int) string { return fmt.Sprint("[", strings.Repeat(fmt.Sprint(b, ","), 31), b, "]") }
	stored := fmt.Sprintf(`{"CookieSignature":%s,"CookieEncryption":%s,"FormSeals":%s}`,
		filledWith(1), filledWith(2), filledWith(3))
	var keys secret.BrowserKeys
	if err := json.Unmarshal([]byte(stored), &keys); err != nil {
		t.Fatal(err)
	}
	if keys.CookieSignature[31] != 1 || keys.CookieEncryption[31] != 2 || keys.FormTokens[31] != 3 {
		t.Errorf("the keys are %v", keys)
	}
}
