package event

import (
	"sync/atomic"

	"github.com/arauto-webhooks/arauto/store/model"
)

// LiveCatalog is the catalog in force, which a running server can replace. A Catalog itself never changes once in use.
type LiveCatalog struct{ atomic.Pointer[Catalog] }

// Live returns a LiveCatalog that starts with c.
func (c *Catalog) Live() *LiveCatalog {
	live := &LiveCatalog{}
	live.Store(c)
	return live
}

// Of returns the catalog of a workspace. The built-in workspace has its own.
func (l *LiveCatalog) Of(workspace int64) *Catalog {
	if workspace == model.PlatformSeq {
		return PlatformCatalog()
	}
	return l.Load()
}
