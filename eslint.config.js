import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

export default defineConfig(
  // Built output is committed, but its source is what gets checked.
  globalIgnores(['**/dist/', '**/*.min.js', '**/*.bundle.js', '.tools/', 'bin/']),
  js.configs.recommended,
  typescript.configs.recommended,
  {
    // Tests and build scripts hold code for pages too.
    languageOptions: { globals: { ...globals.browser, ...globals.node } },
    rules: {
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_' }],
    },
  },
);
