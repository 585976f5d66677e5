// The tab's storage, for the scripts that follow.
"use strict";

// withStorage returns what use makes of sessionStorage. A frame may be denied it, and pages then work without.
function withStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}
