import { CodedError } from '@dsh/util'

export type StorageErrorCode =
  | 'backend-not-found'
  | 'form-not-mounted'
  | 'duplicate-backend'
  | 'duplicate-mount'
  | 'version-mismatch'
  | 'malformed-medium'
  | 'closed'

export class StorageError extends CodedError<StorageErrorCode> {}

export function createVersionMismatchError(unit: string, stored: number, expected: number): StorageError {
  const fix =
    stored > expected ? 'Update the plugin that owns it, and restart dsh.' : 'No migration to that version is defined.'
  return new StorageError('version-mismatch', `"${unit}" is stored in version ${stored}, not ${expected}. ${fix}`)
}

/** Further writes would split the data between the old and new locations. */
export function createUnitRemovedError(unit: string): StorageError {
  return new StorageError('closed', `"${unit}" was moved or removed while it was open. Restart dsh.`)
}
