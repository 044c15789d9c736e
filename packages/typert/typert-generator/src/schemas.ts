import { printHelpers } from './helpers.ts'
import { allowsUndefined, type Field, type ObjectShape, type Shape } from './model.ts'
import { findDiscriminant, isJson, addSiblingFields } from './unions.ts'

const toLiteral = JSON.stringify

/** Prints shapes as `zod/mini` schemas. Equal schemas share one constant. */
export class SchemaPrinter {
  private readonly constants = new Map<string, string>()
  private readonly printed = new Map<Shape, string>()
  /** Shapes being printed, each with the name of its forward reference if a cycle requires one. */
  private readonly inProgress = new Map<Shape, string | undefined>()
  private readonly forwards: string[] = []
  private readonly helpers = new Set<string>()

  /** The name of a constant that holds the shape's schema. */
  print(shape: Shape): string {
    const cached = this.printed.get(shape)
    if (cached) return cached
    if (this.inProgress.has(shape)) {
      if (!this.inProgress.get(shape)) this.inProgress.set(shape, `r${this.forwards.push('') - 1}`)
      return this.inProgress.get(shape)!
    }
    this.inProgress.set(shape, undefined)
    const name = this.defineConstant(this.printExpression(shape))
    const forward = this.inProgress.get(shape)
    if (forward)
      this.forwards[Number(forward.slice(1))] = `const ${forward} = ${this.useHelper('recur')}(() => ${name})`
    this.inProgress.delete(shape)
    this.printed.set(shape, name)
    return name
  }

  printOptional(shape: Shape): string {
    return allowsUndefined(shape) ? this.print(shape) : this.defineConstant(`z.optional(${this.print(shape)})`)
  }

  /** Returns the code that defines every name returned so far. */
  printDefinitions(): string {
    const constants = [...this.constants].map(([expression, name]) => `const ${name} = ${expression}`)
    return [...printHelpers(this.helpers), ...this.forwards, ...constants].join('\n')
  }

  private printExpression(shape: Shape): string {
    switch (shape.kind) {
      case 'literal':
        return `z.literal(${toLiteral(shape.value)})`
      case 'template':
        return `${this.useHelper('template')}(${toLiteral(shape.texts)}, ${toLiteral(shape.placeholders)})`
      case 'brand':
        return this.print(shape.base)
      case 'array':
        return `z.array(${this.print(shape.item)})`
      case 'tuple': {
        const items = shape.items.map((item) => this.printField(item))
        return `z.tuple([${items.join(', ')}]${shape.rest ? `, ${this.print(shape.rest)}` : ''})`
      }
      case 'object':
        return this.printObject(shape)
      case 'union':
        return isJson(shape) ? this.useHelper('json') : this.printUnion(shape.members)
      default:
        return `z.${shape.kind}()`
    }
  }

  private printObject({ fields, index }: ObjectShape): string {
    const shape = `{ ${fields.map((field) => `${toLiteral(field.name)}: ${this.printField(field)}`).join(', ')} }`
    if (!index) return `z.strictObject(${shape})`
    const parts = [this.printKeyPredicate(index.key), this.print(index.value), ...(fields.length ? [shape] : [])]
    return `${this.useHelper('record')}(${parts.join(', ')})`
  }

  private printKeyPredicate(key: Shape): string {
    if (key.kind === 'brand') return this.printKeyPredicate(key.base)
    if (key.kind === 'string') return '() => true'
    if (key.kind === 'number') return '(key) => String(Number(key)) === key'
    return `(key) => ${this.print(key)}.safeParse(key).success`
  }

  /** With `exactOptionalPropertyTypes`, an optional property does not necessarily allow `undefined`. */
  private printField({ shape, optional }: Pick<Field, 'shape' | 'optional'>): string {
    const name = this.print(shape)
    if (!optional) return name
    if (!allowsUndefined(shape)) return this.defineConstant(`z.exactOptional(${name})`)
    return shape.kind === 'union' && this.printed.has(shape) ? name : this.defineConstant(`z.optional(${name})`)
  }

  private printUnion(members: readonly Shape[]): string {
    const values = members.flatMap((member) => (member.kind === 'literal' ? [member.value] : []))
    const objects = members.filter((member) => member.kind === 'object')
    const others = members.filter(({ kind }) => !['literal', 'object', 'undefined'].includes(kind))
    const key = findDiscriminant(objects)
    // Zod needs each member's fields to discriminate, so a member is never a forward reference.
    const variants = objects.map((member) => {
      if (key !== undefined) return this.defineConstant(this.printObject(member))
      const widened = addSiblingFields(member, objects)
      return widened === member ? this.print(member) : this.defineConstant(this.printObject(widened))
    })
    const options = [
      ...(values.length ? [`z.literal(${toLiteral(values)})`] : []),
      ...others.map((member) => this.print(member)),
      ...(key === undefined ? variants : [`z.discriminatedUnion(${toLiteral(key)}, [${variants.join(', ')}])`]),
    ]
    const union = options.length > 1 ? `z.union([${options.join(', ')}])` : (options[0] ?? 'z.never()')
    return members.some(({ kind }) => kind === 'undefined') ? `z.optional(${union})` : union
  }

  private defineConstant(expression: string): string {
    if (/^\w+$/.test(expression)) return expression
    if (!this.constants.has(expression)) this.constants.set(expression, `s${this.constants.size}`)
    return this.constants.get(expression)!
  }

  private useHelper(helper: string): string {
    this.helpers.add(helper)
    return helper
  }
}
