export default {
  base: './',
  logLevel: 'warn',
  oxc: { jsx: { runtime: 'automatic', importSource: 'preact' } },
  build: {
    outDir: '../dist',
    emptyOutDir: true,
    // The web view of an older macOS or Debian.
    target: 'safari15',
    assetsInlineLimit: 0,
    // The output is committed, so its names stay the same.
    rollupOptions: { output: { entryFileNames: 'studio.js', assetFileNames: 'studio[extname]' } },
  },
};
