import type { ObjectShape, Shape } from './model.ts'

const toLiteral = JSON.stringify
/** Names that the declarations around these types use. */
const RESERVED_NAMES = ['AbortSignal', 'Promise', 'RemoteContribution', 'RemoteResult', 'TypertRemoteMap']

/** Prints shapes as standalone types: importing the host's would merge its services into the client's `Context`. */
export class TypePrinter {
  private readonly names = new Map<Shape, string>()
  private readonly usedNames = new Set(RESERVED_NAMES)
  private readonly inProgress = new Set<Shape>()
  private readonly aliases: string[] = []

  print(shape: Shape): string {
    const cached = this.names.get(shape)
    if (cached) return cached
    // A recursive type needs a name even if it is anonymous in the host.
    if (this.inProgress.has(shape)) return this.assignName(shape)
    if (shape.name) this.assignName(shape)
    this.inProgress.add(shape)
    const text = this.printStructure(shape)
    this.inProgress.delete(shape)
    const name = this.names.get(shape)
    if (name) this.aliases.push(`export type ${name} = ${text}`)
    return name ?? text
  }

  printDefinitions(): string {
    return this.aliases.join('\n')
  }

  private printStructure(shape: Shape): string {
    switch (shape.kind) {
      case 'literal':
        return toLiteral(shape.value)
      case 'template': {
        const texts = shape.texts.map((text) => toLiteral(text).slice(1, -1).replaceAll(/[`$]/g, '\\$&'))
        return `\`${texts.map((text, index) => (index ? `\${${shape.placeholders[index - 1]}}${text}` : text)).join('')}\``
      }
      case 'brand':
        return `${this.print(shape.base)} & { ${shape.marks.join('; ')} }`
      case 'array':
        return `${getReadonlyPrefix(shape)}${this.printOperand(shape.item)}[]`
      case 'tuple': {
        const items = shape.items.map((item) => this.printOperand(item.shape) + (item.optional ? '?' : ''))
        if (shape.rest) items.push(`...${this.printOperand(shape.rest)}[]`)
        return `${getReadonlyPrefix(shape)}[${items.join(', ')}]`
      }
      case 'union':
        return shape.members.map((member) => this.print(member)).join(' | ') || 'never'
      case 'object':
        return this.printObject(shape)
      default:
        return shape.kind
    }
  }

  private printObject({ fields, index }: ObjectShape): string {
    const members = fields.map((field) => {
      return `${getReadonlyPrefix(field)}${toLiteral(field.name)}${field.optional ? '?' : ''}: ${this.print(field.shape)}`
    })
    const parts = members.length ? [members.join('; ')] : []
    if (index) parts.push(`${getReadonlyPrefix(index)}[key: ${this.print(index.key)}]: ${this.print(index.value)}`)
    return parts.map((part) => `{ ${part} }`).join(' & ')
  }

  private printOperand(shape: Shape): string {
    const text = this.print(shape)
    return /^\w+$/.test(text) ? text : `(${text})`
  }

  private assignName(shape: Shape): string {
    const stem = shape.name && shape.name !== 'default' ? shape.name : 'Type'
    let name = stem
    for (let count = 2; this.usedNames.has(name); count++) name = `${stem}${count}`
    this.usedNames.add(name)
    this.names.set(shape, name)
    return name
  }
}

const getReadonlyPrefix = ({ readonly }: { readonly: boolean }) => (readonly ? 'readonly ' : '')
