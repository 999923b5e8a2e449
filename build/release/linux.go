package main

import (
	"errors"
	"io"
	"path/filepath"

	"github.com/goreleaser/nfpm/v2"
	"github.com/goreleaser/nfpm/v2/deb"
	"github.com/goreleaser/nfpm/v2/files"
)

func (r release) packForLinux(t target, programs builds) error {
	return errors.Join(
		writeTarball(filepath.Join(r.out, t.asset(".tar.gz")), within(programName, append(programs, r.notices())...)),
		r.writeDeb(t, programs),
	)
}

func (r release) writeDeb(t target, programs builds) error {
	entry, err := r.filled("installer/linux/architect-tool.desktop", "LAUNCHER", "/usr/bin/"+programs.launcher().name)
	if err != nil {
		return err
	}
	info := nfpm.WithDefaults(&nfpm.Info{
		Name: programName, Version: r.version.String(), Arch: t.arch, Section: "web", Priority: "optional", Maintainer: displayName, DisableGlobbing: true,
		Description: "Lets your AI app use a real browser\nAI apps drive a browser on this computer, signed in to your sites,\nwhile you watch and stay in charge.",
	})
	info.Scripts.PreRemove = "installer/linux/prerm.sh"
	info.Recommends = []string{"chromium | google-chrome-stable | brave-browser | microsoft-edge-stable | chromium-browser", "libnotify-bin"}
	if t.hasWindow() {
		info.Depends = []string{"libc6 (>= 2.34)", "libgtk-3-0", "libwebkit2gtk-4.1-0"}
	}
	for _, f := range append(within("/usr/bin", programs...),
		entry.named("/usr/share/applications/"+entry.name),
		file{"/usr/share/icons/hicolor/256x256/apps/" + programName + ".png", iconFile, readable},
		r.notices().named("/usr/share/doc/"+programName+"/"+noticesName),
	) {
		info.Contents = append(info.Contents, &files.Content{Source: f.source, Destination: f.name, FileInfo: &files.ContentFileInfo{Mode: f.mode}})
	}
	return create(filepath.Join(r.out, t.asset(".deb")), readable, func(out io.Writer) error { return deb.Default.Package(info, out) })
}
