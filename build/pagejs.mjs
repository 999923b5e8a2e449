// Bundles the scripts that run in pages. Run it from the module's folder, with `npm run build:pagejs`.
//
// A form shows its fields as properties, ahead of the DOM's own: beside <input name="children">, form.children is that input,
// in an isolated world too. So that no script has to remember this, each use of a property on what may be a form is rewritten
// from `node.children` to `unclobbered(node).children`. A document's named items exist only in the page's own world.
import { resolve } from 'node:path';
import { build } from 'esbuild';
import ts from 'typescript';

const SCRIPTS = ['world', 'tracker', 'sandbox', 'webmcp', 'wordpress', 'process', 'early', 'speculation', 'position'];
const FORM_TYPES = /^(EventTarget|Node|ParentNode|ChildNode|Element|HTMLElement|HTMLFormElement)$/;

const folder = resolve('engine/pagejs');
const guard = resolve(folder, 'src/unclobbered.ts');
// V8 would take the guard in reads.ts for a side effect.
const unguarded = [guard, resolve(folder, 'src/reads.ts')];
const entryPoints = SCRIPTS.map((name) => resolve(folder, `src/${name}.ts`));
const { config } = ts.readConfigFile(resolve(folder, 'tsconfig.json'), ts.sys.readFile);
const program = ts.createProgram(entryPoints, ts.parseJsonConfigFileContent(config, ts.sys, folder).options);
const checker = program.getTypeChecker();

/**
 * @param {ts.Type} type
 * @returns {boolean}
 */
function admitsForm(type) {
  const apparent = checker.getApparentType(type);
  return apparent.isUnionOrIntersection() ? apparent.types.some(admitsForm) : FORM_TYPES.test(apparent.symbol?.name ?? '');
}

/**
 * A cast is not checked, so what was cast counts too.
 * @param {ts.Node} node
 * @returns {boolean}
 */
function mayBeForm(node) {
  if (admitsForm(checker.getTypeAtLocation(node))) return true;
  return (ts.isParenthesizedExpression(node) || ts.isAsExpression(node)) && mayBeForm(node.expression);
}

/**
 * The expression whose properties a node uses.
 * @param {ts.Node} node
 */
function receiverOf(node) {
  if (ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node)) return node.expression;
  if (ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.InKeyword) return node.right;
  if (ts.isVariableDeclaration(node) && ts.isObjectBindingPattern(node.name)) return node.initializer;
  return undefined;
}

/** @param {ts.SourceFile} file */
function rewrite(file) {
  /** @type {[at: number, text: string][]} */
  const insertions = [];
  /** @param {ts.Node} node */
  const visit = (node) => {
    ts.forEachChild(node, visit);
    const receiver = receiverOf(node);
    if (!receiver || !mayBeForm(receiver)) return;
    insertions.push([receiver.getStart(), 'unclobbered('], [receiver.end, ')']);
    // The call ends an optional chain, so the rest must become one of its own.
    if (ts.isPropertyAccessChain(node) && !node.questionDotToken) insertions.push([node.getChildAt(1).getStart(), '?']);
    if (ts.isElementAccessChain(node) && !node.questionDotToken) insertions.push([node.getChildAt(1).getStart(), '?.']);
  };
  visit(file);
  insertions.sort(([a], [b]) => a - b);
  const parts = insertions.map(([at, text], index) => file.text.slice(insertions[index - 1]?.[0] ?? 0, at) + text);
  return parts.join('') + file.text.slice(insertions.at(-1)?.[0] ?? 0);
}

/** @type {import('esbuild').Plugin} */
const guardForms = {
  name: 'unclobbered',
  setup(bundler) {
    bundler.onLoad({ filter: /\.ts$/ }, ({ path }) => {
      const file = unguarded.includes(resolve(path)) ? undefined : program.getSourceFile(path);
      return file && { contents: rewrite(file), loader: 'ts' };
    });
  },
};

await build({
  entryPoints, outdir: resolve(folder, 'dist'), inject: [guard], plugins: [guardForms],
  bundle: true, minify: true, target: 'chrome120', logLevel: 'warning',
  // V8 checks each literal as it loads a script, which takes long for one with \p{…}. This makes those on first use instead.
  supported: { 'regexp-unicode-property-escapes': false },
});
