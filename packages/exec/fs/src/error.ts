import { CodedError } from '@dsh/util'

export class FsError extends CodedError<
  | 'FS_NOT_FOUND'
  | 'FS_NOT_REGULAR_FILE'
  | 'FS_NOT_DIRECTORY'
  | 'FS_NOT_TEXT'
  | 'FS_NOT_UTF8'
  | 'FS_TOO_LARGE'
  | 'FS_NOT_OBSERVED'
  | 'FS_STALE_VERSION'
  | 'FS_INVALID_EDIT'
  | 'FS_REDACTED_VALUE'
  | 'FS_EDIT_NOT_FOUND'
  | 'FS_AMBIGUOUS_EDIT'
  | 'FS_PERMISSION_DENIED'
  | 'FS_SANDBOX_DENIED'
  | 'FS_SEARCH_FAILED'
  | 'FS_IO_ERROR'
> {}

export function createNotFoundError(path: string): FsError {
  return new FsError('FS_NOT_FOUND', `${path} does not exist. Check the path, or find it with glob.`)
}

export function createNotRegularError(path: string, type: 'directory' | 'other'): FsError {
  const description =
    type === 'directory' ? 'a directory. List it with glob' : 'a pipe, socket or device, not a regular file'
  return new FsError('FS_NOT_REGULAR_FILE', `${path} is ${description}.`)
}

export function createNotObservedError(path: string): FsError {
  return new FsError('FS_NOT_OBSERVED', `${path} exists and has not been read. Read it, then try again.`)
}

export function createStaleError(path: string): FsError {
  return new FsError('FS_STALE_VERSION', `${path} has changed since it was read. Read it again, then try again.`)
}

export function createSizeError(path: string, maxBytes: number): FsError {
  const limit = maxBytes % 2 ** 20 ? `${maxBytes} bytes` : `${maxBytes / 2 ** 20} MiB`
  return new FsError('FS_TOO_LARGE', `${path} is over ${limit}. Use a command on it.`)
}

/** The length of the prefix that is inspected to detect a binary file. */
const SAMPLE_BYTES = 8192

export function assertText(start: Buffer, path: string): void {
  const isUtf16 = ['fffe', 'feff'].includes(start.toString('hex', 0, 2))
  if (isUtf16) throw new FsError('FS_NOT_TEXT', `${path} is UTF-16 text. Convert it to UTF-8 first, with iconv.`)
  if (start.subarray(0, SAMPLE_BYTES).includes(0)) {
    throw new FsError('FS_NOT_TEXT', `${path} is a binary file. Use a command that knows its format.`)
  }
}
