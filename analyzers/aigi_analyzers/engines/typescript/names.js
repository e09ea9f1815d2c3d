// What the project's files, taken together, do with each name.

import { asset, ts } from "./compiler.js";
import { isPackaged, isStandard, memoised } from "./host.js";

const GLOBAL_OBJECT = /\b(?:window|globalThis|global|self)\b/;
// The project's own files, styles, and marks for a bundler.
const SETS_NO_GLOBAL = /^(?:[.~#]|@\/|@fontsource|dotenv)|\b(?:s?css|less|sass)\b|-only$/;
const PLATFORMS = ["lib.dom.d.ts", "lib.webworker.d.ts", "lib.scripthost.d.ts"];

export function walk(node, visit) {
  // A long chain of operators is deeper than the stack.
  for (const pending = [node]; pending.length;) {
    const next = pending.pop();
    visit(next);
    ts.forEachChild(next, (child) => void pending.push(child));
  }
}

/** Whether a browser or a worker defines it, whichever libraries the settings name. */
export const isOfPlatform = memoised((name) => {
  const declaration = new RegExp(`^declare \\w+ ${RegExp.escape(name)}\\b`, "m");
  return PLATFORMS.some((library) => declaration.test(asset(library)));
});

/** The packages that a file takes only for the globals which they may set, and that are absent. */
export function loadedBy(file, program) {
  const checker = program.getTypeChecker();
  const imports = file.statements
    .filter((each) => ts.isImportDeclaration(each) && !each.importClause)
    .map((each) => each.moduleSpecifier)
    .filter((each) => !checker.getSymbolAtLocation(each) && !SETS_NO_GLOBAL.test(each.text));
  const types = file.typeReferenceDirectives.filter((each) =>
    !program.getResolvedTypeReferenceDirectiveFromTypeReferenceDirective(each, file)
      ?.resolvedTypeReferenceDirective
  );
  return [...imports.map((each) => each.text), ...types.map((each) => each.fileName)];
}

export const namesIn = memoised((program) => {
  const names = {
    /** Variables, functions, classes and imports, in any scope. */
    bound: new Set(),
    /** What any class, type or object has as a member. */
    members: new Set(),
    /** What is put on an object after it is made. */
    assigned: new Set(),
    /** Said to come from elsewhere: by `declare`, by `typeof`, or as `window.name`. */
    ambient: new Set(),
    /** The global that each package of `loadedBy` is called after: `hammer` for `hammerjs`. */
    loaded: new Set(),
    classes: [],
  };
  for (const file of program.getSourceFiles()) {
    if (isStandard(file.fileName) || isPackaged(file.fileName)) continue;
    walk(file, (each) => note(each, names));
    for (const each of loadedBy(file, program)) names.loaded.add(each.split(/[./]|js\b/)[0]);
  }
  return names;
});

function note(node, names) {
  if (ts.isClassLike(node)) names.classes.push(node);
  if (ts.isTypeOfExpression(node)) names.ambient.add(node.expression.text);
  if (ts.isAccessExpression(node)) {
    const name = (node.name ?? node.argumentExpression).text;
    if (ts.isAssignmentTarget(node)) names.assigned.add(name);
    const owner = ts.skipOuterExpressions(node.expression);
    if (ts.isIdentifier(owner) && GLOBAL_OBJECT.test(owner.text)) names.ambient.add(name);
  } else if (ts.isClassElement(node) || ts.isTypeElement(node) || ts.isObjectLiteralElement(node)) {
    names.members.add(node.name?.text);
  } else if (ts.isDeclaration(node) && node.name && ts.isIdentifier(node.name)) {
    const isAmbient = node.flags & ts.NodeFlags.Ambient;
    (isAmbient ? names.ambient : names.bound).add(node.name.text);
    if (ts.isParameter(node) && node.modifiers) names.members.add(node.name.text);
  }
}
