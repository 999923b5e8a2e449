package secret

// Key is the daemon's credential for a server, or "".
func (v *Vault) Key(server string) (string, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	saved, err := v.read()
	kept, known := saved.Keys[server]
	if err != nil || !known {
		return "", err
	}
	return v.open(server, kept)
}

// SetKey keeps the credential for a server, which is named by its address. "" forgets it.
func (v *Vault) SetKey(server, key string) error {
	return v.editFile(func(saved *file) (err error) {
		if key != "" {
			if saved.Keys == nil {
				saved.Keys = map[string]entry{}
			}
			saved.Keys[server], err = v.keep(server, "", key)
		} else if kept, known := saved.Keys[server]; known {
			delete(saved.Keys, server)
			err = v.forget(server, kept)
		}
		return err
	})
}
