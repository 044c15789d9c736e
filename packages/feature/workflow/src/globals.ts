/** The source of a script's globals. Usage errors are reported to dsh, which aborts the run, bypassing `catch`. */
export const createGlobalsSource = (args: unknown, maxItems: number): string => `(call) => {
  let current
  const isFunction = (value) => typeof value === 'function'
  const reportUsageError = (message) => call('misuse', message)

  function mapItems(name, items, callback) {
    if (items.length > ${maxItems}) return reportUsageError(name + '() takes at most ${maxItems} items')
    return Promise.all(items.map(async (item, index) => {
      try {
        return (await callback(item, index)) ?? null
      } catch (error) {
        console.log('[Item ' + index + ' of ' + name + '() failed: ' + error + ']')
        return null
      }
    }))
  }

  return {
    args: JSON.parse(${JSON.stringify(JSON.stringify(args ?? {}))}),
    log: console.log,
    phase: (title) => void (current = String(title)),

    async agent(prompt, options) {
      const { value = null, note } = await call('agent', { prompt, options: options ?? {}, phase: current })
      if (note) console.log(note)
      return value
    },

    parallel(thunks) {
      if (!Array.isArray(thunks) || !thunks.every(isFunction))
        return reportUsageError('parallel() takes an array of functions, such as [() => agent("…")]')
      return mapItems('parallel', thunks, (thunk) => thunk())
    },

    pipeline(items, ...stages) {
      if (!Array.isArray(items) || !stages.length || !stages.every(isFunction))
        return reportUsageError('pipeline() takes an array, then one function for each stage')
      return mapItems('pipeline', items, async (item, index) => {
        let value = item
        for (const stage of stages) if ((value = await stage(value, item, index)) === null) break
        return value
      })
    },
  }
}`
