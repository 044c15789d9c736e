// Analysis of union types: JSON detection, discriminants and excess property rules.
import { type Field, type Literal, getMembers, type ObjectShape, type Shape } from './model.ts'

/** Whether `shape` is structurally the union of all JSON values. */
export function isJson(shape: Shape): boolean {
  const parts = getMembers(shape).map((member) => {
    if (member.kind === 'literal') return JSON.stringify(member.value)
    if (member.kind === 'array') return member.item === shape ? 'array' : 'other'
    if (member.kind !== 'object') return member.kind
    return !member.fields.length && member.index?.key.kind === 'string' && member.index.value === shape
      ? 'record'
      : 'other'
  })
  return parts.sort().join() === 'array,false,null,number,record,string,true'
}

/** Finds a required field whose literal value uniquely identifies each member. */
export function findDiscriminant(members: readonly ObjectShape[]): string | undefined {
  if (members.length < 2 || members.some(({ index }) => index)) return undefined
  return members[0]!.fields.find(({ name }) => {
    const values = members.flatMap((member) => {
      const field = findField(member, name)
      return (field && !field.optional && getUnitValues(field)) || [undefined]
    })
    return !values.includes(undefined) && new Set(values).size === values.length
  })?.name
}

/** The compiler allows `member` to have the fields of every other member that no literal distinguishes from it. */
export function addSiblingFields(member: ObjectShape, members: readonly ObjectShape[]): ObjectShape {
  const siblings = members.filter((other) => other !== member && !areDisjoint(member, other))
  const siblingShapes = new Map<string, Shape[]>()
  for (const { name, shape } of siblings.flatMap(({ fields }) => fields)) {
    if (!findField(member, name)) siblingShapes.set(name, [...(siblingShapes.get(name) ?? []), shape])
  }
  const extra = [...siblingShapes].map(([name, shapes]): Field => {
    const shape: Shape = { kind: 'union', members: [...new Set(shapes), { kind: 'undefined' }] }
    return { name, shape, optional: true, readonly: false }
  })
  return extra.length ? { ...member, fields: [...member.fields, ...extra] } : member
}

function areDisjoint(a: ObjectShape, b: ObjectShape): boolean {
  return a.fields.some((field) => {
    const other = findField(b, field.name)
    const [leftValues, rightValues] = [getUnitValues(field), other && getUnitValues(other)]
    return leftValues && rightValues && !leftValues.some((value) => rightValues.includes(value))
  })
}

const findField = ({ fields }: ObjectShape, name: string) => fields.find((field) => field.name === name)

/** Every value of a field, if each is a literal or `undefined`. */
function getUnitValues({ shape }: Field): (Literal | undefined)[] | undefined {
  const members = getMembers(shape)
  if (members.some(({ kind }) => kind !== 'literal' && kind !== 'undefined')) return undefined
  return members.map((member) => (member.kind === 'literal' ? member.value : undefined))
}
