// Shortens the names of the core's internal members. A game's minifier cannot, and they are about 6 kB of its size.
import { resolve } from 'node:path';
import ts from 'typescript';
import { exposedNames, isForeign, isPrivate } from './exposed-names.js';

const CORE = /\/src\/(base|volume|kernels|generate|terrain|world|features\/walker)\//;
/** In the order in which minifiers use them, which compresses best. */
const LETTERS = [...'etnriaoscludfpmhgvbSCwTEDOkAjMNPFILR'];
const PAIRS = LETTERS.flatMap((second) => LETTERS.slice(0, 20).map((first) => first + second));
const KEYWORDS = ['if', 'in', 'do'];

function nodesIn(node: ts.Node, found: ts.Node[] = []): ts.Node[] {
  found.push(node);
  ts.forEachChild(node, (child) => void nodesIn(child, found));
  return found;
}

/** What an identifier stands for. In `{ name }`, that is a member and then a variable. */
function symbolsOf(checker: ts.TypeChecker, name: ts.Identifier): (ts.Symbol | undefined)[] {
  const [parent, symbol] = [name.parent as ts.NamedDeclaration, checker.getSymbolAtLocation(name)];
  if (parent.name !== name) return [symbol];
  if (ts.isShorthandPropertyAssignment(parent)) return [symbol, checker.getShorthandAssignmentValueSymbol(parent)];
  const isShorthand = ts.isBindingElement(parent) && !parent.propertyName && !parent.dotDotDotToken;
  if (!isShorthand || !ts.isObjectBindingPattern(parent.parent)) return [symbol];
  return [checker.getTypeAtLocation(parent.parent).getProperty(name.text), symbol];
}

/** A constructor's parameter that declares a member is renamed with it. */
const isMember = ({ flags, valueDeclaration: at }: ts.Symbol): boolean =>
  Boolean(flags & ts.SymbolFlags.ClassMember || (at && ts.isParameterPropertyDeclaration(at, at.parent)));

function ownerOf({ declarations = [] }: ts.Symbol): ts.Node {
  const { parent } = declarations[0];
  return ts.isConstructorDeclaration(parent) ? parent.parent : parent;
}

const isInCore = (node: ts.Node): boolean => CORE.test(node.getSourceFile().fileName);

/** Such a type may describe a file's format, or a shader's data. */
const isOutsideType = (node: ts.Node): boolean =>
  !isInCore(node) && (ts.isInterfaceDeclaration(node) || ts.isTypeLiteralNode(node));

/** In a class that extends another, the other may have the single letters already. */
const isBaseClass = (node: ts.Node): boolean =>
  ts.isClassLike(node) && node.heritageClauses?.[0].token !== ts.SyntaxKind.ExtendsKeyword;

/** Gives each name the next of `shorts` that no identifier among `nodes` has. */
function nameTable(shorts: string[], nodes: ts.Node[]): (name: string) => string {
  const taken = new Set([...KEYWORDS, ...nodes.filter(ts.isIdentifier).map(({ text }) => text)]);
  const [free, given] = [shorts.filter((short) => !taken.has(short)), new Map<string, string>()];
  return (name) => given.get(name) ?? (given.set(name, free.shift() ?? name).get(name) as string);
}

/** Returns the project's files with short names. What the `paths` of its configuration export is public. */
export function shortenNames(tsconfig: string): Map<string, string> {
  const project = ts.getParsedCommandLineOfConfigFile(tsconfig, {}, ts.sys as never) as ts.ParsedCommandLine;
  const program = ts.createProgram(project.fileNames, project.options);
  const checker = program.getTypeChecker();
  const files = program.getSourceFiles().filter((file) => !file.isDeclarationFile);
  const paths = Object.values(project.options.paths ?? {}).map(([path]) => resolve(tsconfig, '..', path));
  const nodes = files.flatMap((file) => nodesIn(file));
  const kept = exposedNames(
    checker,
    nodes,
    paths.map((path) => program.getSourceFile(path) as ts.SourceFile),
  );

  const uses = nodes.filter(ts.isIdentifier).map((name) => ({ name, symbols: symbolsOf(checker, name) }));
  /** The classes, interfaces and literals that declare each name. */
  const owners = new Map<string, Set<ts.Node>>();
  for (const { name, symbols } of uses) {
    const [symbol] = symbols;
    if (!symbol?.declarations?.length || isForeign(symbol)) kept.add(name.text);
    else if (isMember(symbol)) owners.set(name.text, (owners.get(name.text) ?? new Set()).add(ownerOf(symbol)));
  }

  const shared = nameTable(PAIRS, nodes);
  const tables = new Map<ts.Node, typeof shared>();
  const shorten = (name: string, symbol?: ts.Symbol): string => {
    if (!symbol?.declarations?.length || !isMember(symbol)) return name;
    const [owner, all] = [ownerOf(symbol), [...(owners.get(name) ?? [])]];
    const isInternal = !kept.has(name) && all.some(isInCore) && !all.some(isOutsideType);
    // The members that only one class can have take its single letters.
    if (isInCore(owner) && isBaseClass(owner) && (isPrivate(symbol) || (isInternal && all.length === 1))) {
      if (!tables.has(owner)) tables.set(owner, nameTable(LETTERS, nodesIn(owner)));
      return tables.get(owner)?.(name) as string;
    }
    return isInternal && name.length > 2 ? shared(name) : name;
  };

  const changes = uses.map(({ name, symbols }) => ({ name, text: symbols.map((each) => shorten(name.text, each)) }));
  const texts = new Map(files.map(({ fileName, text }) => [fileName, text]));
  for (const { name, text } of changes.reverse()) {
    if (text.every((short) => short === name.text)) continue;
    const { fileName } = name.getSourceFile();
    const code = texts.get(fileName) as string;
    texts.set(fileName, code.slice(0, name.getStart()) + text.join(': ') + code.slice(name.end));
  }
  return texts;
}

export function shortNamesPlugin(tsconfig: string): { name: string; load(id: string): string | undefined } {
  const texts = shortenNames(tsconfig);
  return { name: 'karst-short-names', load: (id) => texts.get(id.replaceAll('\\', '/')) };
}
