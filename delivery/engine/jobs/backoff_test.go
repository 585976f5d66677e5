package jobs_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/engine/jobs"
)

func TestAFailingItemWaitsTwiceAsLongEachTimeUpToAMinute(t *testing.T) {
	t.Parallel()
	var backoff jobs.Backoff
	var second, othersRuns int
	var triedAt []int
	items := []jobs.Item{
		{Name: "failing", Run: func(context.Context) (bool, error) {
			triedAt = append(triedAt, second)
			return true, errors.New("damaged")
		}},
		{Name: "sound", Run: func(context.Context) (bool, error) {
			othersRuns++
			return false, nil
		}},
	}
	for second = range 200 {
		if more, _ := backoff.RunAll(t.Context(), time.Unix(int64(second), 0), items); more {
			t.Fatal("a failing item made the job go on without a pause")
		}
	}
	deliverytest.Equal(t, "seconds of its tries", triedAt, []int{0, 1, 3, 7, 15, 31, 63, 123, 183})
	deliverytest.Equal(t, "runs of the other", othersRuns, 200)
}

func TestManyFailuresMakeAShortError(t *testing.T) {
	t.Parallel()
	var items []jobs.Item
	for i := range 1000 {
		fail := func(context.Context) (bool, error) { return false, errors.New("damaged") }
		items = append(items, jobs.Item{Name: fmt.Sprint("item ", i), Run: fail})
	}
	_, err := new(jobs.Backoff).RunAll(t.Context(), time.Unix(0, 0), items)
	lines := strings.Split(err.Error(), "\n")
	deliverytest.Equal(t, "its last lines", lines[4:], []string{"item 4: damaged", "and 995 more"})
}
