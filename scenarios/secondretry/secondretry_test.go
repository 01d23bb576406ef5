package secondretry_test

import (
	"testing"

	"github.com/wedge-k8s/wedge/scenarios/internal/queuedjob/queuedjobtest"
	"github.com/wedge-k8s/wedge/scenarios/internal/suite"
	"github.com/wedge-k8s/wedge/scenarios/secondretry"
)

func TestMain(m *testing.M) { suite.Main(m, secondretry.Scenario()) }

func TestSecondRetry(t *testing.T) { suite.Run(t, "second-retry") }

var _ = suite.Describe(secondretry.Scenario(), func(stuck suite.Evidence) { queuedjobtest.ExpectNeverRetried(stuck, 2) })
