// The intermediate representation between the analyser and the emitters. Recursive types form cycles of shapes.

export type Literal = string | number | boolean | null

export interface Field {
  name: string
  shape: Shape
  optional: boolean
  readonly: boolean
}

export interface ObjectShape {
  kind: 'object'
  fields: Field[]
  index?: { key: Shape; value: Shape; readonly: boolean }
}

export type Structure =
  | { kind: 'string' | 'number' | 'undefined' | 'never' }
  | { kind: 'literal'; value: Literal }
  /** A template literal type, whose placeholders are interleaved with `texts`. */
  | { kind: 'template'; texts: readonly string[]; placeholders: ('string' | 'number')[] }
  /** A primitive with compile-time-only brand properties. */
  | { kind: 'brand'; base: Shape; marks: string[] }
  | { kind: 'array'; item: Shape; readonly: boolean }
  | { kind: 'tuple'; items: { shape: Shape; optional: boolean }[]; rest?: Shape; readonly: boolean }
  | { kind: 'union'; members: Shape[] }
  | ObjectShape

/** `name` is that of the interface or alias, if there is one. */
export type Shape = Structure & { name?: string }

export interface Parameter {
  name: string
  wire: string
  optional: boolean
  lookup?: string
  shape: Shape
}

export interface Method {
  service: string
  namespace: string
  method: string
  implementation: string
  scope?: Parameter
  parameters: Parameter[]
  isCancellable: boolean
  result: Shape
  location: SourceLocation
}

export interface SourceLocation {
  file: string
  line: number
}

export const getMembers = (shape: Shape): Shape[] => (shape.kind === 'union' ? shape.members : [shape])

export const allowsUndefined = (shape: Shape): boolean => getMembers(shape).some(({ kind }) => kind === 'undefined')

/** Compares strings independently of the locale. */
export const compareStrings = (a: string, b: string): number => Number(a > b) - Number(a < b)
