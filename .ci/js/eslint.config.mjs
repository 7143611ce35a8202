import js from '@eslint/js';
import globals from 'globals';

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      'eqeqeq': 'error',
      'prefer-const': 'error',
      'max-len': ['error', 120],
      // Go joins the script's lines before it embeds them, which is only safe under these rules.
      'semi': 'error',
      'quotes': ['error', 'single'],
      'line-comment-position': ['error', 'above'],
    },
  },
  { files: ['**/*.mjs'], languageOptions: { globals: globals.node } },
];
