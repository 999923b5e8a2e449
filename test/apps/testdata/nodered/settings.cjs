// It has no node that runs code, opens a file or calls a server, and can install none.
module.exports = {
  uiHost: "127.0.0.1",
  uiPort: process.env.APP_PORT,
  flowFile: "flows.json",
  credentialSecret: false,
  nodesIncludes: [
    "05-junction.js", "20-inject.js", "21-debug.js", "90-comment.js", "98-unknown.js", "10-switch.js", "15-change.js", "89-delay.js",
  ],
  telemetry: { enabled: false, updateNotification: false },
  externalModules: { autoInstall: false, palette: { allowInstall: false, allowUpload: false }, modules: { allowInstall: false } },
  editorTheme: { tours: false, palette: { catalogues: [] }, projects: { enabled: false } },
};
