package main

import (
	"testing"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }
