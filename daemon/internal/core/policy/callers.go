package policy

import (
	"context"
	"strings"

	"architect-tool/action"
)

// A caller may carry limits of its own, which add to the person's.

// withinLimits refuses the actions that are closed to a limited caller, whatever their parameters.
// To a read-only one all is closed that is not known to be harmless.
func withinLimits(caller action.Caller, spec *action.Spec) error {
	switch {
	case spec.Effect == action.OwnerOnly && caller.IsLimited():
		return action.Errorf(action.Forbidden, "Only the person can use %s.", spec.Name).WithHint("Ask them to do it in Studio.")
	case spec.Effect == action.Reads, spec.Effect == action.Navigates, spec.WhileReadOnly:
		return nil
	}
	return MayStore(caller)
}

// underToken ties a call, or a stretch of a run, to its caller's issued token. Steps inherit that.
func (p *Policy) underToken(ctx context.Context, call *action.Call) (context.Context, context.CancelFunc, error) {
	if call.Caller.Token == "" || call.Parent != nil {
		return ctx, func() {}, nil
	}
	return p.HoldToken(ctx, call.Caller.Token)
}

// MayStore refuses a read-only caller whatever would outlast its call: a file, a saved thing, or
// the work of another program.
func MayStore(caller action.Caller) error {
	if caller.ReadOnly {
		return action.Errorf(action.Forbidden, "This connection is read-only: it can open and read pages, but change nothing.").
			WithHint("Tell the person what you would do. Only they can allow more.")
	}
	return nil
}

// WithinSites checks an address against the sites that a caller is limited to.
func (p *Policy) WithinSites(sites []string, address string) error {
	if domain := Domain(address); domain != "" && !p.isOwnPage(address) && !action.Covers(sites, domain) {
		return errOffSites(sites, domain)
	}
	return nil
}

func errOffSites(sites []string, domain string) error {
	return action.Errorf(action.Forbidden, "%s is not among the sites that this connection may use.", domain).
		WithHint("They are %.500s. Only the person can allow more.", strings.Join(sites, ", "))
}

// FileToWrite is [Policy.File] for one that the caller would write.
func (p *Policy) FileToWrite(caller action.Caller, path string) (string, error) {
	if err := MayStore(caller); err != nil {
		return "", err
	}
	return p.File(caller, path)
}
