// Package frontend embeds the built Studio, the extension and the practice site.
package frontend

import (
	"embed"
	"io/fs"
)

//go:embed dist practice extension/dist
var files embed.FS

func folder(name string) fs.FS {
	sub, _ := fs.Sub(files, name) // The names are embedded above.
	return sub
}

// Studio is the files of Studio's page.
func Studio() fs.FS { return folder("dist") }

// Extension is the files of the browser extension.
func Extension() fs.FS { return folder("extension/dist") }

// Practice is a small site on which a new user can watch their AI app work.
func Practice() fs.FS { return folder("practice") }

// Icon is the program's icon as a PNG.
func Icon() []byte {
	icon, _ := files.ReadFile("dist/icon.png")
	return icon
}
