import { isRecord, mayContainRawInteger, parseExactJson } from '@dsh/util'
import * as z from 'zod'

/** The SDK reads messages with `JSON.parse`, which rounds 64-bit integers, so `result` also passes through it as text. */
const RESULT_TEXT_KEY = 'dsh/resultText'

/** Any result, with exact integers. It is looser than the SDK's schemas, under which one bad item rejects a list. */
export const AnyResult = z.preprocess((result) => {
  const text = isRecord(result) && result[RESULT_TEXT_KEY]
  return typeof text === 'string' ? parseExactJson(text) : result
}, z.looseObject({}))

/** Adds the text from which `AnyResult` restores exact integers to `json`, a JSON-RPC message or batch. */
export function attachResultText(json: string): string {
  if (!mayContainRawInteger(json)) return json
  try {
    const payload = parseExactJson(json)
    for (const message of [payload].flat()) {
      if (isRecord(message) && isRecord(message.result))
        message.result[RESULT_TEXT_KEY] = JSON.stringify(message.result)
    }
    return JSON.stringify(payload)
  } catch {
    // The SDK reports invalid JSON.
    return json
  }
}
