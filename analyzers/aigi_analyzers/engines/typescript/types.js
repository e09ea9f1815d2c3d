// How far a type can be trusted: without the project's packages, and when the program runs.

import { ts } from "./compiler.js";
import { isOwn, isStandard } from "./host.js";
import { namesIn, walk } from "./names.js";

const DEEPEST = 4;
const LEFT_ALONE = new Set(
  "Array Boolean Date Map Number Promise ReadonlyArray Set String".split(" "),
);
const OF_A_TIMER = new Set(["ref", "unref", "hasRef", "refresh"]);
const OPENS_AN_OBJECT =
  /\b(?:assign|defineProperty|defineProperties|setPrototypeOf|Proxy|Reflect)\b/;

const fileOf = (node) => node.getSourceFile();
const isSound = (node) => isOwn(fileOf(node).fileName) && !fileOf(node).parseDiagnostics.length;
// Packages add to the browser's types far more often than to the language's.
const isOfLanguage = (node) =>
  isStandard(fileOf(node).fileName) && fileOf(node).fileName.includes("/lib.es");
export const partsOf = (type) => (type.isUnion() ? type.types : [type]);

/** The project or the language declares all of it, so no absent package could change it. */
export function isOwnType(type, checker, depth = DEEPEST, seen = new Set()) {
  const { Any, Primitive, Object: Shaped } = ts.TypeFlags;
  if (!type) return false;
  if (seen.has(type)) return true;
  seen.add(type);
  // What is not found is `any`, which fits everything and so causes no complaint.
  if (type.flags & Any) return seen.size > 1;
  const holds = (inner, left = depth) => isOwnType(inner, checker, left, seen);
  if (type.isUnionOrIntersection()) return type.types.every((part) => holds(part));
  if (type.flags & Primitive) return true;
  if (!(type.flags & Shaped)) return false;
  if (type.objectFlags & ts.ObjectFlags.Mapped) {
    const given = type.aliasTypeArguments ?? [];
    return given.length > 0 && given.every((each) => !(each.flags & Any) && holds(each));
  }
  const declarations = type.symbol?.declarations ?? [];
  // A type parameter falls back on its constraint where its argument's type was not found.
  if (declarations.some((e) => ts.findAncestor(e, ts.isTypeParameterDeclaration))) return false;
  if (checker.isTupleType(type) || declarations.some(isOfLanguage)) {
    const isGeneric = type.objectFlags & ts.ObjectFlags.Reference;
    const given = isGeneric && depth ? checker.getTypeArguments(type) : [];
    return type.symbol?.name !== "ImportMeta" && given.every((e) => e.isThisType || holds(e));
  }
  const isWhole = (node) =>
    isSound(node) && !ts.findAncestor(node, ts.isAmbientModule) &&
    sourcesOf(node, checker).every((source) => !(source.flags & Any) && holds(source));
  if (!declarations.length || !declarations.every(isWhole)) return false;
  const inner = () => [
    ...type.getProperties().map((member) => checker.getTypeOfSymbol(member)),
    ...type.getCallSignatures().map((signature) => signature.getReturnType()),
  ];
  return !depth || inner().every((each) => holds(each, depth - 1));
}

/** The types whose members a declaration takes over: by `extends`, a spread or a rest. */
function sourcesOf(node, checker) {
  if (ts.isBindingElement(node)) return [checker.getTypeAtLocation(node.parent)];
  const spreads = node.properties?.filter((e) =>
    ts.isSpreadAssignment(e) || ts.isJsxSpreadAttribute(e)
  );
  return spreads?.map((e) => checker.getTypeAtLocation(e.expression)) ?? basesOf(node, checker);
}

/** Node's types add to `Error`, for one, and make an object of a timer's number. */
export function packageMayAdd(type, name, checker) {
  const { symbol } = checker.getApparentType(type);
  const isBuiltIn = symbol?.declarations?.some(isOfLanguage);
  if (symbol?.declarations?.some(mayBeMerged)) return true;
  return Boolean(isBuiltIn) && (!LEFT_ALONE.has(symbol.name) || OF_A_TIMER.has(name));
}

/** An interface beside `/// <reference types>` is often only an addition to that package's. */
const mayBeMerged = (node) =>
  ts.isInterfaceDeclaration(node) && node.getSourceFile().typeReferenceDirectives.length > 0;

function basesOf(node, checker) {
  const clauses = (node.heritageClauses ?? []).filter((e) =>
    e.token === ts.SyntaxKind.ExtendsKeyword
  );
  return clauses.flatMap((clause) => clause.types.map((base) => checker.getTypeAtLocation(base)));
}

/** Such as a class whose base a generator has yet to write. */
export function hasUnknownBase(type, checker) {
  const line = new Set([type]);
  for (const each of line) {
    for (const node of each.symbol?.declarations ?? []) {
      basesOf(node, checker).forEach((e) => line.add(e));
    }
  }
  return [...line].some((each) => each.flags & ts.TypeFlags.Any);
}

/** The expression that made a value, through constants and imports. */
export function originOf(node, checker) {
  for (let steps = 0; steps < DEEPEST; steps++) {
    node = ts.skipParentheses(node);
    const symbol = ts.isIdentifier(node) && checker.getSymbolAtLocation(node);
    const declared = symbol && ts.skipAlias(symbol, checker).valueDeclaration;
    const isConstant = declared && ts.isVariableDeclaration(declared) && ts.isVarConst(declared);
    if (!isConstant || !declared.initializer) break;
    node = declared.initializer;
  }
  return node;
}

/**
 * Whether it reads a value that another function types: `this` in an object that is handed on, or
 * a callback's bare parameter. A package that was not found may say more of either.
 */
export function readsLentValue(expression, checker) {
  let reads = false;
  walk(expression, (node) => {
    if (!ts.isIdentifier(node) && node.kind !== ts.SyntaxKind.ThisKeyword) return;
    const origin = originOf(node, checker);
    reads ||= origin.kind === ts.SyntaxKind.ThisKeyword
      ? isLentThis(origin)
      : isLentParameter(checker.getSymbolAtLocation(origin)?.valueDeclaration, checker);
  });
  return reads;
}

function isLentThis(node) {
  const method = ts.getThisContainer(node, false, false);
  const holder = ts.isFunctionExpression(method) ? method.parent.parent : method.parent;
  return Boolean(holder) && ts.isObjectLiteralExpression(holder) &&
    !ts.isVariableDeclaration(holder.parent);
}

function isLentParameter(declared, checker) {
  const parameter = declared && ts.getRootDeclaration(declared);
  if (!parameter || !ts.isParameter(parameter) || parameter.type) return false;
  const taker = ts.findAncestor(
    parameter.parent.parent,
    (each) => ts.isCallLikeExpression(each) || (ts.isStatement(each) && "quit"),
  );
  // A type parameter falls back on its constraint. The language's own only pass on an item's type.
  const signature = taker && checker.getResolvedSignature(taker)?.declaration;
  return Boolean(taker) && (!signature || (!isOfLanguage(signature) && !!signature.typeParameters));
}

/** Whether the value is sure to have no such member when the program runs. */
export function surelyLacks(value, name, program) {
  const checker = program.getTypeChecker();
  const names = namesIn(program);
  const type = checker.getNonNullableType(checker.getTypeAtLocation(value));
  const origin = originOf(value, checker);
  if (names.assigned.has(name) || ts.isAssertionExpression(origin)) return false;
  return partsOf(type.isThisType ? type.getConstraint() : type).every((part) => {
    const declarations = checker.getApparentType(part).symbol?.declarations ?? [];
    if (checker.getApparentType(part).getProperty(name) || !declarations.length) return false;
    if (declarations.every(ts.isClassLike)) return isClosed(declarations[0], name, program);
    if (declarations.some(isOfLanguage)) return isMadeByLanguage(origin, checker);
    return ts.isObjectLiteralExpression(origin) && origin === declarations[0] &&
      !origin.properties.some(ts.isSpreadAssignment) && !isFilledLater(origin);
  });
}

/** A method cannot come from parsed data, so some code would have to spell its name. */
export function isNobodysMethod(value, name, program) {
  const checker = program.getTypeChecker();
  const names = namesIn(program);
  const type = checker.getNonNullableType(checker.getTypeAtLocation(value));
  const declarations = type.symbol?.declarations ?? [];
  const isImplemented = (made) =>
    ts.getEffectiveImplementsTypeNodes(made)?.some((e) => checker.getTypeAtLocation(e) === type);
  const makers = declarations.every(isSound) ? names.classes.filter(isImplemented) : [];
  return makers.length > 0 && !names.members.has(name) && !names.assigned.has(name) &&
    makers.every((made) => isClosed(made, name, program));
}

function isFilledLater(literal) {
  const name = RegExp.escape(literal.parent.name?.text ?? "");
  const filling =
    `${OPENS_AN_OBJECT.source}[.\\w]*\\(\\s*${name}\\b|\\b${name}(?: as any\\))?\\[.*\\]\\s*=[^=]`;
  return new RegExp(filling).test(fileOf(literal).text);
}

function isMadeByLanguage(origin, checker) {
  if (ts.isCallOrNewExpression(origin)) {
    const declared = checker.getResolvedSignature(origin)?.declaration;
    if (!declared || ts.isAsyncFunction(declared)) return Boolean(declared);
    // `rows.find(...)` gives only what `rows` is said to hold.
    const result = declared.type && checker.getTypeFromTypeNode(declared.type);
    const isPassedOn = !result || partsOf(result).some((e) => e.flags & ts.TypeFlags.Instantiable);
    return isOfLanguage(declared) && !isPassedOn;
  }
  return ts.isLiteralExpression(origin) || ts.isTemplateExpression(origin) ||
    ts.isArrayLiteralExpression(origin);
}

/** We see all of the class, its bases and its subclasses, and none could gain the member. */
function isClosed(made, name, program) {
  const checker = program.getTypeChecker();
  const lineOf = (node, seen = new Set([node])) => {
    for (const each of seen) {
      for (const base of basesOf(each, checker)) {
        (base.symbol?.declarations ?? [undefined]).forEach((e) => seen.add(e ?? base));
      }
    }
    return [...seen];
  };
  const heirs = namesIn(program).classes.filter((each) => lineOf(each).includes(made));
  const family = new Set([made, ...heirs].flatMap((each) => lineOf(each)));
  return [...family].every((each) =>
    ts.isClassLike(each) && isSound(each) && !(each.flags & ts.NodeFlags.Ambient) &&
    !each.members.some((member) => member.name?.text === name && each !== made) &&
    !mayGainMembers(each)
  );
}

function mayGainMembers(made) {
  let may = OPENS_AN_OBJECT.test(made.getText()) ||
    new RegExp(`\\b${RegExp.escape(made.name?.text ?? "")}\\.prototype\\b`).test(fileOf(made).text);
  walk(made, (node) => {
    may ||= ts.isElementAccessExpression(node) && ts.isAssignmentTarget(node) &&
      ts.skipOuterExpressions(node.expression).kind === ts.SyntaxKind.ThisKeyword;
  });
  return may || ts.hasDecorators(made);
}
