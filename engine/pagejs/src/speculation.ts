// The browser fetches what speculation rules name without asking the debugger. It reads a rule set a microtask
// after its script is added, so one that is taken out here has no effect.

function removeRules(): void {
  for (const script of [...document.scripts]) if (script.type.trim().toLowerCase() === 'speculationrules') script.remove();
}

new MutationObserver(removeRules).observe(document, { subtree: true, childList: true });
removeRules();

export {};
