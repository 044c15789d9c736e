import { type ReactNode, type RefObject, useEffect, useRef, useState } from 'react'

const KEEP_MARGIN = 3000

interface NearbyProps {
  className: string
  /** The estimated height in pixels. If set, `children` are not mounted until they are near the viewport. */
  firstHeight?: number
  children: ReactNode
}

/** Replaces `children` with an empty placeholder of the same height while they are far from the viewport. */
export function Nearby({ className, firstHeight, children }: NearbyProps): ReactNode {
  const element = useRef<HTMLDivElement>(null)
  const [height, setHeight] = useState(firstHeight)
  useNearness(element, KEEP_MARGIN, (isNear) =>
    setHeight(isNear ? undefined : (height ?? element.current?.getBoundingClientRect().height)),
  )
  return (
    <div ref={element} className={className} style={{ height }}>
      {height === undefined && children}
    </div>
  )
}

/** Calls `report` when `target` enters or leaves the viewport of its `[data-scroller]`, extended by `margin` pixels. */
export function useNearness(
  target: RefObject<HTMLElement | null>,
  margin: number,
  report: (isNear: boolean) => void,
): void {
  const latest = useRef(report)
  latest.current = report
  useEffect(() => {
    const observer = new IntersectionObserver((entries) => latest.current(entries.at(-1)!.isIntersecting), {
      root: target.current!.closest('[data-scroller]'),
      rootMargin: `${margin}px 0px`,
    })
    observer.observe(target.current!)
    return () => observer.disconnect()
  }, [target, margin])
}
