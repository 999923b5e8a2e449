package policy

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func TestAFolderIsKnownUnderAnotherSpelling(t *testing.T) {
	root := t.TempDir()
	folder, spelling := filepath.Join(root, ".home"), filepath.Join(root, ".HOME")
	if err := os.Mkdir(folder, 0o700); err != nil {
		t.Fatal(err)
	}
	_ = os.Symlink(folder, spelling) // Where case does not count, it is there already.
	if relative, isInside := pathIn(folder, filepath.Join(spelling, "new", "file")); !isInside || relative != filepath.Join("new", "file") {
		t.Errorf("got %q, %v", relative, isInside)
	}
	for _, outside := range []string{folder, filepath.Join(root, ".home2", "file")} {
		if _, isInside := pathIn(folder, outside); isInside {
			t.Errorf("%s counts as inside", outside)
		}
	}
}

func TestOnlyTheSharesOfRootsAreLookedAt(t *testing.T) {
	roots := []string{`C:\Users\x`, `\\office\files\x`}
	for path, isForeign := range map[string]bool{
		`\\other.test\a\b`: true, `//other.test/a/b`: true, `\\?\UNC\other.test\a`: true, `\??\UNC\other.test\a`: true, `\\.\pipe\a`: true,
		`\\OFFICE\files\x\a`: false, `D:\a`: false,
	} {
		if isOnForeignShare(path, roots) != (isForeign && runtime.GOOS == "windows") {
			t.Errorf("%s is judged wrongly", path)
		}
	}
}
