import { useEffect, useState } from 'react'

/** Returns a prefix of `items` that grows by `step` per event-loop task, to limit the mounting work in each task. */
export function useIncrementalItems<Item>(items: readonly Item[], step: number, initialCount = step): readonly Item[] {
  const [count, setCount] = useState(initialCount)
  // Keep `count` above `items.length`, so that an appended item renders without delay.
  const needsMoreItems = count < items.length + 2
  useEffect(() => {
    if (!needsMoreItems) return
    const timer = setTimeout(() => setCount(count + step))
    return () => clearTimeout(timer)
  }, [needsMoreItems, count, step])
  return items.slice(0, count)
}
