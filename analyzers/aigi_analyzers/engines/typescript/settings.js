// Which tsconfig governs a file, and the settings of our own that we make from it.

import { ts } from "./compiler.js";
import { files, memoised, readJson } from "./host.js";

// All that bears on what a name means or whether a type fits. Nothing here loads code or emits.
const HEEDED = `
  allowArbitraryExtensions allowImportingTsExtensions allowJs allowUmdGlobalAccess
  allowUnreachableCode baseUrl configFilePath customConditions downlevelIteration
  erasableSyntaxOnly exactOptionalPropertyTypes experimentalDecorators isolatedModules jsx
  jsxFactory jsxFragmentFactory jsxImportSource lib module moduleDetection moduleResolution
  moduleSuffixes noFallthroughCasesInSwitch noImplicitAny noImplicitOverride noImplicitReturns
  noImplicitThis noPropertyAccessFromIndexSignature noUncheckedIndexedAccess noUnusedLocals
  noUnusedParameters paths pathsBasePath preserveSymlinks resolveJsonModule
  resolvePackageJsonExports resolvePackageJsonImports rewriteRelativeImportExtensions rootDirs
  strict strictBindCallApply strictBuiltinIteratorReturn strictFunctionTypes strictNullChecks
  strictPropertyInitialization target typeRoots types useDefineForClassFields
  useUnknownInCatchVariables verbatimModuleSyntax`.trim().split(/\s+/);
// An empty list of files, an option of another release: the rest of the settings still hold.
const HARMLESS = new Set([18002, 18003, 5023, 5025, 6046]);
const NEWEST_LIBRARY = ["lib.esnext.d.ts", "lib.dom.d.ts", "lib.dom.iterable.d.ts"];
// npm leaves a few packages out on some platforms, and a new one may not be installed yet.
const ENOUGH_INSTALLED = 0.9;

function* foldersUp(folder) {
  for (let last; folder !== last; [last, folder] = [folder, ts.getDirectoryPath(folder)]) {
    yield folder;
  }
}

const configAt = memoised((path) => {
  const text = files.fileExists(path) ? files.readFile(path) : undefined;
  if (text === undefined) return undefined;
  const folder = ts.getDirectoryPath(path);
  const source = ts.parseJsonText(path, text);
  const read = ts.parseJsonSourceFileConfigFileContent(source, files, folder, undefined, path);
  const errors = [...source.parseDiagnostics, ...read.errors];
  return {
    path,
    folder,
    options: read.options,
    roots: new Set(read.fileNames),
    references: (read.projectReferences ?? []).map(ts.resolveProjectReferencePath),
    isBroken: errors.some((error) => !HARMLESS.has(error.code)),
  };
});

/** A folder's tsconfig.json and all that it refers to, then the others such as tsconfig.app.json. */
const configsIn = memoised((folder) => {
  const beside = files.readDirectory(folder, [".json"], undefined, ["tsconfig*.json"], 1);
  const main = ts.combinePaths(folder, "tsconfig.json");
  const found = new Set();
  const add = (path) => {
    const config = configAt(path);
    if (!config || found.has(config)) return;
    found.add(config);
    config.references.forEach(add);
  };
  [main, ...beside].forEach(add);
  // Settings that only list references, or only serve as a base, include everything by default.
  const isBase = (config) =>
    config.path !== main && /base|eslint/.test(config.path.slice(folder.length));
  return [...found].sort((a, b) => isBase(a) - isBase(b));
});

/** The tsconfig that includes a file, and the nearest one. Either may be undefined. */
export function configsOf(path, root) {
  const folders = [...foldersUp(ts.getDirectoryPath(path))].filter((e) => e.length >= root.length);
  const around = folders.flatMap(configsIn);
  return { including: around.find((config) => config.roots.has(path)), nearest: around[0] };
}

/** What the manifests above a folder declare, and how much of it is installed. */
export const packagesAt = memoised((folder) => {
  const folders = [...foldersUp(folder)];
  const manifests = folders.map((e) => readJson(ts.combinePaths(e, "package.json"))).filter(
    Boolean,
  );
  const needs = manifests.map((each) => ({ ...each.dependencies, ...each.devDependencies }));
  const installed = (name) =>
    folders.map((e) => ts.combinePaths(e, "node_modules", name)).find(files.directoryExists);
  const needed = Object.keys(needs.find((each) => Object.keys(each).length) ?? {});
  const absent = needed.filter((name) => !installed(name));
  const compiler = installed("typescript");
  const release = (compiler && readJson(`${compiler}/package.json`)?.version) ??
    needs.find((each) => each.typescript)?.typescript;
  const [, major = 5, minor = 9] = /(\d+)\.?(\d+)?/.exec(release) ?? [];
  return {
    declared: needs.flatMap(Object.keys),
    hasManifest: manifests.length > 0,
    areInstalled: absent.length <= needed.length * (1 - ENOUGH_INSTALLED) &&
      !absent.some((name) => name.startsWith("@types/")),
    release: Number(major) + Number(minor) / 10,
  };
});

/** For the files that a tsconfig includes. */
export function optionsFrom(config) {
  const given = HEEDED.filter((name) => config.options[name] !== undefined);
  return {
    // Both defaults changed in TypeScript 6.
    strict: packagesAt(config.folder).release >= 6,
    types: ["*"],
    ...Object.fromEntries(given.map((name) => [name, config.options[name]])),
    // The settings that could not be read, and the types that they bring, may name any library.
    ...(config.isBroken && { lib: [...NEWEST_LIBRARY, ...(config.options.lib ?? [])] }),
    noEmit: true,
    skipLibCheck: true,
    noUncheckedSideEffectImports: false,
    // Else a message would depend on which files were checked before.
    stableTypeOrdering: true,
  };
}

/** For the files that none includes. The nearest still tells where imports lead. */
export function optionsNear(config) {
  const { baseUrl, paths, pathsBasePath } = config?.options ?? {};
  return {
    ...optionsFrom({ folder: config?.folder ?? "/", options: { baseUrl, paths, pathsBasePath } }),
    types: [],
    strict: true,
    noImplicitAny: false,
    target: ts.ScriptTarget.ESNext,
    module: ts.ModuleKind.Preserve,
    moduleDetection: ts.ModuleDetectionKind.Force,
    jsx: ts.JsxEmit.Preserve,
    allowImportingTsExtensions: true,
  };
}
