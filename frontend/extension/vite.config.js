export default {
  base: './',
  logLevel: 'warn',
  oxc: { jsx: { runtime: 'automatic', importSource: 'preact' } },
  build: {
    target: 'chrome125',
    assetsInlineLimit: 0,
    modulePreload: false,
    // The output is committed, so its names stay the same.
    rollupOptions: {
      input: { popup: 'popup.html', panel: 'panel.html', button: 'button.ts', worker: 'worker/main.ts' },
      output: { entryFileNames: '[name].js', chunkFileNames: '[name].js', assetFileNames: '[name][extname]' },
    },
  },
};
