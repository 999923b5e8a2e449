//go:build desktop

package app

import (
	"context"
	"strings"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"architect-tool/controlapi/client"
	"architect-tool/installer"
)

// uninstall is the menu's way out on macOS, where the Trash would leave the AI apps connected to nothing.
// begin is called once the person has decided. It reports whether the program is gone.
func uninstall(window context.Context, o client.Options, begin func()) (gone bool) {
	const title = "Uninstall Architect Tool"
	agrees := func(question string) bool {
		answer, _ := runtime.MessageDialog(window, runtime.MessageDialogOptions{
			Type: runtime.QuestionDialog, Title: title, Message: question, Buttons: []string{"No", "Yes"}, DefaultButton: "No", CancelButton: "No",
		})
		return answer == "Yes"
	}
	if !agrees("Disconnect your AI apps, and remove Architect Tool from this computer?") {
		return false
	}
	question := installer.DataQuestion(o.Home)
	removal := installer.Removal{Data: question != "" && agrees(question)}
	begin()
	report, err := installer.Uninstall(window, o, removal)
	if err != nil {
		report.Notes = append(report.Notes, err.Error())
	}
	_, _ = runtime.MessageDialog(window, runtime.MessageDialogOptions{Type: runtime.InfoDialog, Title: title, Message: strings.Join(report.Notes, "\n\n"), Buttons: []string{"OK"}})
	return err == nil
}
