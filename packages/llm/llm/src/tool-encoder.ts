import type { ToolSchema } from './stream.ts'
import { toWireJson } from './wire-json.ts'

const EMPTY_BUFFER = Buffer.alloc(0)

/** Serialises the `tools` field of a request body. The buffer of a frozen list is cached. */
export class ToolEncoder {
  private readonly encoded = new WeakMap<readonly ToolSchema[], Buffer>()
  private readonly toWireTool: (tool: ToolSchema) => object

  constructor(toWireTool: (tool: ToolSchema) => object) {
    this.toWireTool = toWireTool
  }

  encode(tools: readonly ToolSchema[] | undefined): Buffer {
    if (!tools?.length) return EMPTY_BUFFER
    const bytes = this.encoded.get(tools) ?? Buffer.from(`,"tools":${toWireJson(tools.map(this.toWireTool))}`)
    if (Object.isFrozen(tools)) this.encoded.set(tools, bytes)
    return bytes
  }
}
