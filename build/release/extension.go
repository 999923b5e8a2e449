package main

import (
	"encoding/json"
	"os"
	"path/filepath"
)

// makeExtension packs the browser extension for the Chrome Web Store.
func (r release) makeExtension() error {
	files, err := filesIn("frontend/extension/dist")
	for i := 0; err == nil && i < len(files); i++ {
		if files[i].name == "manifest.json" {
			files[i], err = r.storeManifest(files[i].source)
		}
	}
	if err != nil {
		return err
	}
	return writeZip(filepath.Join(r.out, programName+"-extension.zip"), append(files, r.notices()))
}

// storeManifest has the release's version, and no key, which the store refuses.
func (r release) storeManifest(source string) (file, error) {
	var manifest map[string]any
	data, err := os.ReadFile(source)
	if err == nil {
		err = json.Unmarshal(data, &manifest)
	}
	if err != nil {
		return file{}, err
	}
	manifest["version"] = r.numbers()
	delete(manifest, "key")
	data, _ = json.MarshalIndent(manifest, "", "  ")
	made, err := r.made("extension.json", data)
	return made.named("manifest.json"), err
}
