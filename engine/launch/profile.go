package launch

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/robustio"
)

const (
	pinFile    = "architect-tool.json"
	pinVersion = 1
	// basicStore is the key store of a Linux machine with no keyring.
	basicStore = "basic"
)

// releaseWait is how long a browser that is shutting down may keep its profile.
var releaseWait = 5 * time.Second

// pin is what must stay the same for a profile's logins to stay readable:
// cookies are encrypted with a key that belongs to one build and one key store.
type pin struct {
	Version  int    `json:"version"`
	Browser  string `json:"browser"`
	KeyStore string `json:"key_store,omitempty"`
	// Borrowed marks a folder that held a profile before we came. Its tabs,
	// key store and start-up settings are the person's, and are left alone.
	Borrowed bool `json:"borrowed,omitempty"`
}

type profile struct {
	pin
	dir, dataDir, sharedDir string
	env                     []string
	system                  System
}

func openProfile(o Options) (*profile, error) {
	if o.UserDataDir == "" {
		return nil, &Error{"No profile folder was given.", "Name one with --profile or --user-data-dir."}
	}
	if !o.Headless && !HasDisplay(o.Env) {
		return nil, errNoDisplay
	}
	dir, err := filepath.Abs(o.UserDataDir)
	if err != nil {
		return nil, folderError(o.UserDataDir, err)
	}
	saved := readPin(dir, o.Env)
	p := &profile{pin: saved, dir: dir, system: *cmp.Or(o.System, new(ThisSystem()))}
	if p.Browser, err = saved.chooseBrowser(o.Path); err != nil {
		return nil, err
	}
	if err := p.reachKeyStore(o.Env); err != nil {
		return nil, err
	}
	p.dataDir, p.sharedDir = p.dataDirIn(dir), sharedDir(p.Browser)
	if err := os.MkdirAll(p.dataDir, 0o700); err != nil {
		return nil, folderError(p.dataDir, err)
	}
	// Whose the folder is must be known before a browser has filled it. The browser is added once it has run.
	return p, saved.write(dir)
}

// dataDirIn is the folder that the pin's browser really uses for a profile.
func (p pin) dataDirIn(dir string) string {
	if shared := sharedDir(p.Browser); shared != "" && !p.Borrowed {
		return filepath.Join(shared, confinedName(dir))
	}
	return dir
}

func folderError(dir string, err error) error {
	return &Error{
		fmt.Sprintf("The profile folder %s cannot be written: %v.", dir, err),
		"Check that the disk has room and that the folder is yours, or choose another with --user-data-dir.",
	}
}

// readPin returns the folder's pin, or a new one that names no browser yet.
func readPin(dir string, env []string) pin {
	var saved pin
	if data, err := robustio.ReadFile(filepath.Join(dir, pinFile)); err == nil && json.Unmarshal(data, &saved) == nil {
		if !holdsProfile(saved.dataDirIn(dir)) {
			saved.Browser = "" // It has left no logins to keep readable, and may be no browser at all.
		}
		return saved
	}
	if holdsProfile(dir) {
		return pin{Version: pinVersion, Borrowed: true}
	}
	return pin{Version: pinVersion, KeyStore: desktopKeyStore(env)}
}

// holdsProfile goes by two files: a browser writes the first as it starts, and the second some seconds later.
func holdsProfile(dir string) bool {
	return exists(filepath.Join(dir, "Last Version")) || exists(filepath.Join(dir, "Local State"))
}

func (p pin) write(dir string) error {
	data, _ := json.MarshalIndent(p, "", "  ") // Text always encodes.
	path := filepath.Join(dir, pinFile)
	if there, _ := os.ReadFile(path); bytes.Equal(there, data) {
		return nil
	}
	err := cmp.Or(os.MkdirAll(dir, 0o700), os.WriteFile(path+".new", data, 0o600))
	if err == nil {
		err = robustio.Rename(path+".new", path)
	}
	if err != nil {
		return folderError(dir, err)
	}
	return nil
}

func (p pin) chooseBrowser(explicit string) (string, error) {
	pinned, known := brandOf(p.Browser)
	if explicit != "" {
		path, err := Find(explicit)
		if err != nil {
			return "", err
		}
		other, otherKnown := brandOf(path)
		if known && otherKnown && other.name != pinned.name && p.KeyStore != basicStore && executable(p.Browser) != "" {
			return "", &Error{
				fmt.Sprintf("This profile belongs to %s. Opening it with %s would sign it out of every site.", pinned.name, other.name),
				fmt.Sprintf("Leave out --chrome-path, or give %s a profile of its own with --profile.", other.name),
			}
		}
		return path, nil
	}
	if p.Browser != "" && executable(p.Browser) != "" && !isNoBrowser(p.Browser) {
		return p.Browser, nil
	}
	if known {
		if path := ThisSystem().firstInstalled(pinned); path != "" {
			return path, nil
		}
	}
	return Find("")
}

// desktopKeyStore picks a new profile's key store. Left to itself, a browser
// on Linux picks again at each start, from an environment that depends on which
// app started us.
func desktopKeyStore(env []string) string {
	desktop := getenv(env, "XDG_CURRENT_DESKTOP")
	switch {
	case runtime.GOOS != "linux":
		return ""
	case desktop == "" || sessionBus(env) == "":
		return basicStore
	case !strings.Contains(desktop, "KDE"):
		return "gnome-libsecret"
	case getenv(env, "KDE_SESSION_VERSION") == "5":
		return "kwallet5"
	}
	return "kwallet6"
}

// reachKeyStore refuses to start without the keyring, because the browser
// would drop the cookies that it cannot decrypt.
func (p *profile) reachKeyStore(env []string) error {
	if p.KeyStore == "" || p.KeyStore == basicStore {
		return nil
	}
	bus := sessionBus(env)
	if bus == "" {
		return &Error{
			"This profile's logins are locked by your desktop's keyring, which cannot be reached from here.",
			"Log in to the desktop first, or use another profile with --profile.",
		}
	}
	p.env = []string{busVariable + "=" + bus}
	return nil
}

func (p *profile) switches() []string {
	switches := []string{"--user-data-dir=" + p.dataDir}
	if p.KeyStore != "" {
		switches = append(switches, "--password-store="+p.KeyStore)
	}
	if !p.Borrowed {
		// Only a browser that restores its last session keeps session cookies.
		switches = append(switches, "--restore-last-session")
	}
	if maker, _ := brandOf(p.Browser); maker.name == edge.name && !p.Borrowed {
		switches = append(switches, separateEdgeSwitches...)
	}
	return switches
}

// blockSessionFiles keeps the browser from saving its tabs, with all that was typed in them. No switch does that, so a file takes
// their folder's place. The restored session then has its cookies and no tabs. A failure is no reason not to start.
func (p *profile) blockSessionFiles() {
	folder := filepath.Join(p.dataDir, "Default")
	if p.Borrowed || os.MkdirAll(folder, 0o700) != nil {
		return
	}
	for _, name := range []string{"Sessions", "Sessions_Encrypted"} {
		_ = os.RemoveAll(filepath.Join(folder, name))
		_ = os.WriteFile(filepath.Join(folder, name), nil, 0o600)
	}
}

// awaitRelease lets a browser that is on its way out finish.
func (p *profile) awaitRelease(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, releaseWait)
	defer cancel()
	for profileIsOpen(p.dataDir) {
		select {
		case <-ctx.Done():
			return profileInUse(p.dataDir)
		case <-time.After(50 * time.Millisecond):
		}
	}
	if !p.Borrowed {
		removeStaleLock(p.dataDir)
	}
	return nil
}
