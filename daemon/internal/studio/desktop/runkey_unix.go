//go:build !windows

package desktop

// Only Windows has a registry.

func hasRunCommand() bool { return false }

func setRunCommand(string) error { return nil }
