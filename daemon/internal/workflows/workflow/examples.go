package workflow

import "architect-tool/internal/sensitive"

// IsNamedAsSecret reports whether a variable's name or label is that of a secret.
func (w *Workflow) IsNamedAsSecret(variable Variable) bool {
	var beside []string
	for _, other := range w.Variables {
		beside = append(beside, other.Name, other.Label)
	}
	return sensitive.IsSecret(variable.Name, beside...) || sensitive.IsSecret(variable.Label, beside...)
}

// dropSecretExamples keeps a secret from being shown as an example, whoever wrote the workflow.
// Its variable becomes a secret one, unless the steps use it as no secret may be used.
func (w *Workflow) dropSecretExamples() {
	for i := range w.Variables {
		variable := &w.Variables[i]
		if variable.Example == "" || variable.File || variable.Secret || !w.IsNamedAsSecret(*variable) {
			continue
		}
		variable.Example, variable.Secret = "", true
		variable.Secret = w.validate() == nil
	}
}
