// Command architect-tool lets AI agents drive the person's own browser. With no argument it opens Studio.
package main

import (
	"os"

	"architect-tool/cli"
	"architect-tool/daemon"
)

//go:generate go run ./build/generate

func main() { os.Exit(cli.Main(os.Args[1:], daemon.Serve)) }
