package main

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"

	"golang.org/x/mod/module"
)

type versionCommand struct{}

func (versionCommand) Run(c *console) error {
	build, isKnown := debug.ReadBuildInfo()
	if !isKnown {
		build = &debug.BuildInfo{}
	}
	fmt.Fprintf(c.stdout, "arauto %s, %s\n", describeBuild(build), runtime.Version())
	return nil
}

// describeBuild returns the version and, if known, the commit. Only a build in a clone records the commit. With `go
// install …@version` it is the end of the module's pseudo-version, and a tag identifies the commit anyway.
func describeBuild(build *debug.BuildInfo) string {
	version := cmp.Or(build.Main.Version, "(devel)")
	for _, setting := range build.Settings {
		if setting.Key == "vcs.revision" {
			return version + ", commit " + setting.Value
		}
	}
	if commit, err := module.PseudoVersionRev(version); err == nil {
		return version + ", commit " + commit
	}
	return version
}
