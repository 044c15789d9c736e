import { toSingleLine } from '@dsh/util'
import type { Scalar } from 'yaml'
import { EXPRESSION_TAG, isExpression } from './expression.ts'
import { FIELDS, type Fields, type Row } from './row.ts'

const STYLE = { lineWidth: 0, singleQuote: true }

/** Serializes `rows` as YAML, with a comment wherever the origin changes. Expressions are not evaluated. */
export async function dumpRows(rows: readonly Row[]): Promise<string> {
  const { Document, Scalar, YAMLSeq } = await import('yaml')
  const document = new Document(null, { customTags: [EXPRESSION_TAG], aliasDuplicateObjects: false })
  const tagExpression = createExpressionReplacer(Scalar)

  const createRowSequence = (siblings: readonly Row[], lastOrigin?: string) => {
    const list = new YAMLSeq()
    for (const row of siblings) {
      const origin = formatOrigin(row)
      const fields = Object.fromEntries(Object.keys(FIELDS).map((key) => [key, row.fields[key as keyof Fields]]))
      if (row.children) fields.config = createRowSequence(row.children, origin)
      const node = document.createNode(fields, tagExpression, { aliasDuplicateObjects: false })
      if (origin !== lastOrigin) node.commentBefore = ` == ${origin}`
      lastOrigin = origin
      list.add(node)
    }
    return list
  }
  document.contents = createRowSequence(rows) as never
  return document.toString(STYLE)
}

/** Serializes `value` in patch syntax. */
export async function dumpValue(value: unknown): Promise<string> {
  const { Scalar, stringify } = await import('yaml')
  return stringify(value, createExpressionReplacer(Scalar), {
    ...STYLE,
    customTags: [EXPRESSION_TAG],
    aliasDuplicateObjects: false,
  })
}

function createExpressionReplacer(Node: typeof Scalar): (key: unknown, value: unknown) => unknown {
  return (_key, value) =>
    isExpression(value) ? Object.assign(new Node(value['!!js']), { tag: EXPRESSION_TAG.tag }) : value
}

function formatOrigin({ layers: [first, ...patchLayers] }: Row): string {
  return toSingleLine(patchLayers.length ? `${first}, patched by ${patchLayers.join(', ')}` : first!, Infinity)
}
