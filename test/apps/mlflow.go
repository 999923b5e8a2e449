//go:build soak && unix

package apps

import (
	"testing"

	"architect-tool/test/kit"
)

// MLflow has no sign-in, runs no jobs, and is asked in SQL.
var mlflow = App{"mlflow", func(t testing.TB) Site {
	b, seed := newBed(t), here("testdata/mlflow/seed.py")
	b.env = append(b.env, "MLFLOW_DISABLE_TELEMETRY=true", "DO_NOT_TRACK=true", "MLFLOW_SERVER_ENABLE_JOB_EXECUTION=false")
	b.seeded("mlflow.db", seed, kit.Tool("bin", "mlflow"), func() { b.run(kit.Tool("mlflow", "bin/python"), seed) })
	b.serve(b.port, kit.Tool("bin", "mlflow"), "server", "--host", "127.0.0.1", "--port", b.port, "--workers", "1",
		"--backend-store-uri", "sqlite:///"+b.path("mlflow.db"))
	return Site{
		URL:   b.origin,
		Pages: pages(b.origin+"/#/", "experiments", "models", "prompts"),
		SignIn: func(c kit.Caller) {
			visit(c, b.origin+"/#/models")
			waitFor(c, "text=Churn forecast")
			// It greets a new browser with a dialog about its registry.
			c.Do("evaluate", kit.P{"expr": "localStorage.setItem('_mlflow_model_registry_promo_modal_dismissed', 'true')"})
		},
		Ask: b.sqlite("mlflow.db"),
	}
}}
