import { CodedError } from '@dsh/util'
import type { SourceLocation } from './model.ts'

/** Reports a construct that cannot be represented exactly. It fails the build. */
export class TypertEmitError extends CodedError<'TYPERT_EMIT'> {
  readonly file: string
  readonly line: number

  /** `path` leads from the method to the construct. */
  constructor(
    readonly construct: string,
    readonly path: string,
    { file, line }: SourceLocation,
    fix: string,
  ) {
    super('TYPERT_EMIT', `${file}:${line}: Typert cannot represent ${construct} at ${path}. ${fix}`)
    this.file = file
    this.line = line
  }
}
