package studio

import (
	"context"
	"time"

	"architect-tool/action"
	"architect-tool/onboarding"
	"architect-tool/onboarding/selftest"
)

type selfTestInput struct{}

func (selfTestInput) Waits() time.Duration { return selftest.Patience }

func (s *Setup) selfTest(ctx context.Context, call *action.Call, _ selfTestInput) (*selftest.Report, error) {
	program, err := onboarding.Program()
	if err != nil {
		return nil, err
	}
	return selftest.Run(ctx, selftest.Options{Home: s.Home, Program: program, Browser: call.Caller.Browser})
}
