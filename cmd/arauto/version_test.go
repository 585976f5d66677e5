package main

import (
	"runtime/debug"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
)

func TestAVersionNamesItsCommitOnlyIfItIsKnown(t *testing.T) {
	const pseudo = "v0.0.0-20300305120000-431c15e0a1b2"
	for version, want := range map[string]string{
		pseudo: pseudo + ", commit 431c15e0a1b2", "v1.2.0": "v1.2.0", "": "(devel)",
	} {
		deliverytest.Equal(t, version, describeBuild(&debug.BuildInfo{Main: debug.Module{Version: version}}), want)
	}
	inClone := &debug.BuildInfo{Settings: []debug.BuildSetting{{Key: "vcs.revision", Value: "431c15e"}}}
	deliverytest.Equal(t, "in a clone", describeBuild(inClone), "(devel), commit 431c15e")
}
