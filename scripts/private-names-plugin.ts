// Shortens the names of private members in the core. A game's minifier cannot, and they are about 3 kB of its size.
// `#` names would let it, but they break behind a Proxy, and are slow once a bundler rewrites them for older browsers.
import type { Plugin } from 'rolldown';
import ts from 'typescript';

const CORE = /\/src\/(base|volume|kernels|generate|terrain|world|features\/walker)\/.*\.ts$/;
/** In the order in which minifiers use them, which compresses best. */
const LETTERS = 'etnriaoscludfpmhgvbSCwTEDOkAjMNPFILR';

const namesIn = (node: ts.Node, found: ts.Identifier[] = []): ts.Identifier[] => {
  if (ts.isIdentifier(node)) found.push(node);
  ts.forEachChild(node, (child) => void namesIn(child, found));
  return found;
};

const isPrivate = ({ parent }: ts.Identifier): boolean =>
  (ts.getCombinedModifierFlags(parent as ts.Declaration) & ts.ModifierFlags.Private) !== 0;

/** The object whose property a name reads, or the class that declares it. Undefined for a variable. */
function ownerOf(name: ts.Identifier): ts.Node | undefined {
  const { parent } = name;
  if (ts.isPropertyAccessExpression(parent) && parent.name === name) return parent.expression;
  if (ts.isClassElement(parent) && parent.name === name) return parent.parent;
  if (!ts.isBindingElement(parent) || (parent.propertyName ?? parent.name) !== name) return undefined;
  if (!ts.isObjectBindingPattern(parent.parent)) return undefined;
  return (parent.parent.parent as ts.VariableDeclaration).initializer ?? parent.parent;
}

function isInstanceOf(owner: ts.Node, declaration: ts.ClassDeclaration): boolean {
  const method = ts.findAncestor(
    owner,
    (node) => ts.isClassElement(node) || (ts.isFunctionLike(node) && !ts.isArrowFunction(node)),
  );
  return owner === declaration || (owner.kind === ts.SyntaxKind.ThisKeyword && method?.parent === declaration);
}

const classesIn = (id: string, code: string): ts.ClassDeclaration[] =>
  ts.createSourceFile(id, code, ts.ScriptTarget.Latest, true).statements.filter(ts.isClassDeclaration);

/** Takes TypeScript and returns JavaScript. A name that its class reads from anything but `this` is left as it is. */
export function shortenPrivateNames(source: string): string {
  const compilerOptions = {
    target: ts.ScriptTarget.ES2022,
    verbatimModuleSyntax: true,
    useDefineForClassFields: false,
  };
  let code = ts.transpileModule(source, { compilerOptions }).outputText;
  const typed = classesIn('typed.ts', source);
  const changes = new Map<ts.Identifier, string>();
  for (const declaration of classesIn('plain.js', code)) {
    // A base class may have the short names already.
    if (declaration.heritageClauses) continue;
    const original = typed.find(({ name }) => name?.text === declaration.name?.text) as ts.ClassDeclaration;
    const privates = new Set(
      namesIn(original)
        .filter(isPrivate)
        .map(({ text }) => text),
    );
    const properties = namesIn(declaration).filter(ownerOf);
    const letters = [...LETTERS].filter((letter) => properties.every(({ text }) => text !== letter));
    for (const name of privates) {
      const uses = properties.filter(({ text }) => text === name);
      const short = uses.every((use) => isInstanceOf(ownerOf(use) as ts.Node, declaration)) && letters.shift();
      for (const use of short ? uses : []) {
        const isShorthand = ts.isBindingElement(use.parent) && !use.parent.propertyName;
        changes.set(use, isShorthand ? `${short}: ${name}` : `${short}`);
      }
    }
  }
  for (const [use, text] of [...changes].sort(([a], [b]) => b.end - a.end)) {
    code = code.slice(0, use.getStart()) + text + code.slice(use.end);
  }
  return code;
}

export const privateNamesPlugin = (): Plugin => ({
  name: 'karst-private-names',
  transform: {
    order: 'pre',
    filter: { id: CORE, code: 'private ' },
    handler: shortenPrivateNames,
  },
});
