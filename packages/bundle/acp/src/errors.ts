import { RequestError } from '@agentclientprotocol/sdk'
import { getErrorCode, getErrorMessage } from '@dsh/util'

const INVALID_PARAMS = -32602
const INTERNAL_ERROR = -32603
const AUTH_REQUIRED = -32000
const NOT_FOUND = -32002

const PROTOCOL_CODES = new Map([
  ['MISSING_CREDENTIAL', AUTH_REQUIRED],
  ['AUTH', AUTH_REQUIRED],
  ['SESSION_NOT_FOUND', NOT_FOUND],
  ['INVALID_IMAGE', INVALID_PARAMS],
  ['EMPTY_PROMPT', INVALID_PARAMS],
  ['NOT_TEXT', INVALID_PARAMS],
  ['TOO_LARGE', INVALID_PARAMS],
  ['ROW_OFF', INVALID_PARAMS],
  ['WORKSPACE_MISSING', INVALID_PARAMS],
])

export const createInvalidParamsError = (message: string): RequestError => new RequestError(INVALID_PARAMS, message)

/** Editors show an error's message, where the SDK would put only "Internal error". */
export function toRequestError(error: unknown): RequestError {
  if (error instanceof RequestError) return error
  const code = getErrorCode(error)
  const message = getErrorMessage(error)
  return new RequestError(PROTOCOL_CODES.get(code ?? '') ?? INTERNAL_ERROR, message, code && { code })
}
