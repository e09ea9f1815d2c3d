// The compiler's diagnostics for one file, each with the facts by which it is weighed.

import { ts } from "./compiler.js";
import { isOwn, isPackaged } from "./host.js";
import { isOfPlatform, loadedBy, namesIn, walk } from "./names.js";
import { FALLS_BACK, misuseOf, promiseCall, unawaitedIn } from "./promises.js";
import { misspeltProps } from "./props.js";
import {
  hasUnknownBase,
  isNobodysMethod,
  isOwnType,
  originOf,
  packageMayAdd,
  partsOf,
  readsLentValue,
  surelyLacks,
} from "./types.js";

const codes = (...numbers) => new Set(numbers);
const NO_SUCH_NAME = codes(2304, 2552, 2662, 2663, 18004);
const NO_SUCH_MEMBER = codes(2339, 2551, 2576);
const NO_SUCH_EXPORT = codes(2305, 2614, 2724);
const NO_SUCH_MODULE = codes(2307, 2792, 2834, 2835, 2882, 6142);
const DOES_NOT_FIT = codes(2322, 2345, 2353, 2561, 2739, 2740, 2741, 2820);
const WRONG_COUNT = codes(2554, 2555);
const NOT_CALLABLE = codes(2348, 2349, 2351);
const TYPE_AS_VALUE = codes(1361, 1362, 2693);
const BREAKS_CONTRACT = codes(2416, 2420, 2515, 2654);
const NEAR_MISS = 2551;
const NEAR_KEY = 2561;
const ALWAYS_TRUE_PROMISE = 2801;
const FORGOT_AWAIT = 2773;

// A type that is cut short may end within a literal.
const LITERAL = /(["`])(?:\\.|(?!\1)[^\\])*?(?:\1|\.\.\.(?=')|$)|\d{5,}/g;
const HARMLESS = /^(?:[A-Za-z_]{1,20}|\W{0,4})$/;
const LONG_TYPE = /(?<=^| )'([^']{57})[^']{4,}'/g;

export function remarksOn(file, program) {
  const checker = program.getTypeChecker();
  const silenced = silencedLines(file);
  const placed = (position, facts) => {
    const { line } = file.getLineAndCharacterOfPosition(position);
    return { line: line + 1, is_silenced: file.isSilenced || silenced.has(line), ...facts };
  };
  const errors = program.getSemanticDiagnostics(file)
    .filter((each) => each.category === ts.DiagnosticCategory.Error && each.file === file);
  const unawaited = unawaitedIn(file, checker);
  const misspelt = misspeltProps(file, checker);
  const remarks = errors.flatMap((error) => {
    const node = nodeOf(error);
    if (misspelt.has(node)) return [];
    if (error.code === ALWAYS_TRUE_PROMISE && unawaited.has(originOf(node, checker))) return [];
    const facts = { code: error.code, message: messageOf(error, node) };
    return [placed(error.start, { ...facts, ...factsOf(error, node, program) })];
  });
  for (const [call, use] of unawaited) {
    const callee = call.expression.name ?? call.expression;
    const what = ts.isIdentifier(callee) ? `\`${callee.text}()\`` : "the call";
    const message = `the promise from ${what} is ${use} without being awaited`;
    const facts = { code: 0, message, is_own: true, is_unawaited: true, fails: use !== FALLS_BACK };
    remarks.push(placed(call.getStart(), facts));
  }
  for (const [name, meant] of misspelt) {
    const message = `the component has no prop \`${name.text}\`, only \`${meant}\``;
    remarks.push(placed(name.getStart(), { code: NEAR_MISS, message, is_own: true }));
  }
  return remarks.sort((a, b) => a.line - b.line);
}

export function syntaxErrorOf(file) {
  const [error] = file.parseDiagnostics;
  if (!error) return null;
  const line = file.getLineAndCharacterOfPosition(error.start).line + 1;
  return { line, code: error.code, message: messageOf(error) };
}

function silencedLines(file) {
  const texts = file.silencers.length ? file.text.split("\n") : [];
  return new Set(file.silencers.map(({ range }) => {
    let line = file.getLineAndCharacterOfPosition(range.end).line + 1;
    while (/^\s*(?:\/\/|$)/.test(texts[line] ?? "end")) line++;
    return line;
  }));
}

/** The largest node that starts where the error does, and ends within it. */
function nodeOf({ file, start, length }) {
  let node = ts.getTokenAtPosition(file, start);
  const fits = (each) => each?.parent && each.getStart() === start && each.end <= start + length;
  while (fits(node.parent) && !ts.isShorthandPropertyAssignment(node.parent)) node = node.parent;
  return node;
}

/** Types are spelt with the code's literals, which may be secrets, and with absolute paths. */
function messageOf(error, node) {
  const [first, ...reasons] = ts.flattenDiagnosticMessageText(error.messageText, "\n").split("\n");
  const strings = [];
  if (node?.parent) walk(node.parent, (e) => ts.isStringLiteralLike(e) && strings.push(e.text));
  const cleaned = (line) =>
    strings.filter((text) => !HARMLESS.test(text))
      .reduce((rest, text) => rest.replaceAll(`'${text}'`, "'…'"), line.trim())
      .replace(/import\("[^"]*"(?:, \{.*?\} \})?\)\./g, "")
      .replace(LITERAL, (text, quote) => (quote && HARMLESS.test(text.slice(1, -1)) ? text : "…"))
      .replace(/'(?:[A-Z]:)?\/[^']*\/([^'/]*)'/g, "'$1'")
      .replace(LONG_TYPE, "'$1…'");
  return [first, ...reasons.slice(-1)].map(cleaned).join(" ").replace(/\.$/, "");
}

function factsOf(error, node, program) {
  const checker = program.getTypeChecker();
  const { code } = error;
  if (NO_SUCH_NAME.has(code)) return ofName(error, node, program);
  if (NO_SUCH_MEMBER.has(code)) return ofMember(node, program);
  if (NO_SUCH_EXPORT.has(code)) return ofExport(node, checker);
  if (NO_SUCH_MODULE.has(code)) return { name: node.text ?? "" };
  if (DOES_NOT_FIT.has(code)) return ofValue(error, node, checker);
  if (WRONG_COUNT.has(code)) return ofArguments(node, checker);
  if (NOT_CALLABLE.has(code)) return ofCallee(code, node, checker);
  if (TYPE_AS_VALUE.has(code)) return ofTypeAsValue(node, checker);
  if (BREAKS_CONTRACT.has(code)) return ofClass(ts.findAncestor(node, ts.isClassLike), checker);
  const isUnawaited = error.relatedInformation?.some((each) => each.code === FORGOT_AWAIT);
  const isOwnPromise = Boolean(isUnawaited && promiseCall(node, checker));
  return { is_unawaited: Boolean(isUnawaited), is_own: isOwnPromise };
}

function ofName(error, node, program) {
  const name = node.text ?? "";
  const { bound, ambient, loaded } = namesIn(program);
  const isRun = ts.isInExpressionContext(node) || ts.isJSXTagName(node) ||
    ts.isShorthandPropertyAssignment(node.parent);
  const isValue = isRun && !ts.isPartOfTypeQuery(node) && !ts.isPartOfTypeNode(node) &&
    !(node.flags & ts.NodeFlags.Ambient);
  // Another script on the page may define `google.maps` or `Stripe(key)`.
  const looksGlobal = !ts.isJSXTagName(node) &&
    (ts.isPropertyAccessExpression(node.parent) || !/^[a-z]/.test(name));
  const isLoaded = loaded.has(name.toLowerCase()) ||
    (looksGlobal && loadedBy(node.getSourceFile(), program).length > 0);
  // A bundler's `define` puts constants in.
  const isDefined = /^[A-Z_\d]+$/.test(name) && !bound.has(name);
  const mayBeGiven = ambient.has(name) || isOfPlatform(name) || isLoaded || isDefined;
  const isMisspelt = error.relatedInformation?.some((e) => e.file && isOwn(e.file.fileName));
  const isOurs = bound.has(name) || isMisspelt || error.code === 2662 || error.code === 2663;
  const isOwnName = Boolean(isOurs) && !mayBeGiven && isValue;
  return { name, is_own: isOwnName, fails: isOwnName || (isValue && !mayBeGiven && !looksGlobal) };
}

function ofMember(node, program) {
  const checker = program.getTypeChecker();
  const access = node.parent;
  const name = node.text ?? "";
  const isAccess = ts.isPropertyAccessExpression(access);
  if (!isAccess && !ts.isBindingElement(access)) return { name };
  const type = checker.getTypeAtLocation(isAccess ? access.expression : access.parent);
  const whole = checker.getNonNullableType(type.isThisType ? type.getConstraint() : type);
  const home = whole.symbol?.valueDeclaration;
  if (home && ts.isSourceFile(home) && isOwn(home.fileName)) return { name, is_import: true };
  if (hasUnknownBase(whole, checker)) return { name, is_doubtful: true };
  // A package's type guard might have narrowed a union, and its context have widened `{}`.
  const lacks = (part) => {
    const apparent = checker.getApparentType(part);
    return !apparent.getProperty(name) && apparent.getProperties().length > 0;
  };
  const isOwnMember = isOwnType(whole, checker, 0) && partsOf(whole).every(lacks) &&
    !partsOf(whole).some((part) => packageMayAdd(part, name, checker)) &&
    !(isAccess && mayBeNarrowed(access.expression, checker)) &&
    !readsLentValue(isAccess ? access.expression : access.parent.parent, checker);
  if (!isAccess) return { name, is_own: isOwnMember, is_unawaited: isPromise(whole) };
  const use = access.parent;
  const isNeeded = use.expression === access && !use.questionDotToken && !access.questionDotToken &&
    !isProbed(access);
  const isCalled = isNeeded && ts.isCallOrNewExpression(use);
  const throws = isCalled || (isNeeded && ts.isAccessExpression(use));
  const isUnawaited = isPromise(whole) && !ts.isAssignmentTarget(access);
  const fails = isOwnMember && (
    (throws && surelyLacks(access.expression, name, program)) ||
    (isCalled && isNobodysMethod(access.expression, name, program))
  );
  return { name, is_own: isOwnMember, is_unawaited: isUnawaited, fails };
}

/** It is put to a test that we could not find, such as `error instanceof AxiosError`. */
function mayBeNarrowed(value, checker) {
  const text = value.getText();
  const isUnknown = (test) => Boolean(checker.getTypeAtLocation(test).flags & ts.TypeFlags.Any);
  let may = false;
  walk(ts.findAncestor(value, (each) => ts.isSourceFile(each.parent)), (node) => {
    if (ts.isInstanceOfExpression(node)) {
      may ||= node.left.getText() === text && isUnknown(node.right);
    } else if (ts.isCallExpression(node) && node.arguments[0]?.getText() === text) {
      const isTest = misuseOf(node) || /assert/i.test(node.expression.getText());
      may ||= Boolean(isTest) && isUnknown(node.expression);
    }
  });
  return may;
}

const isPromise = (type) => type.symbol?.name === "Promise";

/** The function also names the member where its absence does no harm, as in a test for it. */
function isProbed(access) {
  const name = access.name.text;
  let is = false;
  walk(ts.findAncestor(access, ts.isFunctionLike) ?? access.getSourceFile(), (node) => {
    const isRead = ts.isPropertyAccessExpression(node) && node.name.text === name;
    const use = node.parent;
    const isNeeded = isRead && use.expression === node && !use.questionDotToken &&
      (ts.isCallOrNewExpression(use) || ts.isAccessExpression(use));
    is ||= (isRead && !isNeeded) || (ts.isStringLiteral(node) && node.text === name);
  });
  return is;
}

function ofExport(node, checker) {
  const statement = ts.findAncestor(node, (each) => each.moduleSpecifier);
  const module = statement && checker.getSymbolAtLocation(statement.moduleSpecifier);
  const home = module?.valueDeclaration;
  // A package may pass on what a generator has yet to write, as Prisma's client does.
  const isWhole = (each) =>
    !ts.isExportDeclaration(each) || each.exportClause ||
    checker.getSymbolAtLocation(each.moduleSpecifier)?.valueDeclaration?.fileName?.includes(
        "/.",
      ) ===
      home.getSourceFile().fileName.includes("/.");
  const isPackage = home && isPackaged(home.getSourceFile().fileName) &&
    (home.statements ?? []).every(isWhole);
  return { name: node.text ?? "", is_import: !isPackage };
}

/** The value that an error is about. The compiler points at the name that it is given to. */
function valueAt(node) {
  const { parent } = node;
  if (ts.isReturnStatement(parent)) return parent.expression;
  if (ts.isJsxOpeningLikeElement(parent) && parent.tagName === node) return parent.attributes;
  if (ts.isAssignmentExpression(parent) && parent.left === node) return parent.right;
  if (parent.name !== node || !parent.initializer) return node;
  return ts.isJsxExpression(parent.initializer)
    ? parent.initializer.expression
    : parent.initializer;
}

function ofValue(error, node, checker) {
  const isExcess = error.code === 2353 || error.code === NEAR_KEY;
  const value = isExcess ? node.parent.parent : valueAt(node);
  if (!value || !ts.isExpression(value)) return {};
  const wanted = checker.getContextualType(value);
  // Which keys a type has does not depend on what their values are.
  const isNearMiss = error.code === NEAR_KEY && Boolean(wanted);
  if (isNearMiss && isOwnType(wanted, checker, 0)) return { is_own: true };
  const text = ts.flattenDiagnosticMessageText(error.messageText, "\n");
  // A package's `assert` or `redirect` might have ruled these out.
  const restsOnFlow = /'(?:null|undefined)' is not assignable/.test(text);
  const given = checker.getTypeAtLocation(value);
  const isNarrowable = given.isUnion() &&
    partsOf(given).some((part) => wanted && checker.isTypeAssignableTo(part, wanted));
  const isUnawaited = isPromise(given) && Boolean(wanted) && !partsOf(wanted).some(isPromise);
  const isGuessed = restsOnFlow || isNarrowable || restsOnUnknown(value, checker) ||
    mayBeNarrowed(value, checker) || (ts.isAccessExpression(value) && readsLentValue(value, checker));
  return {
    is_own: !isGuessed && isOwnType(wanted, checker) && isOwnType(given, checker),
    is_unawaited: isUnawaited,
  };
}

/** `${size}px` is a mere string, and `a + b` anything, where the parts were not found. */
function restsOnUnknown(value, checker) {
  const made = originOf(value, checker);
  const parts = made.templateSpans?.map((span) => span.expression) ?? [made.left, made.right];
  return parts.some((part) => part && checker.getTypeAtLocation(part).flags & ts.TypeFlags.Any);
}

function ofArguments(node, checker) {
  // The compiler points at the callee, or at an argument too many, which may be a call itself.
  const start = node.parent.arguments?.includes(node) ? node.parent : node;
  const call = ts.findAncestor(start, ts.isCallOrNewExpression);
  const declared = call && checker.getResolvedSignature(call)?.declaration;
  const hasBody = Boolean(declared?.body) && isOwn(declared.getSourceFile().fileName);
  // A last parameter may be left out if its type, which we may not have, allows `void`.
  const isTyped = (parameter) => checker.getTypeAtLocation(parameter).intrinsicName !== "error";
  return { is_own: hasBody && declared.parameters.every(isTyped) };
}

function ofCallee(code, node, checker) {
  const call = ts.findAncestor(node, ts.isCallOrNewExpression);
  const type = call && checker.getTypeAtLocation(call.expression);
  if (!type || type.isUnion() || !isOwnType(type, checker, 0)) return {};
  if (readsLentValue(call.expression, checker)) return {};
  const made = type.symbol?.valueDeclaration;
  const isClass = Boolean(made) && ts.isClassLike(made) && !(made.flags & ts.NodeFlags.Ambient);
  return { is_own: type.getProperties().length > 0, fails: code === 2348 && isClass };
}

function ofTypeAsValue(node, checker) {
  const symbol = checker.resolveName(
    node.text ?? "",
    node,
    ts.SymbolFlags.Type | ts.SymbolFlags.Alias,
    false,
  );
  const declarations = symbol?.declarations ?? [];
  const isErased = declarations.length > 0 && !isOfPlatform(node.text) &&
    declarations.every((each) => isOwn(each.getSourceFile().fileName));
  const isRun = !ts.findAncestor(node, (each) => ts.isTypeNode(each) && !ts.isExpression(each));
  return { name: node.text ?? "", is_own: isErased, fails: isErased && isRun };
}

function ofClass(made, checker) {
  const named = (made?.heritageClauses ?? []).flatMap((clause) => clause.types);
  const types = made ? [made, ...named].map((each) => checker.getTypeAtLocation(each)) : [];
  return { is_own: types.length > 0 && types.every((type) => isOwnType(type, checker)) };
}
