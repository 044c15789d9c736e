import { type RefObject, useLayoutEffect, useMemo, useRef, useState } from 'react'

const END_THRESHOLD_PX = 24

interface AutoScroll {
  isAutoScrolling: boolean
  scrollToEnd: () => void
}

/** Scrolls to the end when the only child of `scroller` grows, unless the user has scrolled up. */
export function useAutoScroll(scroller: RefObject<HTMLElement | null>): AutoScroll {
  const [isAutoScrolling, setAutoScrolling] = useState(true)
  const scrollToEndRef = useRef(() => {})
  useLayoutEffect(() => {
    const element = scroller.current!
    let isEnabled = true
    let lastTop = 0
    const setEnabled = (next: boolean): void => setAutoScrolling((isEnabled = next))
    const isAtEnd = (): boolean => element.scrollHeight - element.scrollTop - element.clientHeight < END_THRESHOLD_PX
    function onScroll(): void {
      if (isAtEnd()) setEnabled(true)
      else if (element.scrollTop < lastTop) setEnabled(false)
      lastTop = element.scrollTop
    }
    function onResize(): void {
      if (isEnabled) element.scrollTop = element.scrollHeight
      onScroll()
    }
    // Disable auto-scroll when the user expands a row, so that the row remains under the pointer.
    function onClick({ target }: Event): void {
      if ((target as Element).closest('[data-holds-scroll][aria-expanded=false]')) setEnabled(false)
    }
    scrollToEndRef.current = () => {
      setEnabled(true)
      onResize()
    }
    const controller = new AbortController()
    const observer = new ResizeObserver(onResize)
    observer.observe(element)
    observer.observe(element.firstElementChild!)
    element.addEventListener('scroll', onScroll, { signal: controller.signal })
    element.addEventListener('click', onClick, { signal: controller.signal })
    onResize()
    return () => {
      observer.disconnect()
      controller.abort()
    }
  }, [scroller])
  return { isAutoScrolling, scrollToEnd: () => scrollToEndRef.current() }
}

/** Preserves the scroll position when rows are prepended. Native scroll anchoring is inactive at `scrollTop` 0. */
export function useScrollAnchor(scroller: RefObject<HTMLElement | null>, firstIndex: number): void {
  // Measure during render, before React inserts the rows.
  const before = useMemo(() => {
    const anchor = scroller.current?.querySelector('.chat-row:not(:empty)')
    return anchor && { anchor, top: anchor.getBoundingClientRect().top }
  }, [scroller, firstIndex])
  useLayoutEffect(() => {
    if (!before?.anchor.isConnected) return
    const shift = before.anchor.getBoundingClientRect().top - before.top
    if (shift) scroller.current!.scrollTop += shift
  }, [scroller, before])
}
