//go:build soak && unix

package apps

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"architect-tool/test/kit"
)

// TestPages checks the test bed itself. SCREENSHOTS names a folder for a picture of each page.
func TestPages(t *testing.T) {
	for _, app := range chosenApps() {
		t.Run(app.Name, func(t *testing.T) {
			began := time.Now()
			site := app.Start(t)
			t.Logf("started in %.1f s", time.Since(began).Seconds())
			c := newCaller(t)
			site.SignIn(c)
			for i, page := range site.Pages {
				visit(c, page)
				c.Is("performance.getEntriesByType('navigation')[0].responseStatus", "200")
				picture(c, fmt.Sprint(app.Name, "-", i), false)
			}
			site.SignIn(c)
		})
	}
}

func picture(c kit.Caller, name string, whole bool) {
	if dir := os.Getenv("SCREENSHOTS"); dir != "" {
		c.Do("screenshot", P{"output": filepath.Join(dir, name+".png"), "full_page": whole})
	}
}
