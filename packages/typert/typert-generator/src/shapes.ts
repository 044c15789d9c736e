import type { Node } from 'typescript/ast'
import type * as Sync from 'typescript/sync'
import { type Analysis, getSourceLocation } from './compiler.ts'
import { TypertEmitError } from './error.ts'
import { compareStrings, type Field, type Literal, type Shape, type Structure } from './model.ts'

/** A type nested deeper than this is treated as an infinitely expanding generic. */
const MAX_DEPTH = 100
const USE_JSON = 'Declare the exact type, or a recursive JSON type.'
const USE_DATA = 'Send plain data instead.'
const USE_NULL = 'JSON has no undefined: use null.'

/** The location at which a type was encountered. */
export interface TypeLocation {
  path: string
  /** Returns the nearest enclosing declaration. It is called only to report an error. */
  getNode: () => Node
  depth: number
}

export function createEmitError(construct: string, { path, getNode }: TypeLocation, fix: string): TypertEmitError {
  return new TypertEmitError(construct, path, getSourceLocation(getNode()), fix)
}

/** Converts compiler types to shapes, and rejects types that JSON cannot represent. */
export class ShapeReader {
  private readonly shapes = new Map<number, Shape>()

  constructor(private readonly analysis: Analysis) {}

  read(type: Sync.Type, typeLocation: TypeLocation): Shape {
    const cached = this.shapes.get(type.id)
    if (cached) return cached
    if (typeLocation.depth > MAX_DEPTH) {
      const start = { ...typeLocation, path: `${typeLocation.path.slice(0, 80)}…` }
      throw createEmitError('an infinitely expanding type', start, 'Let it refer to itself with the same arguments.')
    }
    // Cached before it is populated, so that a recursive type resolves to the same `shape`.
    const shape = {} as Shape
    this.shapes.set(type.id, shape)
    return Object.assign(shape, this.readStructure(type, typeLocation), { name: this.getTypeName(type) })
  }

  private readStructure(type: Sync.Type, typeLocation: TypeLocation): Structure {
    const { TypeFlags } = this.analysis.ts
    const hasFlags = (flags: Sync.TypeFlags) => (type.flags & flags) !== 0
    if (type.isErrorType()) throw createEmitError('an unresolved type', typeLocation, 'Fix the type error first.')
    if (hasFlags(TypeFlags.Any)) throw createEmitError('any', typeLocation, USE_JSON)
    if (hasFlags(TypeFlags.Unknown)) throw createEmitError('unknown', typeLocation, USE_JSON)
    if (hasFlags(TypeFlags.NonPrimitive)) throw createEmitError('object', typeLocation, USE_JSON)
    if (hasFlags(TypeFlags.BigIntLike)) throw createEmitError('bigint', typeLocation, 'Use a number or a string.')
    if (hasFlags(TypeFlags.ESSymbolLike)) throw createEmitError('a symbol', typeLocation, 'Use a string.')
    if (hasFlags(TypeFlags.String)) return { kind: 'string' }
    if (hasFlags(TypeFlags.Number)) return { kind: 'number' }
    if (hasFlags(TypeFlags.Never)) return { kind: 'never' }
    if (hasFlags(TypeFlags.VoidLike)) return { kind: 'undefined' }
    if (hasFlags(TypeFlags.Null)) return { kind: 'literal', value: null }
    if (type.isLiteralType()) return readLiteral(type.value as Literal, typeLocation)
    if (type.isUnionType()) return this.readUnion(type, typeLocation)
    if (hasFlags(TypeFlags.Enum))
      throw createEmitError('a computed enum', typeLocation, 'Give each member a literal value.')
    if (type.isTemplateLiteralType()) return this.readTemplate(type, typeLocation)
    if (type.isIntersectionType()) return this.readIntersection(type, typeLocation)
    if (type.isObjectType()) return this.readList(type, typeLocation) ?? this.readObject(type, typeLocation)
    if (type.isStringMappingType())
      throw createEmitError(this.printType(type), typeLocation, 'Use string, or a union of literals.')
    throw createEmitError(`the open type ${this.printType(type)}`, typeLocation, 'Use a concrete type.')
  }

  private readUnion(type: Sync.UnionType, typeLocation: TypeLocation): Structure {
    // Sorted, because the compiler's order depends on which types it checked first.
    const members = type.getTypes().map((member) => ({ member, text: this.printType(member) }))
    members.sort((a, b) => compareStrings(a.text, b.text))
    const shapes = members.map(({ member }) => this.read(member, typeLocation))
    return { kind: 'union', members: shapes.filter(({ kind }) => kind !== 'never') }
  }

  private readTemplate(type: Sync.TemplateLiteralType, typeLocation: TypeLocation): Structure {
    const { TypeFlags } = this.analysis.ts
    const placeholders = type.getTypes().map(({ flags }, index) => {
      const isDelimited = index === 0 || type.texts[index] !== ''
      if (isDelimited && flags & TypeFlags.String) return 'string'
      if (isDelimited && flags & TypeFlags.Number) return 'number'
      throw createEmitError(
        `the template ${this.printType(type)}`,
        typeLocation,
        'Use only string and number, with text between them.',
      )
    })
    return { kind: 'template', texts: type.texts, placeholders }
  }

  private readIntersection(type: Sync.IntersectionType, typeLocation: TypeLocation): Structure {
    const { checker, ts } = this.analysis
    if (checker.getReducedType(type).flags & ts.TypeFlags.Never) return { kind: 'never' }
    const parts = type.getTypes()
    const [base, ...others] = parts.filter((part) => !part.isObjectType())
    if (others.length || parts.some((part) => checker.isArrayType(part) || checker.isTupleType(part))) {
      throw createEmitError(
        `the intersection ${this.printType(type)}`,
        typeLocation,
        'Intersect objects, or brand one primitive.',
      )
    }
    if (!base) return this.readObject(type, typeLocation)
    const marks = parts
      .flatMap((part) => (part === base ? [] : part.getProperties()))
      .map((mark) => this.printBrandProperty(mark))
    return { kind: 'brand', base: this.read(base, typeLocation), marks }
  }

  /** Prints a brand property for the client. One that would need the host's declarations becomes a string. */
  private printBrandProperty(mark: Sync.Symbol): string {
    const { checker, ts } = this.analysis
    const type = checker.getTypeOfSymbol(mark).getNonNullableType()
    const key = JSON.stringify(isSymbolKey(mark) ? `~${mark.name.split('@')[1]}` : mark.name)
    const value = JSON.stringify(type.isLiteralType() ? type.value : this.printType(type))
    return `readonly ${key}${mark.flags & ts.SymbolFlags.Optional ? '?' : ''}: ${value}`
  }

  private readList(type: Sync.Type, typeLocation: TypeLocation): Structure | undefined {
    const { checker, ts } = this.analysis
    const readElement = (item: Sync.Type, segment: string, optional = false) => {
      const inner = appendPathSegment(typeLocation, segment)
      if (!optional && this.hasUndefined(item)) throw createEmitError('undefined in an array', inner, USE_NULL)
      return { shape: this.read(item, inner), optional }
    }
    if (checker.isArrayType(type)) {
      const [item] = checker.getTypeArguments(type as Sync.TypeReference)
      return {
        kind: 'array',
        item: readElement(item!, '[]').shape,
        readonly: type.getSymbol()?.name === 'ReadonlyArray',
      }
    }
    if (!type.isTupleType()) return undefined
    const { elementFlags, readonly } = type.getTarget()
    const restIndex = elementFlags.findIndex((flags) => flags & ts.ElementFlags.Variable)
    if (restIndex !== -1 && restIndex < elementFlags.length - 1) {
      throw createEmitError('a tuple whose rest is not last', typeLocation, 'Move the rest to the end.')
    }
    const types = checker.getTypeArguments(type)
    const items = elementFlags.map((flags, index) => {
      if (flags !== ts.ElementFlags.Optional) return readElement(types[index]!, `[${index}]`)
      return readElement(checker.getNonMissingTypeOfSymbol(type.getProperty(String(index))!), `[${index}]`, true)
    })
    const rest = restIndex === -1 ? undefined : items.pop()!.shape
    return { kind: 'tuple', items, rest, readonly }
  }

  private readObject(type: Sync.Type, typeLocation: TypeLocation): Structure {
    const { checker, ts } = this.analysis
    if (type.getCallSignatures().length || type.getConstructSignatures().length) {
      throw createEmitError('a function', typeLocation, USE_DATA)
    }
    const properties = [...checker.getPropertiesOfType(type)].sort((a, b) => compareStrings(a.name, b.name))
    for (const part of type.isIntersectionType() ? type.getTypes() : [type]) {
      const symbol = part.getSymbol()
      // Built-in classes, such as Date, are declared as an interface and a variable of the same name.
      const isBuiltIn = symbol && symbol.flags & ts.SymbolFlags.Variable && symbol.flags & ts.SymbolFlags.Interface
      const hasMethods = () => properties.some(({ flags }) => flags & ts.SymbolFlags.Method)
      if (symbol && (symbol.flags & ts.SymbolFlags.Class || (isBuiltIn && hasMethods()))) {
        const fix = `${USE_DATA} A parameter can also be sent as an id, through TypertLookupMap.`
        throw createEmitError(`an instance of ${symbol.name}`, typeLocation, fix)
      }
    }
    const [index, ...others] = checker.getIndexInfosOfType(type)
    if (others.length) throw createEmitError('several index signatures', typeLocation, 'Keep one.')
    if (!index && !properties.length) {
      throw createEmitError(
        'the empty type {}',
        typeLocation,
        'It allows nearly every value. Use Record<string, never>.',
      )
    }
    return {
      kind: 'object',
      fields: properties.map((property) => this.readField(property, typeLocation)),
      index: index && {
        key: this.read(index.keyType, appendPathSegment(typeLocation, '[key]')),
        value: this.read(index.valueType, appendPathSegment(typeLocation, `[${this.printType(index.keyType)}]`)),
        readonly: index.isReadonly,
      },
    }
  }

  private readField(property: Sync.Symbol, outer: TypeLocation): Field {
    const { checker, ts } = this.analysis
    const { name } = property
    const segment = isSymbolKey(property) ? `[${name.split('@')[1]}]` : `.${name}`
    const typeLocation = {
      ...appendPathSegment(outer, segment),
      getNode: () => this.findUserDeclaration(property) ?? outer.getNode(),
    }
    if (isSymbolKey(property)) throw createEmitError('a symbol key', typeLocation, 'Use a string.')
    if (name === '__proto__') throw createEmitError('a property named __proto__', typeLocation, 'Rename it.')
    const type = checker.getNonMissingTypeOfSymbol(property)
    const optional = (property.flags & ts.SymbolFlags.Optional) !== 0
    if (!optional && this.hasUndefined(type)) {
      throw createEmitError(
        'undefined in a required property',
        typeLocation,
        'JSON would drop it. Make it optional, or use null.',
      )
    }
    return { name, shape: this.read(type, typeLocation), optional, readonly: checker.isReadonlySymbol(property) }
  }

  /** Queries the compiler type, since a shape in a cycle may not be populated yet. */
  private hasUndefined(type: Sync.Type): boolean {
    const members = type.isUnionType() ? type.getTypes() : [type]
    return members.some(({ flags }) => flags & this.analysis.ts.TypeFlags.VoidLike)
  }

  /** Skips declarations in the compiler's default library, which are not useful as error locations. */
  private findUserDeclaration(property: Sync.Symbol): Node | undefined {
    const node = property.declarations[0]?.resolve()
    return node && !this.analysis.program.isSourceFileDefaultLibrary(node.getSourceFile()) ? node : undefined
  }

  private getTypeName(type: Sync.Type): string | undefined {
    const { ObjectFlags, TypeFlags } = this.analysis.ts
    if (!(type.flags & TypeFlags.StructuredType)) return undefined
    const alias = type.getAliasSymbol()
    if (alias) return type.getAliasTypeArguments().length ? undefined : alias.name
    return type.isObjectType() && type.objectFlags & ObjectFlags.Interface ? type.getSymbol()?.name : undefined
  }

  private printType(type: Sync.Type): string {
    return this.analysis.checker.typeToString(type, undefined, this.analysis.ts.TypeFormatFlags.NoTruncation)
  }
}

function readLiteral(value: Literal, typeLocation: TypeLocation): Structure {
  if (typeof value !== 'number' || Number.isFinite(value)) return { kind: 'literal', value }
  throw createEmitError('a number that is not finite', typeLocation, 'Use null.')
}

const appendPathSegment = (typeLocation: TypeLocation, segment: string): TypeLocation => ({
  ...typeLocation,
  path: typeLocation.path + segment,
  depth: typeLocation.depth + 1,
})

/** The compiler escapes a symbol key as `__@<name>@<id>`. */
const isSymbolKey = ({ escapedName }: Sync.Symbol) => String(escapedName).startsWith('__@')
