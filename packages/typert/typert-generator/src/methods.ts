import type * as Ast from 'typescript/ast'
import type * as Sync from 'typescript/sync'
import { type Analysis, getSourceLocation } from './compiler.ts'
import type { Method, Parameter } from './model.ts'
import { createEmitError, ShapeReader, type TypeLocation } from './shapes.ts'

/** A name is used as a URL segment and as an object property. */
const NAME = /^[A-Za-z][\w-]*$/

interface Lookup {
  key: string
  host: Sync.Type
  id: Sync.Type
}

interface Mark {
  member: Ast.Node
  alias?: string
  scope?: string
}

const createTypeLocation = (node: Ast.Node, path: string): TypeLocation => ({ path, getNode: () => node, depth: 0 })

/** Finds the `@Remote` methods of a program. Decorators and services are matched by name and shape, not by module. */
export class MethodReader {
  private readonly shapes: ShapeReader

  constructor(private readonly analysis: Analysis) {
    this.shapes = new ShapeReader(analysis)
  }

  read(source: Ast.SourceFile): Method[] {
    return this.findMarks(source).map((mark) => this.readMethod(mark))
  }

  findMarks(root: Ast.Node): Mark[] {
    const marks: Mark[] = []
    const visitNode = (node: Ast.Node): void => {
      if (this.analysis.ast.isDecorator(node)) marks.push(...this.readMark(node))
      node.forEachChild(visitNode)
    }
    visitNode(root)
    return marks
  }

  private readMark({ expression, parent: member }: Ast.Decorator): Mark[] {
    const { ast, checker, ts } = this.analysis
    const [callee, args] = ast.isCallExpression(expression)
      ? [expression.expression, expression.arguments]
      : [expression]
    const local = checker.getSymbolAtLocation(callee)
    const symbol = local && local.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(local) : local
    // A decorator with an unresolved import must cause an error, not a package with no methods.
    const name = symbol && !checker.isUnknownSymbol(symbol) ? symbol.name : callee.getText()
    if (name !== 'Remote' && name !== 'RemoteScope') return []
    const texts = (args ?? []).map((arg) =>
      this.readStringLiteral(checker.getTypeAtLocation(arg), createTypeLocation(arg, `@${name}`)),
    )
    return [name === 'Remote' ? { member, alias: texts[0] } : { member, scope: texts[0], alias: texts[1] }]
  }

  private readMethod({ member, alias, scope }: Mark): Method {
    const { ast, checker, ts } = this.analysis
    const owner = member.parent as Ast.ClassDeclaration
    const implementation = (member as Ast.MethodDeclaration).name?.getText() ?? ''
    const typeLocation = createTypeLocation(member, `${owner.name?.text ?? 'class'}.${implementation}`)
    if (!ast.isMethodDeclaration(member))
      throw createEmitError('a member that is not a method', typeLocation, 'Make it a method.')
    const nonPublicModifiers = [
      ast.SyntaxKind.PrivateKeyword,
      ast.SyntaxKind.ProtectedKeyword,
      ast.SyntaxKind.StaticKeyword,
    ]
    if (!ast.isIdentifier(member.name) || member.modifiers?.some(({ kind }) => nonPublicModifiers.includes(kind))) {
      throw createEmitError(
        'a method that is not public',
        typeLocation,
        'Make it a public instance method with a plain name.',
      )
    }
    if (member.typeParameters?.length) throw createEmitError('a generic method', typeLocation, 'Use concrete types.')
    if (checker.isImplementationOfOverload(member))
      throw createEmitError('an overloaded method', typeLocation, 'Take a union.')

    const instance = checker.getDeclaredTypeOfSymbol(checker.getSymbolOfDeclaration(owner))
    const binding = checker.getTypeOfPropertyOfType(instance, 'typertRemote')
    if (!binding)
      throw createEmitError('a method outside a remote service', typeLocation, 'Extend TypertRemoteService.')
    const { service, namespace } = this.readServiceKeys(owner, instance, typeLocation)
    const method = alias ?? implementation
    // Cordis would treat an object with `then` as a promise, and the other names are members of `ctx.remote`.
    const reserved = method === 'then' ? method : ['ctx', 'name', 'send', 'then'].find((name) => name === namespace)
    const invalidName = reserved ?? [namespace, method].find((name) => !NAME.test(name) || name in Object.prototype)
    if (invalidName !== undefined)
      throw createEmitError(
        `the name "${invalidName}"`,
        typeLocation,
        'Choose another, of letters, digits, "_" and "-".',
      )

    const lookups = this.readLookups(binding)
    const last = member.parameters.at(-1)
    const isCancellable = last?.name.getText() === 'signal' && this.isSignal(last)
    const data = isCancellable ? member.parameters.slice(0, -1) : [...member.parameters]
    const parameters = data.map((node) => this.readParameter(node, lookups, typeLocation))
    const receiver = scope === undefined ? undefined : this.readScope(scope, lookups, typeLocation)
    const wires = [receiver ?? [], parameters].flat().map(({ wire }) => wire)
    const duplicate = wires.find((wire, index) => wires.indexOf(wire) !== index)
    if (duplicate) throw createEmitError(`two parameters sent as "${duplicate}"`, typeLocation, 'Rename one.')

    const [signature] = checker.getSignaturesOfType(checker.getTypeAtLocation(member), ts.SignatureKind.Call)
    const returned = signature!.getReturnType()
    const result = this.shapes.read(checker.getAwaitedType(returned) ?? returned, {
      ...typeLocation,
      getNode: () => member.type ?? member.name,
      path: `${typeLocation.path}(): result`,
    })
    const location = getSourceLocation(member)
    return { service, namespace, method, implementation, scope: receiver, parameters, isCancellable, result, location }
  }

  private readParameter(node: Ast.ParameterDeclaration, lookups: Lookup[], method: TypeLocation): Parameter {
    const { ast, checker } = this.analysis
    const name = node.name.getText()
    const typeLocation = createTypeLocation(node, `${method.path}(): ${name}`)
    const hint = 'Use a plainly named parameter, which may be optional.'
    if (node.dotDotDotToken) throw createEmitError('a rest parameter', typeLocation, hint)
    if (node.initializer) throw createEmitError('a default value', typeLocation, hint)
    if (!ast.isIdentifier(node.name)) throw createEmitError('a destructured parameter', typeLocation, hint)
    if (name === 'this') throw createEmitError('a this parameter', typeLocation, 'Remove it.')
    if (this.isSignal(node))
      throw createEmitError('an AbortSignal', typeLocation, 'Make it the last parameter, named "signal".')

    const type = checker.getTypeOfSymbol(checker.getSymbolOfDeclaration(node))
    const optional = Boolean(node.questionToken)
    const lookup = lookups.find(({ host }) => host.id === (optional ? type.getNonNullableType() : type).id)
    if (!lookup) return { name, wire: name, optional, shape: this.shapes.read(type, typeLocation) }
    return { name, wire: `${name}Id`, optional, lookup: lookup.key, shape: this.shapes.read(lookup.id, typeLocation) }
  }

  private readScope(key: string, lookups: Lookup[], typeLocation: TypeLocation): Parameter {
    const lookup = lookups.find((candidate) => candidate.key === key)
    if (!lookup?.host.getProperty('ctx')) {
      throw createEmitError(
        `the scope "${key}"`,
        typeLocation,
        'Name a key of TypertLookupMap whose host object has a ctx.',
      )
    }
    return {
      name: key,
      wire: `${key}Id`,
      optional: false,
      lookup: key,
      shape: this.shapes.read(lookup.id, typeLocation),
    }
  }

  /** Reads `super(ctx, key, { namespace })` in the class, or in the nearest base that has a constructor. */
  private readServiceKeys(
    owner: Ast.ClassDeclaration,
    instance: Sync.Type,
    typeLocation: TypeLocation,
  ): { service: string; namespace: string } {
    const { ast, checker } = this.analysis
    const statements = owner.members
      .filter(ast.isConstructorDeclaration)
      .flatMap(({ body }) => [...((body as Ast.Block | undefined)?.statements ?? [])])
    const call = statements
      .flatMap((statement) => (ast.isExpressionStatement(statement) ? statement.expression : []))
      .filter(ast.isCallExpression)
      .find(({ expression }) => expression.kind === ast.SyntaxKind.SuperKeyword)
    const [, key, options] = call?.arguments ?? []
    const base = instance.getBaseTypes()?.[0]?.getSymbol()
    const declaration = base?.name === 'TypertRemoteService' ? undefined : base?.valueDeclaration?.resolve()
    if (base && declaration && ast.isClassDeclaration(declaration) && !this.isKey(key)) {
      return this.readServiceKeys(declaration, checker.getDeclaredTypeOfSymbol(base), typeLocation)
    }
    if (!key)
      throw createEmitError(
        'a service with no key',
        typeLocation,
        "Give it a constructor that calls super(ctx, '<key>').",
      )

    const keyLocation = createTypeLocation(key, typeLocation.path)
    const service = this.readStringLiteral(checker.getTypeAtLocation(key), keyLocation)
    if (!options) return { service, namespace: service }
    const [property] = ast.isObjectLiteralExpression(options) ? options.properties : []
    const value = property && ast.isPropertyAssignment(property) ? property.initializer : options
    return { service, namespace: this.readStringLiteral(checker.getTypeAtLocation(value), keyLocation) }
  }

  private readLookups(binding: Sync.Type): Lookup[] {
    const { checker } = this.analysis
    const map = checker.getTypeOfPropertyOfType(binding, 'lookups')?.getNonNullableType()
    return (map?.getProperties() ?? []).flatMap((entry) => {
      const [host, id] = ['host', 'id'].map((part) =>
        checker.getTypeOfPropertyOfType(checker.getTypeOfSymbol(entry), part),
      )
      return host && id ? { key: entry.name, host, id } : []
    })
  }

  private isKey(node: Ast.Node | undefined): boolean {
    return node !== undefined && this.analysis.checker.getTypeAtLocation(node).isStringLiteralType()
  }

  private isSignal(node: Ast.ParameterDeclaration): boolean {
    return this.analysis.checker.getTypeAtLocation(node).getNonNullableType().getSymbol()?.name === 'AbortSignal'
  }

  private readStringLiteral(type: Sync.Type, typeLocation: TypeLocation): string {
    if (type.isStringLiteralType()) return type.value
    throw createEmitError('a name that is computed', typeLocation, 'Use a string literal.')
  }
}
