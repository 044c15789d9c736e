import { ConfigError, readText } from '@dsh/boot'
import { replaceFile, withLock } from '@dsh/files'
import type * as z from 'zod'

const MAX_FILE_MIB = 16

/** A JSON file in `$DSH_HOME` that several processes share. */
export class StateFile<State> {
  readonly path: string
  private readonly schema: z.ZodType<State>
  private cached: { text: string; state: State } | undefined

  constructor(path: string, schema: z.ZodType<State>) {
    this.path = path
    this.schema = schema
  }

  /** The result is shared, and must not be modified. */
  read(): State {
    const text = readText(this.path, MAX_FILE_MIB) ?? '{}'
    try {
      if (this.cached?.text !== text) this.cached = { text, state: this.schema.parse(JSON.parse(text)) }
      return this.cached.state
    } catch (cause) {
      throw new ConfigError({ location: this.path, message: 'the file is corrupt', fix: 'Fix or delete it.', cause })
    }
  }

  update(mutate: (state: State) => void): Promise<void> {
    return withLock(this.path, () => {
      const state = structuredClone(this.read())
      mutate(state)
      replaceFile(this.path, `${JSON.stringify(state, null, 2)}\n`)
    })
  }
}
