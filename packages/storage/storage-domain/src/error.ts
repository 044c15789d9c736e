import { CodedError } from '@dsh/util'

export type DomainErrorCode = 'already-open' | 'facet-unsupported' | 'invalid-record' | 'missing-key' | 'closed'

export interface RecordAddress {
  table: string
  key: string
}

/** Backend errors propagate unchanged, so callers may also receive a `StorageError`. */
export class DomainError extends CodedError<DomainErrorCode> {
  /** The record that caused the error. `table` and `key` are empty for the global value. */
  readonly detail: RecordAddress | undefined

  constructor(code: DomainErrorCode, message: string, options: ErrorOptions & { detail?: RecordAddress } = {}) {
    super(code, message, options)
    this.detail = options.detail
  }
}
