package alert_test

import (
	"testing"

	"github.com/arauto-webhooks/arauto/store/storetest"
)

func TestMain(m *testing.M) { storetest.Main(m) }
