//go:build linux

package install

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"architect-tool/test/kit"
)

// overlays lays a scratch layer over all that dpkg writes to, prints its process id, and lasts until its
// input ends. The package's script visits every user, so the person ($2) becomes the only one with a home.
const overlays = `set -e
mount -t tmpfs scratch "$1"
for folder in usr etc var; do
	mkdir "$1/$folder" "$1/$folder.work"
	mount -t overlay overlay -o "lowerdir=/$folder,upperdir=$1/$folder,workdir=$1/$folder.work" "/$folder"
done
awk -F: -v OFS=: '$1 != "nobody" && $3 != uid { $6 = "/nonexistent"; print }' uid="$3" /etc/passwd >/etc/passwd.new
printf '%s\n' "$2" >>/etc/passwd.new
mv /etc/passwd.new /etc/passwd
echo 'passwd: files' >/etc/nsswitch.conf
echo $$
read -r _`

// throwawaySystem moves a person into a view of this machine whose changes end with the test. It returns
// the way to run a command there as root.
func throwawaySystem(t *testing.T, p *person) func(command ...string) kit.Said {
	var sudo []string
	if os.Getuid() != 0 {
		sudo = []string{"sudo"}
	}
	account := fmt.Sprintf("nobody:x:%d:%d::%s:/bin/sh", p.uid, p.gid, p.home)
	words := slices.Concat(sudo, []string{"unshare", "--mount", "--propagation", "private", "sh", "-c", overlays, "sh", openFolder(t), account, fmt.Sprint(p.uid)})
	holder := exec.Command(words[0], words[1:]...)
	holder.Stderr = os.Stderr
	input, _ := holder.StdinPipe()
	output, _ := holder.StdoutPipe()
	kit.Background(t, holder)
	t.Cleanup(func() { _ = input.Close() })
	pid, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		t.Fatal("This test must be allowed to mount. In a container, that takes --privileged.")
	}
	enter := slices.Concat(sudo, []string{"nsenter", "--mount", "--target", strings.TrimSpace(pid)})
	p.become = slices.Concat(enter, p.setpriv())
	return func(command ...string) kit.Said {
		t.Helper()
		return tool(t, slices.Concat(enter, command)...)
	}
}

func TestTheDebInstallsUpgradesAndRemoves(t *testing.T) {
	p, wasThere := newPerson(t), exists("/usr/bin/architect-tool")
	asRoot := throwawaySystem(t, p)
	asRoot("dpkg", "--install", olderRelease(t, linux+".deb"))
	isKept := p.moveIn()
	p.startAtLogin()
	old := p.daemon().Version

	asRoot("dpkg", "--install", release(t, linux+".deb"))
	isKept()
	if now := p.daemon().Version; old != olderVersion || now != version {
		t.Fatalf("the daemon went from %s to %s", old, now)
	}
	read(t, p.path(".cursor/mcp.json")).Has(`"/usr/bin/architect-tool"`)
	p.run("test", "-s", "/usr/share/icons/hicolor/256x256/apps/architect-tool.png", "-a", "-s", "/usr/share/doc/architect-tool/THIRD-PARTY-NOTICES.txt")
	kit.Said{T: t, Text: p.openStudio("/usr/share/applications/architect-tool.desktop")}.Has("/usr/bin/architect-tool-studio")

	asRoot("dpkg", "--purge", "architect-tool").Has("Disconnected Cursor", "are kept in").Lacks("apt remove")
	p.isLeft()
	p.run("test", "!", "-e", "/usr/bin/architect-tool")
	p.run("find", p.home, "-user", "root").Lacks(p.home)
	p.isSignedIn(release(t, linux))
	if exists("/usr/bin/architect-tool") != wasThere {
		t.Error("the test changed the machine")
	}
}
