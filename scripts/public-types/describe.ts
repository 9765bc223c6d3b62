import { SyntaxKind } from 'typescript/ast';
import { isParameterDeclaration } from 'typescript/ast/is';
import {
  API,
  type Checker,
  ElementFlags,
  type Signature,
  SymbolFlags,
  type Type,
  TypeFlags,
  type Symbol as TypeSymbol,
} from 'typescript/sync';
import type { Members, PublicTypes, Shape } from './shape.ts';
import { ShapeTable } from './shape-table.ts';

/** Reads what each entry point exports, given as its name and the path of its source. */
export function describeTypes(tsconfig: string, entries: Record<string, string>): PublicTypes {
  const api = new API();
  try {
    const program = api.createProgram(Object.values(entries), api.parseConfigFile(tsconfig).options);
    const { checker } = program.getProject();
    const describer = new Describer(checker);
    const exports = Object.entries(entries).map(([entry, path]) => {
      const module = checker.getSymbolOfSourceFile(path);
      if (!module) throw new Error(`${path}, the source of ${entry}, is not a module.`);
      return [entry, describer.exportsOf(module)];
    });
    return describer.table.finish(Object.fromEntries(exports));
  } finally {
    api.close();
  }
}

function byName(first: TypeSymbol, second: TypeSymbol): number {
  return first.name < second.name ? -1 : 1;
}

function nameOf(symbol: TypeSymbol | undefined): string | undefined {
  return symbol && !symbol.name.startsWith('__') ? symbol.name : undefined;
}

function isForeign(symbol: TypeSymbol | undefined): boolean {
  return symbol?.declarations.some(({ path }) => path.endsWith('.d.ts') || path.endsWith('.d.cts')) ?? false;
}

class Describer {
  readonly table = new ShapeTable();
  readonly #checker: Checker;
  readonly #known = new Map<number, Shape>();
  readonly #underWay = new Map<number, string | undefined>();

  constructor(checker: Checker) {
    this.#checker = checker;
  }

  exportsOf(module: TypeSymbol): Members {
    const members: Members = {};
    for (const exported of this.#checker.getExportsOfModule(module).toSorted(byName)) {
      const { name, flags } = exported;
      const symbol = flags & SymbolFlags.Alias ? this.#checker.getAliasedSymbol(exported) : exported;
      if (this.#isInternal(symbol)) continue;
      if (symbol.flags & SymbolFlags.Type) {
        members[`type ${name}`] = this.#shapeOf(this.#checker.getDeclaredTypeOfSymbol(symbol), name);
      }
      if (symbol.flags & SymbolFlags.Value) members[name] = this.#shapeOf(this.#typeOf(symbol), name);
    }
    return members;
  }

  #isInternal(symbol: TypeSymbol): boolean {
    return symbol.getJsDocTags(this.#checker).some(({ name }) => name === 'internal');
  }

  /** The text of a constant, such as a version or a description, is free to change. */
  #typeOf(symbol: TypeSymbol): Type {
    const type = this.#checker.getTypeOfSymbol(symbol);
    const isConstant =
      symbol.flags & SymbolFlags.Variable ||
      (symbol.valueDeclaration?.kind === SyntaxKind.PropertyAssignment &&
        this.#checker.isReadonlySymbol(symbol));
    return isConstant && type.isLiteralType() ? this.#checker.getBaseTypeOfLiteralType(type) : type;
  }

  #shapeOf(type: Type, place: string): Shape {
    const { id } = type;
    if (this.#underWay.has(id)) {
      const reserved = this.#underWay.get(id) ?? this.table.reserve();
      this.#underWay.set(id, reserved);
      return reserved;
    }
    if (!this.#known.has(id)) {
      const own = [type.getAliasSymbol(), type.getSymbol()].find(
        (symbol) => nameOf(symbol) && symbol && symbol.flags & SymbolFlags.Type && !isForeign(symbol),
      );
      const hint = own?.name ?? place;
      this.#underWay.set(id, undefined);
      this.#known.set(id, this.table.add(this.#expand(type, hint), hint, this.#underWay.get(id)));
      this.#underWay.delete(id);
    }
    return this.#known.get(id) as Shape;
  }

  #expand(type: Type, place: string): Shape {
    const checker = this.#checker;
    if (type.isErrorType()) throw new Error(`The type of ${place} does not compile. Run tsc.`);
    if (type.isStringLiteralType()) return `'${type.value}'`;
    if (type.isUnionType()) return this.#unionOf(type.getTypes(), place);
    if (type.flags & TypeFlags.Instantiable && !type.isTemplateLiteralType()) {
      const bound = checker.getBaseConstraintOfType(type);
      return bound && bound.id !== type.id ? this.#shapeOf(bound, place) : 'unknown';
    }
    if (type.isIntersectionType()) {
      const primitive = type.getTypes().find(({ flags }) => flags & (TypeFlags.String | TypeFlags.Number));
      return primitive ? checker.typeToString(primitive) : this.#membersOf(type, place);
    }
    if (!type.isObjectType()) return checker.typeToString(type);

    // A schema stands for the values that it yields.
    const schema = checker.getTypeOfPropertyOfType(type, '_zod');
    const output = schema && checker.getTypeOfPropertyOfType(schema, 'output');
    if (output) return { 'Schema<0>': this.#shapeOf(output, place) };
    if (type.isTupleType()) return { 'Array<0>': this.#unionOf(checker.getTypeArguments(type), place) };

    const symbol = type.getSymbol();
    const isNominal = symbol && symbol.flags & (SymbolFlags.Class | SymbolFlags.Interface);
    if (!isNominal || !isForeign(symbol)) return this.#membersOf(type, place);
    const name = symbol.name.replace(/^Readonly(?=Array$)/, '');
    const given = type.isTypeReference() ? checker.getTypeArguments(type) : [];
    // Only the language's own containers are looked into.
    if (!given[0] || !symbol.declarations.some(({ path }) => /\/lib\.es[^/]*$/.test(path))) return name;
    const held = given.slice(0, name.endsWith('Map') ? 2 : 1);
    return Object.fromEntries(held.map((part, index) => [`${name}<${index}>`, this.#shapeOf(part, place)]));
  }

  #unionOf(types: readonly Type[], place: string): Shape {
    const shapes = types.map((type) => this.#shapeOf(type, `${place}${this.#tagOf(type)}`));
    const isBoolean = shapes.includes('true') && shapes.includes('false');
    const merged = shapes.map((shape) =>
      isBoolean && (shape === 'true' || shape === 'false') ? 'boolean' : shape,
    );
    const members = [...new Set(merged)];
    return members.length > 1 ? members : (members[0] ?? 'never');
  }

  #tagOf(type: Type): string {
    const tag = type.isObjectType() ? this.#checker.getTypeOfPropertyOfType(type, 'type') : undefined;
    return tag?.isStringLiteralType() ? `(${tag.value})` : '';
  }

  /** An optional member may always be `undefined`, so that goes unsaid. */
  #optionalShapeOf(type: Type, place: string): Shape {
    if (!type.isUnionType()) return this.#shapeOf(type, place);
    const defined = type.getTypes().filter(({ flags }) => !(flags & TypeFlags.Undefined));
    const isNullable = defined.some(({ flags }) => flags & TypeFlags.Null);
    return isNullable
      ? this.table.add(this.#unionOf(defined, place), place)
      : this.#shapeOf(type.getNonNullableType(), place);
  }

  #membersOf(type: Type, place: string): Members {
    const members: Members = {};
    for (const symbol of type.getProperties().toSorted(byName)) {
      // The names of well-known symbols end in a number that differs from run to run.
      const name = symbol.name.replace(/^__@(\w+)@\d+$/, '[Symbol.$1]');
      if (/^(__)?#|^prototype$/.test(name) || this.#isInternal(symbol)) continue;
      const [held, inside] = [this.#typeOf(symbol), `${place}.${name}`];
      if (symbol.flags & SymbolFlags.Optional) members[`${name}?`] = this.#optionalShapeOf(held, inside);
      else members[name] = this.#shapeOf(held, inside);
    }
    for (const { keyType, valueType } of type.getIndexInfos()) {
      members[`[${this.#checker.typeToString(keyType)}]`] = this.#shapeOf(valueType, `${place}[]`);
    }
    const signatures = { '()': type.getCallSignatures(), 'new ()': type.getConstructSignatures() };
    for (const [key, overloads] of Object.entries(signatures)) {
      overloads.forEach((signature, index) => {
        members[index === 0 ? key : `${key} ${index + 1}`] = this.#signatureOf(signature, place);
      });
    }
    return members;
  }

  #signatureOf(signature: Signature, place: string): Members {
    const checker = this.#checker;
    const parameters = signature.getParameters().flatMap((symbol, index, all) => {
      const type = checker.getTypeOfSymbol(symbol);
      if (!signature.hasRestParameter || index < all.length - 1) {
        const node = symbol.valueDeclaration?.resolve();
        const isOptional = node && isParameterDeclaration(node) && checker.isOptionalParameter(node);
        return [{ type, flags: isOptional ? ElementFlags.Optional : ElementFlags.Required }];
      }
      if (!type.isTupleType()) return [{ type, flags: ElementFlags.Rest }];
      const { elementFlags } = type.getTarget();
      return checker.getTypeArguments(type).map((type, at) => ({ type, flags: elementFlags[at] }));
    });
    const members: Members = {};
    parameters.forEach(({ type, flags }, index) => {
      const inside = `${place}(${index})`;
      if (flags === ElementFlags.Required) members[index] = this.#shapeOf(type, inside);
      else if (flags === ElementFlags.Optional) members[`${index}?`] = this.#optionalShapeOf(type, inside);
      else members['...?'] = this.#shapeOf(type, inside);
    });
    return { ...members, returns: this.#shapeOf(signature.getReturnType(), `${place}()`) };
  }
}
