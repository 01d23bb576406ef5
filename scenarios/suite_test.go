package scenarios_test

import (
	"testing"

	"github.com/wedge-k8s/wedge/scenarios"
	"github.com/wedge-k8s/wedge/scenarios/internal/suite"
)

func TestMain(m *testing.M) { suite.Main(m, scenarios.All()...) }

func TestScenarioFiles(t *testing.T) { suite.Run(t, "scenario files") }
